:- module(lfit_coverage,
          [ weight_planes/2,            % +Weights, -Planes
            weighted_count/3,           % +Planes, +Rows, -Total
            coverage/6                  % +Credit, +Conditions, +Rows, +Measures, +Bodies, -Totals
          ]).
:- use_module(library(apply), [foldl/5, maplist/3, maplist/4]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(error), [existence_error/2, must_be/2]).
:- use_module(library(lists), [max_list/2, nth0/3]).
:- use_module(bitset, [bitset/2, bitset_intersection/3]).
:- set_prolog_flag(optimise, true).

/** <module> Weighted coverage of rules

Row weights are integers, held as _planes_: plane K is the bitset of the rows
whose weight has binary digit K set. The weight of any set of rows is then a
few calls of `popcount`, and it is exact however large the total.
*/

%!  weight_planes(+Weights:list(nonneg), -Planes:list(nonneg)) is det.
%
%   Planes holds Weights, one for each row from row 0, lowest digit first.
weight_planes(Weights, Planes) :-
    must_be(list(nonneg), Weights),
    max_list([1|Weights], Largest),
    Top is msb(Largest),
    findall(Plane, (between(0, Top, Digit), plane(Weights, Digit, Plane)), Planes).

plane(Weights, Digit, Plane) :-
    findall(Row, (nth0(Row, Weights, Weight), (Weight >> Digit) /\ 1 =:= 1), Rows),
    bitset(Rows, Plane).

%!  weighted_count(+Planes:list(nonneg), +Rows:nonneg, -Total:nonneg) is det.
%
%   Total is the sum of the weights of Rows.
weighted_count(Planes, Rows, Total) :-
    ladder(Planes, _, Ladder),
    measure(Rows, 0, 0, Ladder, Total).

%   Each plane is paired with the rows that have this digit or a higher one.
%   Most rules match only light rows, and their sum can stop after a few steps.
%   Asking costs as much as a step, so it is done at digits 0, 1, 2, 4, 8 and so on.
ladder([], 0, []).
ladder([Plane|Planes], Reach, [Reach-Plane|Ladder]) :-
    ladder(Planes, Above, Ladder),
    Reach is Plane \/ Above.

measure(Rows, Digit, Total0, Ladder, Total) :-
    (   Ladder = [Reach-Plane|Higher],
        ( Digit /\ (Digit - 1) =\= 0 ; Rows /\ Reach =\= 0 )
    ->  Total1 is Total0 + (popcount(Rows /\ Plane) << Digit),
        Next is Digit + 1,
        measure(Rows, Next, Total1, Higher, Total)
    ;   Total = Total0
    ).

%!  coverage(+Credit, +Conditions:list(pair), +Rows:nonneg, +Measures:list,
%!           +Bodies:list(list), -Totals:list(list)) is det.
%
%   Totals has, for each body, one total for each of Measures (a list of lists
%   of planes) over the Rows that the body matches. Conditions pairs each
%   condition with its rows. If Credit is `all`, a row counts for every body
%   that matches it; if `first`, only for the first one.
coverage(Credit, Conditions, Rows, Measures, Bodies, Totals) :-
    must_be(oneof([all, first]), Credit),
    list_to_assoc(Conditions, Index),
    maplist(ladder, Measures, _, Ladders),
    foldl(credit(Credit, Index, Ladders), Bodies, Totals, Rows, _).

credit(Credit, Index, Ladders, Body, Totals, Rows0, Rows) :-
    maplist(condition_rows(Index), Body, Sets),
    bitset_intersection(Sets, Rows0, Cover),
    maplist(measure(Cover, 0, 0), Ladders, Totals),
    remaining(Credit, Rows0, Cover, Rows).

condition_rows(Index, Condition, Rows) :-
    (   get_assoc(Condition, Index, Rows)
    ->  true
    ;   existence_error(condition, Condition)
    ).

remaining(all, Rows, _, Rows).
remaining(first, Rows0, Cover, Rows) :-
    Rows is Rows0 xor Cover.
