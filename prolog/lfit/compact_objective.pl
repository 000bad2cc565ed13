:- module(lfit_compact_objective,
          [ best_rule/6                 % +Task, +Own, +Gradients, +Scale, -Gain, -Found
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(planes, [total/3, within/3]).
:- use_module(rule_search, [best_body/2, body_conditions/2]).
:- set_prolog_flag(optimise, true).

/** <module> The objective of a compact program: lower the logistic loss

The rows that have the outcome are _positive_, and the others _negative_. A body
gains by the gap between the square roots of their summed gradients, among the
rows that it matches, as in confidence-rated boosting. The floats come from
sums, products, quotients and square roots alone, which every IEEE machine
rounds alike.
*/

%!  best_rule(+Task:dict, +Own:nonneg, +Gradients:list, +Scale:float, -Gain:float, -Found) is det.
%
%   Found is `body(Conditions, Cover)`, or `none` if no body is worth a rule. Own
%   is the rows that have the outcome, and Gradients times Scale is each row's gradient.
best_rule(Task, Own, Gradients, Scale, Gain, Found) :-
    _{rows:Rows, weights:Weights, intercept:Intercept} :< Task,
    Rival is Rows xor Own,
    within(Own, Gradients, Positives),
    within(Rival, Gradients, Negatives),
    maplist(total(Rows), [Positives, Negatives, Weights], [Pos, Neg, Weight]),
    total(Own, Weights, OwnWeight),
    (   Intercept == true
    ->  Shift is sqrt(float(Pos + 1) / (Neg + 1))
    ;   Shift = 1.0
    ),
    % A fixed penalty keeps noise out. It falls when little is left to explain,
    % since a table that is nearly explained has little noise.
    Penalty is min(max((Pos + Neg) * Scale / 40, 0.25), 2.0),
    Totals = totals(Pos, Neg, Scale, Shift, Intercept),
    Objective = boosting(Totals, Task.put(_{own:Own, share:OwnWeight/Weight, penalty:Penalty})),
    (   Intercept == false,
        lfit_rule_search:admits(Objective, Rows)
    ->  gain(Totals, Pos, Neg, Start)
    ;   Start = 0.0
    ),
    best_body(Task.put(_{objective:Objective, measures:[Positives, Negatives], start:Start, width:1}), Body),
    Gain = Body.score,
    (   Gain > 2 * Penalty
    ->  body_conditions(Body, Conditions),
        Found = body(Conditions, Body.cover)
    ;   Found = none
    ).

%   With a default rule to adjust, the rows that a body leaves out gain too.
%   They count half, which favours the rule that names a telling few over the
%   one that names all the rest. This runs for every split, so it reads no dict.
gain(totals(AllPos, AllNeg, Scale, Shift, Intercept), Pos, Neg, Gain) :-
    Inside is sqrt(Pos * Scale / Shift + 0.5) - sqrt(Neg * Scale * Shift + 0.5),
    (   Inside =< 0
    ->  Gain = 0.0
    ;   Intercept == true
    ->  Outside is sqrt((AllPos - Pos) * Scale / Shift + 0.5)
                 - sqrt((AllNeg - Neg) * Scale * Shift + 0.5),
        Gain is Inside * Inside + Outside * Outside / 2
    ;   Gain is Inside * Inside
    ).

lfit_rule_search:score(boosting(Totals, _), [Pos, Neg], Gain) :-
    gain(Totals, Pos, Neg, Gain).

%   One more condition must earn the reader's trouble. But any first one will do,
%   since in XOR none gains.
lfit_rule_search:threshold(boosting(_, Head), Length, Gain, Threshold) :-
    (   Length > 0
    ->  Threshold is Gain * 1.07 + Head.penalty
    ;   Gain > 0
    ->  Threshold = Gain
    ;   Threshold = -1.0
    ).

%   A rule's lift must be at least 1: its outcome is at least as common
%   among the rows that it matches as in the table.
lfit_rule_search:admits(boosting(_, Head), Cover) :-
    _{own:Own, share:OwnWeight/Weight, weights:Weights, counts:Counts} :< Head,
    Right is Cover /\ Own,
    total(Right, Weights, For),
    total(Cover, Weights, Matched),
    For * Weight >= Matched * OwnWeight,
    total(Right, Counts, Support),
    Support >= Head.min_support.

%   Gradients only shrink as a body grows. So at best a condition keeps as much
%   positive, and sheds as much negative, as when it was last measured. Most fall short even then.
lfit_rule_search:may_exceed(boosting(Totals, _), [Pos, Neg], [OtherPos, OtherNeg], [AllPos, AllNeg], Threshold) :-
    (   Kept is min(Pos, AllPos),
        Left is max(AllNeg - OtherNeg, 0)
    ;   Kept is min(OtherPos, AllPos),
        Left is max(AllNeg - Neg, 0)
    ),
    gain(Totals, Kept, Left, Most),
    Most > Threshold.
