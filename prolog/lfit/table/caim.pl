:- module(lfit_caim,
          [ caim/3                      % +Examples, +Least, -Cuts
          ]).
:- use_module(library(apply), [foldl/5, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, last/2, max_list/2, member/2, nextto/3, nth1/3,
                               reverse/2, sum_list/2]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(decimals, [cut_between/3]).
:- set_prolog_flag(optimise, true).

/** <module> CAIM: cut a column of numbers where its classes change

After Kurgan and Cios (2004). An interval scores the square of its heaviest
class, over its whole weight. A scheme scores the mean over its intervals.
*/

%!  caim(+Examples:list(pair), +Least:nonneg, -Cuts:list(float)) is det.
%
%   Examples lists `Number-(Class-Weight)`, with weights above zero. The best cut
%   is added while it raises the score, or while there are fewer intervals than
%   Least or than classes. Of equally good cuts the lowest is taken.
caim(Examples, Least0, Cuts) :-
    findall(Class, member(_-(Class-_), Examples), Seen),
    sort(Seen, Classes),
    length(Classes, Count),
    Least is max(max(Least0, Count), 2),
    findall(Float-Row, ( member(Number-Row, Examples), Float is Number + 0.0 ), Rows),
    keysort(Rows, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(tally(Classes), Groups, Tallies),
    (   Tallies == []
    ->  Cuts = []
    ;   interval(Tallies, Whole),
        refine([Whole], Least, Intervals),
        findall(Cut, cut(Intervals, Cut), Cuts)
    ).

%   A tally pairs a number with the weight that each class has there.
tally(Classes, Number-Rows, Number-Weights) :-
    maplist(class_weight(Rows), Classes, Weights).

class_weight(Rows, Class, Total) :-
    aggregate_all(sum(Weight), member(Class-Weight, Rows), Total).

%   Gains has, for each gap of the interval, what a cut there would add to its score.
interval(Tallies, interval(Tallies, Score, Gains)) :-
    running_scores(Tallies, Lefts0),
    reverse(Tallies, Backwards),
    running_scores(Backwards, Reversed),
    reverse(Reversed, [Score|Rights]),
    once(append(Lefts, [_], Lefts0)),
    maplist(gain(Score), Lefts, Rights, Gains).

gain(Score, Left, Right, Gain) :-
    Gain is Left + Right - Score.

running_scores(Tallies, Scores) :-
    Tallies = [_-Some|_],
    findall(0, member(_, Some), Zeros),
    foldl(running_score, Tallies, Scores, Zeros, _).

running_score(_-Weights, Score, Totals0, Totals) :-
    maplist(plus, Totals0, Weights, Totals),
    max_list(Totals, Heaviest),
    sum_list(Totals, All),
    Score is float(Heaviest) * Heaviest / All.

%   Scores that differ by a part in 10^12 are equal but for rounding.
refine(Intervals0, Least, Intervals) :-
    length(Intervals0, Count),
    aggregate_all(sum(Score), member(interval(_, Score, _), Intervals0), Total),
    (   aggregate_all(max(Gain),
                      ( member(interval(_, _, Gains), Intervals0), member(Gain, Gains) ),
                      Best),
        ( Count < Least ; Best > Total / Count * (1 + 1.0e-12) )
    ->  Enough is Best - 1.0e-12 * Total,
        split(Intervals0, Enough, Intervals1),
        refine(Intervals1, Least, Intervals)
    ;   Intervals = Intervals0
    ).

split([Interval|Intervals0], Enough, Intervals) :-
    Interval = interval(Tallies, _, Gains),
    (   nth1(Size, Gains, Gain),
        Gain >= Enough
    ->  length(Lower, Size),
        append(Lower, Upper, Tallies),
        maplist(interval, [Lower, Upper], [Left, Right]),
        Intervals = [Left, Right|Intervals0]
    ;   Intervals = [Interval|Rest],
        split(Intervals0, Enough, Rest)
    ).

cut(Intervals, Cut) :-
    nextto(interval(Lower, _, _), interval([High-_|_], _, _), Intervals),
    last(Lower, Low-_),
    cut_between(Low, High, Cut).
