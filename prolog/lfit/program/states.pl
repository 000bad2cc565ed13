:- module(lfit_states,
          [ table_problem/2             % +Table, -Problem
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [include/3, maplist/3, maplist/4, maplist/5]).
:- use_module(library(lists), [last/2, member/2, nth0/3, nth0/4, sum_list/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_keys_values/3,
                               pairs_values/2]).
:- use_module('../bitset', [bitset/2]).
:- use_module('../coverage', [weight_planes/2]).
:- use_module('../table/attributes', [attribute_conditions/2]).
:- use_module('../table/lists', [sorted_by/3, transposed/2]).

/** <module> A table as the bitsets that the learners take

A _state_ is a distinct row of feature codes. The learners break ties by
position, so here states, attributes and values are put in an order that the
data decide. It is the order of lfitx/_engines/problem.py, and so both learn the
same rules.
*/

%!  table_problem(+Table:dict, -Problem:dict) is det.
%
%   Table is from training_table/4. Problem has these keys:
%
%     - `states` lists `Codes-Tallies`, one for each bit. Tallies has
%       `Rows-Weight` for each outcome.
%     - `attributes` has for each feature that varies a list of `Test-States`,
%       the most telling feature and its commonest value first. A test is
%       `test(Name, Codes, Condition)`, with the codes that meet the condition.
%     - `heads` has a dict for each outcome, with its `positives`, and the planes
%       of its `rows` and `weights` and of the weight of its `rivals`.
table_problem(Table, problem{states:States, attributes:Attributes, heads:Heads}) :-
    attribute_conditions(Table.target, Outcomes),
    findall(Code, nth0(Code, Outcomes, _), Classes),
    distinct_states(Table, Classes, States0),
    maplist(positives(States0), Classes, Positives),
    pairs_keys_values(Sized, Classes, Positives),
    sorted_by(larger_first, Sized, Largest),
    pairs_keys_values(Largest, HeadOrder, HeadSets),
    state_columns(States0, Columns),
    findall(Place, nth0(Place, Columns, _), Places),
    maplist(ranking(HeadSets), Table.features, Places, Columns, Rankings0),
    include(varies, Rankings0, Rankings1),
    msort(Rankings1, Rankings),
    sorted_by(state_key(HeadOrder, Rankings), States0, States),
    state_columns(States, Ordered),
    maplist(attribute_tests(Ordered), Rankings, Attributes),
    maplist(head(States), Classes, Heads).

distinct_states(Table, Classes, States) :-
    transposed([Table.outcomes, Table.weights|Table.codes], Rows),
    findall(Codes-(Outcome-Weight), member([Outcome, Weight|Codes], Rows), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(state(Classes), Groups, States).

state(Classes, Codes-Rows, Codes-Tallies) :-
    maplist(tally(Rows), Classes, Tallies).

tally(Rows, Class, Count-Total) :-
    findall(Weight, member(Class-Weight, Rows), Weights),
    length(Weights, Count),
    sum_list(Weights, Total).

state_columns(States, Columns) :-
    pairs_keys(States, Lines),
    transposed(Lines, Columns).

positives(States, Class, Set) :-
    findall(Bit, ( nth0(Bit, States, _-Tallies), nth0(Class, Tallies, Rows-_), Rows > 0 ), Bits),
    bitset(Bits, Set).

larger_first(_-Set, Key) :-
    Key is -popcount(Set).

%   A ranking sorts by how well its attribute tells the outcomes apart, as Gini's
%   index does, and then by name. It lists the attribute's tests, commonest first.
ranking(HeadSets, Name-Domain, Place, Column, ranking(Key, Name, Place, Tests)) :-
    attribute_conditions(Name-Domain, Conditions),
    findall([Total|Counts]-test(Name, [Code], Condition),
            ( nth0(Code, Conditions, Condition),
              with_code(Column, Code, Set),
              findall(Count, ( member(Head, HeadSets), Count is -popcount(Set /\ Head) ), Counts),
              sum_list(Counts, Total)
            ),
            Counted),
    aggregate_all(sum(rational(Squares / float(min(Total, -1)))),
                  ( member([Total|Counts]-_, Counted),
                    aggregate_all(sum(Count * Count), member(Count, Counts), Squares)
                  ),
                  Exact),
    Key is float(Exact),
    keysort(Counted, Sorted),
    pairs_values(Sorted, Tests).

varies(ranking(_, _, _, [_,_|_])).

with_code(Column, Code, Set) :-
    findall(Bit, nth0(Bit, Column, Code), Bits),
    bitset(Bits, Set).

%   Each outcome's states come together, which narrows the bitsets, and alike
%   states lie side by side.
state_key(HeadOrder, Rankings, Codes-Tallies, [First, Last|Ranks]) :-
    findall(Rank, ( nth0(Rank, HeadOrder, Class), nth0(Class, Tallies, Rows-_), Rows > 0 ), Seen),
    Seen = [First|_],
    last(Seen, Last),
    maplist(value_rank(Codes), Rankings, Ranks).

value_rank(Codes, ranking(_, _, Place, Tests), Rank) :-
    nth0(Place, Codes, Code),
    once(nth0(Rank, Tests, test(_, [Code], _))).

attribute_tests(Columns, ranking(_, _, Place, Tests), Pairs) :-
    nth0(Place, Columns, Column),
    findall(Test-Set,
            ( member(Test, Tests), Test = test(_, [Code], _), with_code(Column, Code, Set) ),
            Pairs).

head(States, Class, head{positives:Positives, rows:Rows, weights:Weights, rivals:Rivals}) :-
    positives(States, Class, Positives),
    findall([Count, Own, Other],
            ( member(_-Tallies, States),
              nth0(Class, Tallies, Count-Own, Others),
              aggregate_all(sum(Weight), member(_-Weight, Others), Other)
            ),
            Lines),
    transposed(Lines, Measures),
    maplist(weight_planes, Measures, [Rows, Weights, Rivals]).
