:- module(lfit_compact_task,
          [ compact_rules/4             % +Table, +Problem, +Options, -Rules
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, numlist/3, reverse/2]).
:- use_module(library(option), [option/3]).
:- use_module(library(ordsets), [ord_intersection/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_keys/2]).
:- use_module('../bitset', [bitset/2]).
:- use_module('../compact', [compact/5]).
:- use_module('../coverage', [weight_planes/2]).
:- use_module('../table/lists', [sorted_by/3, transposed/2]).
:- use_module(sample_size, [sample_size/3, whole_weights/4]).

/** <module> Put a table to the compact learner, and read its rules back

This does for library(lfit) what lfitx/_learn/compact_task.py does for Python.
*/

%!  compact_rules(+Table:dict, +Problem:dict, +Options:list, -Rules:list(pair)) is det.
%
%   Rules has `Outcome-rule{tests:Tests, vote:Vote}`, where Outcome is a code.
%   Problem and its tests are from table_problem/2.
compact_rules(Table, Problem, Options, Rules) :-
    States = Problem.states,
    findall([Weight, Count, Class, Codes],
            ( member(Codes-Tallies, States), nth0(Class, Tallies, Count-Weight), Count > 0 ),
            Rows0),
    sort(0, @>=, Rows0, Rows),    % Heavy rows take the low bits, so that their bitsets are short.
    transposed(Rows, [Weights0, Counts, Classes, Lines]),
    sample_size(Table, States, Size),
    whole_weights(Weights0, Size, Weights, Unit),
    sort(Classes, Seen),
    sorted_by(lightness(Classes, Weights), Seen, Outcomes),
    maplist(rows_where(Classes), Outcomes, Sets),
    maplist(attribute(Table.features, Lines), Problem.attributes, Attributes),
    maplist(highest_first, [Weights, Counts], [WeightPlanes, CountPlanes]),
    option(max_rules(MaxRules), Options, 20),
    option(max_body(MaxBody), Options, 4),
    option(min_support(MinSupport), Options, 0),
    compact(table(Attributes, Sets, WeightPlanes, CountPlanes),
            limits(MaxRules, MaxBody, MinSupport), [unit(Unit)], silent, Found),
    maplist(rule(Outcomes), Found, Rules).

silent(_).

lightness(Classes, Weights, Class, Lightness) :-
    foldl(less_own(Class), Classes, Weights, 0, Lightness).

less_own(Wanted, Class, Weight, Sum0, Sum) :-
    (   Class == Wanted
    ->  Sum is Sum0 - Weight
    ;   Sum = Sum0
    ).

rows_where(Column, Value, Set) :-
    findall(Bit, nth0(Bit, Column, Value), Bits),
    bitset(Bits, Set).

highest_first(Numbers, Planes) :-
    weight_planes(Numbers, LowestFirst),
    reverse(LowestFirst, Planes).

attribute(Features, Lines, Ranked, Attribute) :-
    pairs_keys(Ranked, Tests),
    Tests = [test(Name, _, _)|_],
    once(nth0(Place, Features, Name-Domain)),
    maplist(nth0(Place), Lines, Column),
    findall(split(Yes, No, Rows),
            ( split(Domain, Name, Tests, Yes, No),
              Yes = test(_, Codes, _),
              findall(Bit, ( nth0(Bit, Column, Code), memberchk(Code, Codes) ), Bits),
              bitset(Bits, Rows)
            ),
            Splits),
    (   Domain = intervals(_, _)
    ->  Attribute = ordered(Splits)
    ;   Attribute = nominal(Splits)
    ).

%   No is the opposite of Yes, where one condition can say that.
split(intervals(Cuts, Missing), Name, _, Yes, No) :-
    length(Cuts, Top),
    nth0(Code, Cuts, Cut),
    Next is Code + 1,
    numlist(0, Code, Lower),
    numlist(Next, Top, Upper),
    Below = test(Name, Lower, within(Name, open, Cut)),
    Above = test(Name, Upper, within(Name, Cut, open)),
    (   Missing == []
    ->  Yes-No = Below-Above
    ;   member(Yes, [Below, Above]),
        No = none
    ).
split(Domain, Name, Tests, Yes, No) :-
    (   Domain = categories([_, _])
    ->  Tests = [Yes, No]
    ;   member(Yes, Tests),
        Yes = test(_, _, equals(_, Value)),
        findall(Code, ( member(test(_, [Code], Other), Tests), Other \== equals(Name, Value) ), Rest),
        sort(Rest, Codes),
        No = test(Name, Codes, differs(Name, Value))
    ).

rule(Outcomes, [Head, Vote, Tests0], Outcome-rule{tests:Tests, vote:Vote}) :-
    nth0(Head, Outcomes, Outcome),
    msort(Tests0, Sorted),
    map_list_to_pairs(arg(1), Sorted, Named),
    group_pairs_by_key(Named, Groups),
    findall(Test, ( member(_-[First|Others], Groups), foldl(narrowed, Others, First, Test) ), Tests).

%   Several tests on one attribute join into a range.
narrowed(test(Name, Codes1, Condition1), test(Name, Codes2, Condition2), test(Name, Codes, Range)) :-
    ord_intersection(Codes1, Codes2, Codes),
    (   Codes == Codes1
    ->  Range = Condition1
    ;   Codes == Codes2
    ->  Range = Condition2
    ;   Condition1 = within(_, Low, _),    % The tests are sorted, so this one starts higher.
        Condition2 = within(_, _, High),
        Range = within(Name, Low, High)
    ).
