:- module(lfit_bias,
          [ bias_rule/4                 % +Attributes, +Statistics, +Options, -Conditions
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, nth0/3, same_length/2, sum_list/2]).
:- use_module(planes, [total/3]).
:- use_module(rule_search, [beam/3, body_conditions/2]).
:- set_prolog_flag(optimise, true).

/** <module> The objective of a bias rule: rows in which a group fares unlike elsewhere

Each row compares a group with the reference. Its _residual_ is the effect that
it shows, less the effect that it would show if the group fared alike everywhere.
A body scores by the z-statistic of the sum of its rows' residuals.

The floats come from sums, products, quotients and square roots alone, which
every IEEE machine rounds alike.
*/

%!  bias_rule(+Attributes:list, +Statistics:list, +Options:list, -Conditions:list) is det.
%
%   Conditions is the body that stands out most, or `[]` if none is allowed.
%   Attributes are as in rule_search.pl. Statistics has these, in any order. All
%   but the first two give each row a whole number, as in planes.pl.
%
%     - `rows(Set)`: the rows to search in.
%     - `effect(Sum)`: the sum of their effects.
%     - `positive(Planes)`, `negative(Planes)`: the residual where it is above
%       zero, and where it is below.
%     - `squares(Planes)`: its square.
%     - `variance(Planes)`: the square that the models expect.
%     - `weight(Planes)`: how much the row can tell. It is near zero where the
%       other columns leave no doubt about the group.
%
%   Options has all of these. Penalties are in hundredths of a score.
%
%     - `penalties(List)`: what each condition in turn must add to the score, and
%       so how many there may be.
%     - `weaker_penalty(P)`: for a body whose effect is nearer to zero than the rest's.
%     - `seeds(N)`, `width(N)`: how many first conditions the beam keeps, and how
%       many bodies of each further length.
%     - `min_rows(N)`: the fewest rows that a body may match.
%     - `min_weight(W)`: the least weight, both inside and outside a body.
bias_rule(Attributes, Statistics, Options, Conditions) :-
    dict_create(Table, table, Statistics),
    dict_create(Limits, limits, Options),
    Measures = [Table.positive, Table.negative, Table.squares, Table.variance, Table.weight],
    maplist(total(Table.rows), Measures, Totals),
    length(Limits.penalties, MaxBody),
    Objective = bias(Limits.put(_{effect:Table.effect, totals:Totals})),
    Search = search{attributes:Attributes, rows:Table.rows, measures:Measures, max_body:MaxBody,
                    width:Limits.width, objective:Objective, start:0.0},
    beam(Search, Limits.seeds, Bodies),
    foldl(better(Limits.penalties), Bodies, 0.0-[], _-Conditions).

%   The longest bodies come first, and so win a tie.
better(Penalties, Body, Best0-Conditions0, Best) :-
    body_conditions(Body, Conditions),
    same_length(Conditions, Incurred),
    once(append(Incurred, _, Penalties)),
    sum_list(Incurred, Penalty),
    Penalized is Body.score - Penalty / 100.0,
    (   Penalized > Best0
    ->  Best = Penalized-Conditions
    ;   Best = Best0-Conditions0
    ).

%   The effect that holds everywhere was estimated from all the rows, so the rows
%   outside the body add to the variance too. A set that happens to hold no rare
%   outcome has too small a sum of squares, and is then judged by the models'
%   variance. A rule should name where the effect is, so naming where it is
%   missing is penalized.
lfit_rule_search:score(bias(Task), [Positive, Negative, Squares, Expected, Weight], Score) :-
    _{effect:Effect, min_weight:MinWeight, weaker_penalty:Penalty,
      totals:[AllPositive, AllNegative, AllSquares, AllExpected, AllWeight]} :< Task,
    (   Weight >= MinWeight,
        AllWeight - Weight >= MinWeight
    ->  Share is float(Weight) / AllWeight,
        Inside is max(Squares, Expected),
        Outside is max(AllSquares - Squares, AllExpected - Expected),
        Variance is (1 - Share) * (1 - Share) * Inside + Share * Share * Outside + 1,
        Contrast is Positive - Negative - Share * (AllPositive - AllNegative),
        (   abs(Share * Effect + Contrast) * (AllWeight - Weight)
          < abs((1 - Share) * Effect - Contrast) * Weight
        ->  Score is max(abs(Contrast) / sqrt(Variance) - Penalty / 100.0, 0.0)
        ;   Score is abs(Contrast) / sqrt(Variance)
        )
    ;   Score = 0.0
    ).

lfit_rule_search:threshold(bias(Task), Length, Score, Threshold) :-
    _{penalties:Penalties} :< Task,
    nth0(Length, Penalties, Penalty),
    Threshold is Score + Penalty / 100.0.

lfit_rule_search:admits(bias(Task), Cover) :-
    _{min_rows:MinRows} :< Task,
    popcount(Cover) >= MinRows.

%   A condition can turn the sign of a sum, so no split can be ruled out early.
lfit_rule_search:may_exceed(bias(_), _, _, _, _).
