:- module(lfit_query_rules,
          [ rule_head/3,                % :Rule, ?Target, ?Value
            rule_body/2,                % :Rule, ?Conditions
            rule_condition/3,           % :Rule, ?Attribute, ?Condition
            rule_support/2,             % :Rule, ?Support
            rule_weight/2,              % :Rule, ?Weight
            rule_confidence/2,          % :Rule, ?Confidence
            rule_vote/2,                % :Rule, ?Vote
            rule_text/2,                % :Rule, -Text
            rule_dominates/2,           % :Rule, ?Other
            dominated/1                 % :Rule
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module(dominance, [dominates/2, undominated/2]).

:- meta_predicate
    rule_head(:, ?, ?),
    rule_body(:, ?),
    rule_condition(:, ?, ?),
    rule_support(:, ?),
    rule_weight(:, ?),
    rule_confidence(:, ?),
    rule_vote(:, ?),
    rule_text(:, -),
    rule_dominates(:, ?),
    dominated(:).

/** <module> The rules of an exported program

Part of query.pl. Rule is a rule's number, and may always be left unbound.
*/

%!  rule_head(:Rule, ?Target, ?Value) is nondet.
%
%   Rule concludes that Target has Value.
rule_head(Program:Rule, Target, Value) :-
    Program:program_rule(Rule, Target, Value, _, _, _, _, _).

%!  rule_body(:Rule, ?Conditions:list) is nondet.
%
%   Conditions is the whole body of Rule.
rule_body(Program:Rule, Conditions) :-
    Program:program_rule(Rule, _, _, Conditions, _, _, _, _).

%!  rule_condition(:Rule, ?Attribute, ?Condition) is nondet.
%
%   Rule has Condition, which tests Attribute.
rule_condition(Rule, Attribute, Condition) :-
    rule_body(Rule, Conditions),
    member(Condition, Conditions),
    arg(1, Condition, Attribute).

%!  rule_support(:Rule, ?Support:nonneg) is nondet.
%
%   Support counts the training rows that Rule matches and that have its head.
rule_support(Program:Rule, Support) :-
    Program:program_rule(Rule, _, _, _, Support, _, _, _).

%!  rule_weight(:Rule, ?Weight:float) is nondet.
%
%   Weight is the sum of the weights of the rows that support Rule.
rule_weight(Program:Rule, Weight) :-
    Program:program_rule(Rule, _, _, _, _, Weight, _, _).

%!  rule_confidence(:Rule, ?Confidence:float) is nondet.
%
%   Confidence is the share of the matched training weight that has Rule's
%   head. A rule that matched no row has none, so it gives no answer.
rule_confidence(Program:Rule, Confidence) :-
    Program:program_rule(Rule, _, _, _, _, _, Confidence, _),
    number(Confidence).

%!  rule_vote(:Rule, ?Vote:nonneg) is nondet.
%
%   Vote is what Rule adds to its outcome in predict/3.
rule_vote(Program:Rule, Vote) :-
    Program:program_rule(Rule, _, _, _, _, _, _, Vote).

%!  rule_text(:Rule, -Text:atom) is nondet.
%
%   Text is Rule in words, such as 'income = high if age > 30 and sex = male'.
rule_text(Program:Rule, Text) :-
    Program:program_rule(Rule, Target, Value, Conditions, _, _, _, _),
    maplist(condition_text, [equals(Target, Value)|Conditions], [Head|Tests]),
    (   Tests == []
    ->  Body = always
    ;   atomic_list_concat(Tests, ' and ', Body)
    ),
    atomic_list_concat([Head, ' if ', Body], Text).

condition_text(equals(Attribute, Value), Text) :-
    comparison_text(Attribute, =, Value, Text).
condition_text(differs(Attribute, Value), Text) :-
    comparison_text(Attribute, '!=', Value, Text).
condition_text(within(Attribute, Low, High), Text) :-
    (   Low == open, High == open
    ->  format(atom(Text), "~w is any number", [Attribute])
    ;   High == open
    ->  comparison_text(Attribute, >, Low, Text)
    ;   Low == open
    ->  comparison_text(Attribute, <=, High, Text)
    ;   maplist(shown, [Low, High], [From, To]),
        format(atom(Text), "~w < ~w <= ~w", [From, Attribute, To])
    ).

comparison_text(Attribute, Sign, Value, Text) :-
    shown(Value, Shown),
    format(atom(Text), "~w ~w ~w", [Attribute, Sign, Shown]).

shown(Value, Shown) :-
    (   Value == missing(value)
    ->  Shown = '(missing)'
    ;   float(Value), abs(Value) < 1.0e15, Value =:= round(Value)
    ->  Shown is round(Value)
    ;   Shown = Value
    ).

%!  rule_dominates(:Rule, ?Other) is nondet.
%
%   Rule and Other are two rules with one head, and every condition of Rule is
%   also in Other. With both unbound this tries all pairs: see dominated/1.
rule_dominates(Program:Rule, Other) :-
    Program:program_rule(Rule, Target, Value, Body, _, _, _, _),
    Program:program_rule(Other, Target, Value, OtherBody, _, _, _, _),
    Rule \== Other,
    dominates(Value-Body, Value-OtherBody).

%!  dominated(:Rule) is nondet.
%
%   Rule can go, because another dominates it. Of equal rules the first stays.
dominated(Program:Rule) :-
    findall(N-((Target=Value)-Body),
            Program:program_rule(N, Target, Value, Body, _, _, _, _),
            Numbered),
    pairs_values(Numbered, Rules),
    undominated(Rules, Kept),
    dropped(Numbered, Kept, Dropped),
    member(Rule, Dropped).

dropped([], _, []).
dropped([N-Rule|Numbered], Kept0, Dropped0) :-
    (   Kept0 = [Rule|Kept]
    ->  Dropped0 = Dropped
    ;   Kept = Kept0,
        Dropped0 = [N|Dropped]
    ),
    dropped(Numbered, Kept, Dropped).
