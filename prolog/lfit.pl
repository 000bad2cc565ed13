:- module(lfit,
          [ learn/4,                    % +Algorithm, +Cells, +Target, -Rules
            print_program/3,            % +Algorithm, +File, +Target
            print_program/4,            % +Algorithm, +File, +Target, +Options
            table_cells/3               % +File, +Options, -Cells
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3, maplist/4]).
:- use_module(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- use_module(library(lists), [append/2, append/3, member/2, nth0/3, selectchk/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module(lfit/arithmetic_check, [check_arithmetic/0]).
:- use_module(lfit/background, [derived_cells/3]).
:- use_module(lfit/bitset, [bitset/2]).
:- use_module(lfit/coverage, [coverage/6, weight_planes/2]).
:- use_module(lfit/gula, [gula/3]).
:- use_module(lfit/pride, [pride/4]).
:- reexport(lfit/dominance, [undominated/2]).
:- reexport(lfit/query).

/** <module> Learn from a table of facts, without Python

A table is a set of cells `value(Row, Attribute, Value)`, with one discrete
value for each row and attribute.

    swipl -g "print_program(pride, 'examples/walks.pl', walk)" -t halt prolog/lfit.pl
*/

%!  print_program(+Algorithm, +File, +Target) is det.
%!  print_program(+Algorithm, +File, +Target, +Options:list) is det.
%
%   Learn from the value/3 facts in File and print the rules. File is read,
%   not run. The options are:
%
%     - background(+Code)
%       Run the file Code, and learn over the features that it defines too. It
%       may be File itself. See background.pl.
%     - ignore(+Attributes)
%       Keep these out of the rules, as for raw numbers that a feature reads.
%
%   @error permission_error(run, value_rule, File) if File has rules for value/3
%   and is not named as the background.
print_program(Algorithm, File, Target) :-
    print_program(Algorithm, File, Target, []).

print_program(Algorithm, File, Target, Options) :-
    table_cells(File, Options, Cells),
    learn(Algorithm, Cells, Target, Rules),
    forall(member(rule(Head, Body, Support), Rules),
           format("~q if ~q.  % support ~d~n", [Head, Body, Support])).

%!  table_cells(+File, +Options:list, -Cells:list) is det.
%
%   Cells is the table that print_program/4 learns from, for use with learn/4.
table_cells(File, Options, Cells) :-
    forall(member(Option, Options),
           (   memberchk(Option, [background(_), ignore(_)])
           ->  true
           ;   domain_error(table_option, Option)
           )),
    read_file_to_terms(File, Terms, [encoding(utf8)]),
    include(is_cell, Terms, Stated),
    (   member(Term, Terms),
        is_definition(Term),
        \+ ( memberchk(background(Own), Options), same_file(Own, File) )
    ->  throw(error(permission_error(run, value_rule, File),
                    context(_, 'name it in print_program/4, with [background(File)]')))
    ;   true
    ),
    findall(Code, member(background(Code), Options), Codes),
    foldl(with_background, Codes, Stated, All),
    findall(Name, ( member(ignore(Names), Options), must_be(list, Names), member(Name, Names) ),
            Ignored),
    foldl(without_attribute, Ignored, All, Cells).

is_cell(Term) :-
    ground(Term),
    Term = value(_, _, _).

is_definition((value(_, _, _) :- _)).
is_definition(value(Row, Attribute, Value)) :-
    \+ ground(Row-Attribute-Value).

with_background(Code, Cells0, Cells) :-
    derived_cells(Code, Cells0, Derived),
    append(Cells0, Derived, Cells).

without_attribute(Name, Cells0, Cells) :-
    (   memberchk(value(_, Name, _), Cells0)
    ->  exclude(subsumes_term(value(_, Name, _)), Cells0, Cells)
    ;   existence_error(attribute, Name)
    ).

%!  learn(+Algorithm, +Cells:list, +Target, -Rules:list) is det.
%
%   Rules lists `rule(Target=Value, Conditions, Support)`, where a condition
%   is `Attribute=Value`. Algorithm is `pride` or `gula`.
%
%   @error existence_error(value, Row-Attribute) unless each row has exactly
%   one value for each attribute.
learn(Algorithm, Cells0, Target, Rules) :-
    must_be(oneof([pride, gula]), Algorithm),
    must_be(ground, Cells0),
    check_arithmetic,
    sort(Cells0, Cells),
    states(Cells, Target, States, Outcomes),
    attributes(States, Attributes),
    append(Outcomes, Seen),
    sort(Seen, Values),
    maplist(head_rules(Algorithm, Attributes, Outcomes, Target), Values, Groups),
    append(Groups, Rules).

%   States lists the distinct rows, and Outcomes the target values seen in each.
states(Cells, Target, States, Outcomes) :-
    findall(Row-(Attribute=Value), member(value(Row, Attribute, Value), Cells), Pairs),
    group_pairs_by_key(Pairs, Rows),
    findall(Attribute, member(value(_, Attribute, _), Cells), Names0),
    sort([Target|Names0], Names),
    maplist(example(Names, Target), Rows, Examples),
    keysort(Examples, Sorted),
    group_pairs_by_key(Sorted, Groups),
    pairs_keys_values(Groups, States, Outcomes).

example(Names, Target, Row-Tests, State-Outcome) :-
    forall(member(Name, Names),
           (   findall(Value, member(Name=Value, Tests), [_])
           ->  true
           ;   existence_error(value, Row-Name)
           )),
    selectchk(Target=Outcome, Tests, State).

attributes(States, Attributes) :-
    findall(Test-N, (nth0(N, States, State), member(Test, State)), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(named_set, Groups, Named),
    group_pairs_by_key(Named, ByName),
    pairs_values(ByName, Attributes).

named_set((Name=Value)-Positions, Name-((Name=Value)-Set)) :-
    bitset(Positions, Set).

head_rules(Algorithm, Attributes, Outcomes, Target, Value, Rules) :-
    maplist(occurrences(Value), Outcomes, Counts),
    findall(N, nth0(N, Counts, 0), Without),
    bitset(Without, Negatives),
    length(Outcomes, Size),
    Positives is ((1 << Size) - 1) xor Negatives,
    bodies(Algorithm, Attributes, Positives, Negatives, Bodies),
    weight_planes(Counts, Planes),
    append(Attributes, Conditions),
    coverage(all, Conditions, Positives, [Planes], Bodies, Totals),
    maplist(head_rule(Target=Value), Bodies, Totals, Unsorted),
    msort(Unsorted, Rules).

occurrences(Value, Values, Count) :-
    aggregate_all(count, member(Value, Values), Count).

bodies(pride, Attributes, Positives, Negatives, Bodies) :-
    pride(Attributes, Positives, Negatives, Bodies).
bodies(gula, Attributes, _, Negatives, Bodies) :-
    gula(Attributes, Negatives, Bodies).

head_rule(Head, Body0, [Support], rule(Head, Body, Support)) :-
    sort(Body0, Body).
