:- module(lfit_compact_objective,
          [ best_rule/5                 % +Task, +Own, +Gradients, +Scale, -Body
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module(planes, [total/3, within/3]).
:- use_module(rule_search, [best_body/2]).
:- set_prolog_flag(optimise, true).

/** <module> The objective of a compact program: lower the logistic loss

The rows that have the outcome are _positive_, and the others _negative_. A body
gains by the gap between the square roots of their summed gradients, as in
confidence-rated boosting. That gain is about the log-likelihood that the rule
would add, so each condition is penalized by what chance gives the best of its
rivals. A rule is kept only if some gain is left.

The floats come from sums, products, quotients and square roots alone, which
every IEEE machine rounds alike. The constants were set on synthetic tables and by
cross-validation on public ones, and benchmarks/deciding.py measures their effect.
*/

%!  best_rule(+Task:dict, +Own:nonneg, +Gradients:list, +Scale:float, -Body:dict) is det.
%
%   Body is the best for an outcome, and is worth a rule if its `score` is above
%   zero. Own is the rows that have the outcome, and Gradients times Scale is each
%   row's gradient. `Task.tested` has the attributes that the program reads so far.
best_rule(Task, Own, Gradients, Scale, Body) :-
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
    % A row adds to the gradient once for each rival, so with many outcomes the sums
    % vary more than counts do. With two, the mean gradients add up to 1 at most.
    Means is Pos / float(max(OwnWeight, 1)) + Neg / float(max(Weight - OwnWeight, 1)),
    Dispersion is max(Means * Scale * Task.unit / 2, 1.0),
    PosScale is Scale / Dispersion / Shift,
    NegScale is Scale / Dispersion * Shift,
    Totals = totals{scales:PosScale-NegScale, sums:Pos-Neg, intercept:Intercept},
    Objective = boosting(Totals, Task.put(_{own:Own, share:OwnWeight/Weight})),
    (   Intercept == false,
        lfit_rule_search:admits(Objective, Rows)
    ->  gain(Totals, Pos, Neg, Start)
    ;   Start = 0.0
    ),
    foldl(penalty(Task), Task.attributes, Penalties, 0, _),
    best_body(Task.put(_{objective:Objective, measures:[Positives, Negatives], start:Start,
                         penalties:Penalties, width:1}),
              Body).

%   The best of N useless splits gains about ln N. A new attribute was also the best
%   of all the attributes, but the more of them have proved useful, the likelier
%   the next is: this is forward selection at a false discovery rate. The first rule
%   must show that the table holds any pattern at all, so it pays the most.
penalty(Task, Attribute, Penalty, Position, Next) :-
    Next is Position + 1,
    arg(1, Attribute, Splits),
    maplist(length, [Splits, Task.attributes, Task.tested, Task.sides], [N, All, Tested, Heads]),
    Candidates is max(N, 1) * (Heads - 1),
    (   ord_memberchk(Position, Task.tested)
    ->  Choices = Candidates,
        Offset = -1.5
    ;   Choices is Candidates * All // (Tested + 1),
        (   Tested =:= 0
        ->  Offset = 3.0
        ;   Offset = 0.25
        )
    ),
    Logarithm is msb(max(Choices, 1) ^ 11) / 16.0,      % 11/16 is nearly ln 2.
    Penalty is max(Logarithm + Offset, 0.5).

%   With an intercept to adjust, the rows that a body leaves out gain too. They
%   count a little less, which favours the rule that names a telling few over the
%   one that names all the rest. Three imagined rows on each side keep a handful
%   of rows from gaining much.
gain(totals{scales:Scales, sums:AllPos-AllNeg, intercept:Intercept}, Pos, Neg, Gain) :-
    Scales = PosScale-NegScale,
    Inside is sqrt(Pos * PosScale + 3) - sqrt(Neg * NegScale + 3),
    (   Inside =< 0
    ->  Gain = 0.0
    ;   Intercept == true
    ->  Outside is sqrt((AllPos - Pos) * PosScale + 3) - sqrt((AllNeg - Neg) * NegScale + 3),
        Gain is Inside * Inside + Outside * Outside * 0.9375
    ;   Gain is Inside * Inside
    ).

lfit_rule_search:score(boosting(Totals, _), [Pos, Neg], Gain) :-
    gain(Totals, Pos, Neg, Gain).

%   One more condition must earn the reader's trouble. But any first one will do,
%   since in XOR none gains.
lfit_rule_search:threshold(boosting(_, _), Length, Score, Threshold) :-
    (   Length > 0
    ->  Threshold is Score + abs(Score) * 0.07 + 2
    ;   Score > 0
    ->  Threshold = Score
    ;   Threshold = -1000.0
    ).

%   A rule's lift must be at least 1: its outcome is at least as common among the
%   rows that it matches as in the table.
lfit_rule_search:admits(boosting(_, Head), Cover) :-
    _{own:Own, share:OwnWeight/Weight, weights:Weights, counts:Counts} :< Head,
    Right is Cover /\ Own,
    total(Right, Weights, For),
    total(Cover, Weights, Matched),
    For * Weight >= Matched * OwnWeight,
    total(Right, Counts, Support),
    Support >= Head.min_support.

%   Sums only shrink as a body grows. So at best a condition keeps as much that is
%   positive, and sheds as much that is negative, as when it was last measured.
lfit_rule_search:may_exceed(boosting(Totals, _), [Pos, Neg], [OtherPos, OtherNeg], [AllPos, AllNeg],
                            Threshold) :-
    (   Kept is min(Pos, AllPos),
        Left is max(AllNeg - OtherNeg, 0)
    ;   Kept is min(OtherPos, AllPos),
        Left is max(AllNeg - Neg, 0)
    ),
    gain(Totals, Kept, Left, Most),
    Most > Threshold.
