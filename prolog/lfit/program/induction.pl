:- module(lfit_induction,
          [ induce/4                    % +Table, +Options, -Kind, -Rules
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, member/2, nth0/3, sum_list/2]).
:- use_module(library(option), [option/3]).
:- use_module('../arithmetic_check', [check_arithmetic/0]).
:- use_module('../bitset', [bitset_intersection/3]).
:- use_module('../coverage', [coverage/6]).
:- use_module('../gula', [gula_body/4]).
:- use_module('../pride', [pride/4]).
:- use_module('../table/attributes', [attribute_labels/2]).
:- use_module('../table/lists', [sorted_by/3]).
:- use_module(compact_task, [compact_rules/4]).
:- use_module(states, [table_problem/2]).

/** <module> From a fitted table to rules with their figures and votes */

%!  induce(+Table:dict, +Options:list, -Kind:atom, -Rules:list(dict)) is det.
%
%   Table is from training_table/4, and Options are those of learn_program/4.
%   Rules come by outcome and then heaviest first. Each has its `outcome`, `body`,
%   `support`, `weight`, `confidence` and `vote`. Kind is `exact`, `partial` or
%   `approximate`.
induce(Table, Options, Kind, Rules) :-
    check_arithmetic,
    table_problem(Table, Problem),
    length(Problem.states, Count),
    All is (1 << Count) - 1,
    option(algorithm(Algorithm), Options, pride),
    (   Algorithm == compact
    ->  Kind = approximate,
        compact_program(Table, Problem, All, Options, Found)
    ;   exact_program(Algorithm, Problem, All, Options, Kind, Found)
    ),
    attribute_labels(Table.target, Labels),
    maplist(with_outcome, Labels, Found, Groups),
    append(Groups, Weighed),
    (   Algorithm == compact
    ->  Voted = Weighed
    ;   with_votes(Weighed, Voted)
    ),
    maplist(finished(Table.scale), Voted, Rules).

%   Found has a list of weighed rules for each outcome.
compact_program(Table, Problem, All, Options, Found) :-
    compact_rules(Table, Problem, Options, Pairs),
    Heads = Problem.heads,
    findall(Own, ( nth0(Code, Heads, _), findall(Rule, member(Code-Rule, Pairs), Own) ), Found0),
    findall(Test, ( member(_-Rule, Pairs), get_dict(tests, Rule, Own), member(Test, Own) ), Used0),
    sort(Used0, Used),
    append(Problem.attributes, Single),
    maplist(test_states(Single), Used, Index),
    maplist(measured(Index, All), Heads, Found0, Found).

test_states(Single, Test, Test-States) :-
    Test = test(Name, Codes, _),
    aggregate_all(sum(Set), ( member(Code, Codes), memberchk(test(Name, [Code], _)-Set, Single) ),
                  States).

exact_program(Algorithm, Problem, All, Options, Kind, Found) :-
    append(Problem.attributes, Index),
    maplist(exact_rules(Algorithm, Problem.attributes, All, Options), Problem.heads, Found0),
    maplist(measured(Index, All), Problem.heads, Found0, Found1),
    option(min_support(Least), Options, 0),
    maplist(include(has_support(Least)), Found1, Found),
    (   maplist(is_complete(Index), Problem.heads, Found)
    ->  Kind = exact
    ;   Kind = partial
    ).

exact_rules(Algorithm, Attributes, All, Options, Head, Rules) :-
    Negatives is All xor Head.positives,
    length(Attributes, Width),
    option(max_body(Most), Options, Width),
    findall(rule{tests:Tests},
            ( body(Algorithm, Attributes, Head, Negatives, Most, Options, Body),
              sort(Body, Tests)
            ),
            Rules).

body(pride, Attributes, Head, Negatives, Most, _, Body) :-
    pride(Attributes, Head.positives, Negatives, Bodies),
    member(Body, Bodies),
    length(Body, Length),
    Length =< Most.
body(gula, Attributes, Head, Negatives, Most, Options, Body) :-
    option(min_support(Least), Options, 0),
    gula_body(Attributes, Negatives, [max_body(Most), min_support(Least, Head.rows)], Body).

%   Weigh one outcome's rules, and put them in a program's canonical order.
measured(Index, All, Head, Rules0, Rules) :-
    maplist(get_dict(tests), Rules0, Bodies),
    coverage(all, Index, All, [Head.rows, Head.weights, Head.rivals], Bodies, Totals),
    maplist(with_totals, Rules0, Totals, Rules1),
    sorted_by(canonical_key, Rules1, Rules).

with_totals(Rule, [Support, Own, Rival], Rule.put(_{support:Support, own:Own, rival:Rival})).

canonical_key(Rule, key(Lightness, Length, Rule.tests)) :-
    Lightness is -Rule.own,
    length(Rule.tests, Length).

has_support(Least, Rule) :-
    Rule.support >= Least.

is_complete(Index, Head, Rules) :-
    foldl(uncover(Index), Rules, Head.positives, 0).

uncover(Index, Rule, Left0, Left) :-
    findall(Set, ( member(Test, Rule.tests), memberchk(Test-Set, Index) ), Sets),
    bitset_intersection(Sets, Left0, Cover),
    Left is Left0 xor Cover.

with_outcome(Label, Rules0, Rules) :-
    maplist(put_dict(_{outcome:Label}), Rules0, Rules).

%   A vote is the rule's weight times the eighth power of its confidence. All are
%   scaled by a power of two, so that they total less than 2^31.
with_votes(Rules0, Rules) :-
    maplist(strength, Rules0, Strengths),
    sum_list(Strengths, Total),
    Shift is max(msb(max(Total, 1)) - 29, 0),
    maplist(with_vote(Shift), Rules0, Strengths, Rules).

strength(Rule, Strength) :-
    Strength is ((Rule.own ^ 9) << 64) // max(Rule.own + Rule.rival, 1) ^ 8.

with_vote(Shift, Rule, Strength, Rule.put(vote, Vote)) :-
    Vote is max(Strength >> Shift, min(Rule.own, 1)).

finished(Scale, Rule, rule{outcome:Rule.outcome, body:Body, support:Rule.support, weight:Weight,
                           confidence:Confidence, vote:Rule.vote}) :-
    maplist(arg(3), Rule.tests, Body),
    Weight is float(Rule.own rdiv Scale),
    Matched is Rule.own + Rule.rival,
    (   Matched =:= 0
    ->  Confidence = undefined
    ;   Confidence is float(Rule.own rdiv Matched)
    ).
