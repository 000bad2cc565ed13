:- module(lfit_query_stats,
          [ freq/3,                     % :Form, ?Attribute, -Total
            freq/4,                     % :Form, ?Target, ?Attribute, -Total
            np/3,                       % :Form, ?Attribute, -Share
            np/4,                       % :Form, ?Target, ?Attribute, -Share
            pw/5,                       % :Form, ?Condition, ?Target, ?Value, -Total
            pw_share/5,                 % :Form, ?Condition, ?Target, ?Value, -Share
            aip/3,                      % :Form, ?Attribute, -Increment
            aip/4                       % :Form, ?Attribute, -Increment, +Options
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(error), [existence_error/2, must_be/2]).
:- use_module(library(lists), [append/3, member/2, nextto/3, sum_list/2]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_values/2]).

:- meta_predicate
    freq(:, ?, -),
    freq(:, ?, ?, -),
    np(:, ?, -),
    np(:, ?, ?, -),
    pw(:, ?, ?, ?, -),
    pw_share(:, ?, ?, ?, -),
    aip(:, ?, -),
    aip(:, ?, -, +).

/** <module> The statistics of an exported program

Part of query.pl. These are the figures of Tello et al. (AEQUITAS 2023). Form is
`counted`, where each rule counts 1, or `weighted`, where it counts its weight.
A figure with a zero denominator is the atom `undefined`.
*/

%!  freq(:Form, ?Attribute, -Total:number) is nondet.
%!  freq(:Form, ?Target, ?Attribute, -Total:number) is nondet.
%
%   Total measures the rules with a condition on Attribute: all of them, or
%   those for Target.
freq(Program:Form, Attribute, Total) :-
    form(Form),
    attribute_total(Program, Form, _, Attribute, Total).

freq(Program:Form, Target, Attribute, Total) :-
    form(Form),
    Program:preference(Target, _),
    attribute_total(Program, Form, Target, Attribute, Total).

attribute_total(Program, Form, Target, Attribute, Total) :-
    Program:feature(Attribute),
    total(Form, Weight,
          ( Program:program_rule(_, Target, _, Body, _, Weight, _, _),
            once(( member(Condition, Body), arg(1, Condition, Attribute) ))
          ),
          Total).

%!  np(:Form, ?Attribute, -Share) is nondet.
%!  np(:Form, ?Target, ?Attribute, -Share) is nondet.
%
%   The normalized percentage: Attribute's share, from 0 to 1, of all freq.
np(Program:Form, Attribute, Share) :-
    form(Form),
    findall(Each-Total, freq(Program:Form, Each, Total), Totals),
    share(Totals, Attribute, Share).

np(Program:Form, Target, Attribute, Share) :-
    form(Form),
    Program:preference(Target, _),
    findall(Each-Total, freq(Program:Form, Target, Each, Total), Totals),
    share(Totals, Attribute, Share).

%!  pw(:Form, ?Condition, ?Target, ?Value, -Total:number) is nondet.
%
%   The partial weight: Total measures the rules that have Condition in their
%   body and conclude that Target has Value.
pw(Program:Form, Condition, Target, Value, Total) :-
    form(Form),
    outcome(Program, Target, Value),
    findall(Each, condition(Program, Target, Each), Found),
    sort(Found, Conditions),
    member(Condition, Conditions),
    total(Form, Weight,
          ( Program:program_rule(_, Target, Value, Body, _, Weight, _, _),
            memberchk(Condition, Body)
          ),
          Total).

%!  pw_share(:Form, ?Condition, ?Target, ?Value, -Share) is nondet.
%
%   The partial weight, normalized to add up to 1 within each outcome.
pw_share(Program:Form, Condition, Target, Value, Share) :-
    form(Form),
    outcome(Program, Target, Value),
    findall(Each-Total, pw(Program:Form, Each, Target, Value, Total), Totals),
    share(Totals, Condition, Share).

outcome(Program, Target, Value) :-
    Program:preference(Target, Values),
    member(Value, Values).

%   Each single value or bin, used or not, and each wider condition in use.
condition(Program, _, equals(Attribute, Value)) :-
    Program:feature(Attribute),
    Program:category(Attribute, Value).
condition(Program, _, within(Attribute, Low, High)) :-
    Program:feature(Attribute),
    Program:cuts(Attribute, Cuts),
    append([open|Cuts], [open], Edges),
    nextto(Low, High, Edges).
condition(Program, Target, Condition) :-
    Program:program_rule(_, Target, _, Body, _, _, _, _),
    member(Condition, Body).

%!  aip(:Form, ?Attribute, -Increment) is nondet.
%!  aip(:Form, ?Attribute, -Increment, +Options) is nondet.
%
%   The absolute increment percentage: the rise in Attribute's freq from the
%   baseline program to this one, over its freq here. Options:
%
%     - baseline(+Module)
%       Where the baseline program was loaded. The default is `baseline`.
%     - target(+Target)
%     - baseline_target(+Target)
%       Needed where a program has several targets.
%     - denominator(+Which)
%       `audited`, the default, or `baseline`.
%
%   @error domain_error(one_discretization, What) if the programs are binned
%   differently, since the figure would then measure the binning.
aip(Form, Attribute, Increment) :-
    aip(Form, Attribute, Increment, []).

aip(Program:Form, Attribute, Increment, Options) :-
    option(baseline(Baseline), Options, baseline),
    option(denominator(Which), Options, audited),
    must_be(oneof([audited, baseline]), Which),
    check_loaded(Baseline),
    chosen_target(Program, target(Target), Options),
    chosen_target(Baseline, baseline_target(BaselineTarget), Options),
    check_alike(Program-Target, Baseline-BaselineTarget),
    freq(Program:Form, Target, Attribute, After),
    freq(Baseline:Form, BaselineTarget, Attribute, Before),
    memberchk(Which-Whole, [audited-After, baseline-Before]),
    Rise is After - Before,
    ratio(Rise, Whole, Increment).

%   An empty module would inherit the audited program, and every AIP would be 0.
check_loaded(Module) :-
    (   predicate_property(Module:program_kind(_), implementation_module(Module)),
        predicate_property(Module:program_kind(_), defined)
    ->  true
    ;   existence_error(baseline_program, Module)
    ).

chosen_target(Program, Option, Options) :-
    findall(Each, Program:preference(Each, _), Targets),
    arg(1, Option, Target),
    (   option(Option, Options)
    ->  must_be(oneof(Targets), Target)
    ;   Targets = [Target]
    ->  true
    ;   functor(Option, Name, _),
        existence_error(option, Name)
    ).

check_alike(One, Other) :-
    (   member(A-B, [One-Other, Other-One]),
        setting(A, Setting),
        \+ setting(B, Setting)
    ->  Setting = What-_,
        throw(error(domain_error(one_discretization, What),
                    context(aip/4, 'AIP needs two programs with the same bins and credit')))
    ;   true
    ).

setting(Program-_, credit-Credit) :-
    Program:program_credit(Credit).
setting(Program-Target, outcomes-Values) :-
    Program:preference(Target, Preferred),
    sort(Preferred, Values).
setting(Program-_, Attribute-Binning) :-
    Program:feature(Attribute),
    findall(Part, ( Program:cuts(Attribute, Part) ; Program:derived(Attribute, Part) ), Binning).

form(Form) :-
    (   var(Form)
    ->  member(Form, [counted, weighted])
    ;   must_be(oneof([counted, weighted]), Form)
    ).

%   Weights are added as exact fractions, so that their order cannot matter.
total(counted, _, Goal, Total) :-
    aggregate_all(count, Goal, Total).
total(weighted, Weight, Goal, Total) :-
    aggregate_all(sum(rational(Weight)), Goal, Sum),
    Total is float(Sum).

share(Totals, Key, Share) :-
    pairs_values(Totals, Parts),
    sum_list(Parts, Whole),
    member(Key-Part, Totals),
    ratio(Part, Whole, Share).

ratio(Part, Whole, Ratio) :-
    (   Whole =:= 0
    ->  Ratio = undefined
    ;   Ratio is Part / float(Whole)
    ).
