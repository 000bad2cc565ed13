:- module(compact_margins,
          [ even_margins/4,             % +Pairs, +Weights, +Unit, -Margins
            pressure/3,                 % +Margins, -Planes, -Scale
            by_row/4,                   % +Planes, +Pairs, +Width, -RowPlanes
            tune/6                      % +Up, +Down, +Vote, -Step, +Margins0, -Margins
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module(planes, [added/5, product/3, spread/2, total/3]).
:- set_prolog_flag(optimise, true).

/** <module> Logistic regression on bitsets, with whole-numbered votes

A _pair_ is a row set against one outcome that it does not have. Its _margin_
is the votes for the row's own outcome minus the votes for that rival, and each
vote multiplies the odds by 1.21. Its _pull_ is the chance that these odds give
the rival, in 4,095ths: the slope of the logistic loss. A pull never passes a
whole row, which is why a mislabelled row cannot drag the rules after it.

Margins are few, so the pairs are kept as one bitset for each.
*/

%   pull(?Halves, ?Pull) holds for margins counted in half votes, since it is
%   the slope halfway between two whole votes that says which of them is better.
term_expansion(pulls, Clauses) :-
    findall(pull(Halves, Pull),
            ( between(-96, 96, Halves),
              X is abs(Halves),
              Low is 4095 * 10^X // (10^X + 11^X),
              (   Halves < 0
              ->  Pull is 4095 - Low
              ;   Pull = Low
              )
            ),
            Clauses).

pulls.

%!  even_margins(+Pairs:nonneg, +Weights:list(nonneg), +Unit:positive_integer, -Margins) is det.
%
%   Margins is the state before any vote, for Pairs with the planes Weights, in
%   which one row weighs Unit.
even_margins(Pairs, Weights, Unit,
             margins{pairs:Pairs, weights:Weights, unit:Unit, levels:[0-Pairs]}).

%!  pressure(+Margins, -Planes:list(nonneg), -Scale:float) is det.
%
%   Planes holds each pair's weight times its pull. The search pays for every
%   plane, so the mean keeps only six digits. Times Scale, an undecided row is 1.
pressure(Margins, Planes, Scale) :-
    _{pairs:Pairs, weights:Weights, unit:Unit, levels:Levels} :< Margins,
    maplist(pulling, Levels, Groups),
    spread(Groups, Pulls),
    product(Weights, Pulls, Product),
    total(Pairs, Product, Total),
    Dropped is max(msb(Total // popcount(Pairs) \/ 1) - 5, 0),
    length(Lowest, Dropped),
    once(append(Planes, Lowest, Product)),
    Scale is (1 << Dropped) / (2048.0 * Unit).

pulling(Margin-Members, Pull-Members) :-
    Halves is max(min(2 * Margin, 96), -96),
    pull(Halves, Pull).

%!  by_row(+Planes:list(nonneg), +Pairs:nonneg, +Width:nonneg, -RowPlanes:list(nonneg)) is det.
%
%   RowPlanes gives each row the sum of its numbers within Pairs, where pair P
%   belongs to row P mod Width.
by_row(Planes, Pairs, Width, RowPlanes) :-
    reverse(Planes, LowFirst),
    by_row_(Pairs, LowFirst, Width, [], Sums),
    reverse(Sums, RowPlanes).

by_row_(Pairs, Planes, Width, Sums0, Sums) :-
    (   Pairs == 0
    ->  Sums = Sums0
    ;   Rows is Pairs /\ ((1 << Width) - 1),
        added(Sums0, Planes, Rows, 0, Sums1),
        maplist(shifted(Width), [Pairs|Planes], [LaterPairs|Later]),
        by_row_(LaterPairs, Later, Width, Sums1, Sums)
    ).

shifted(Width, Set0, Set) :-
    Set is Set0 >> Width.

%!  tune(+Up:nonneg, +Down:nonneg, +Vote, -Step:integer, +Margins0, -Margins) is det.
%
%   Raise the pairs Up and lower the pairs Down by the Step that leaves the
%   least loss. Vote is the vote that this changes, which must not fall below
%   zero, or `free`. A quarter of an imagined row on each side keeps it finite.
tune(Up, Down, Vote, Step, Margins, Margins.put(levels, Levels)) :-
    _{pairs:Pairs, weights:Weights, unit:Unit, levels:Levels0} :< Margins,
    (   Vote == free
    ->  Start = 0,
        Low = -64
    ;   Start = Vote,
        Low is -Vote
    ),
    Opposite is -Start,
    histogram(Levels0, Weights, Up, Rising),
    histogram(Levels0, Weights, Down, Falling),
    balance(Low, 64, [Start-Unit|Rising], [Opposite-Unit|Falling], Step),
    (   Step =:= 0
    ->  Levels = Levels0
    ;   Still is Pairs xor Up xor Down,
        Back is -Step,
        foldl(moved(Levels0), [Step-Up, Back-Down, 0-Still], Parts, []),
        keysort(Parts, Sorted),
        joined(Sorted, Levels)
    ).

histogram([], _, _, []).
histogram([Margin-Level|Levels], Weights, Chosen, Histogram) :-
    Members is Level /\ Chosen,
    (   Members == 0
    ->  Histogram = More
    ;   total(Members, Weights, Weight),
        Quarters is 4 * Weight,
        Histogram = [Margin-Quarters|More]
    ),
    histogram(Levels, Weights, Chosen, More).

%   The loss is convex, so bisection finds the step at which its slope turns.
%   Most steps are small corrections, so the probes start at zero and double.
balance(Low, High, Rising, Falling, Step) :-
    (   Low >= High
    ->  Step = Low
    ;   Middle is max(min((Low + High) >> 1, 2 * max(Low, 0)), 2 * min(High, 0) - 1),
        Forward is 2 * Middle + 1,
        Backward is -Forward,
        force(Rising, Forward, 0, For),
        force(Falling, Backward, 0, Against),
        (   For > Against
        ->  Above is Middle + 1,
            balance(Above, High, Rising, Falling, Step)
        ;   balance(Low, Middle, Rising, Falling, Step)
        )
    ).

force([], _, Force, Force).
force([Margin-Weight|Histogram], Shift, Force0, Force) :-
    Halves is max(min(2 * Margin + Shift, 96), -96),
    pull(Halves, Pull),
    Force1 is Force0 + Weight * Pull,
    force(Histogram, Shift, Force1, Force).

moved([], _, Parts, Parts).
moved([Margin0-Level|Levels], Step-Movers, Parts, Tail) :-
    Members is Level /\ Movers,
    (   Members == 0
    ->  Parts = More
    ;   Margin is Margin0 + Step,
        Parts = [Margin-Members|More]
    ),
    moved(Levels, Step-Movers, More, Tail).

joined([], []).
joined([Margin-A|Parts], Levels) :-
    (   Parts = [Margin-B|More]
    ->  Both is A \/ B,
        joined([Margin-Both|More], Levels)
    ;   Levels = [Margin-A|Higher],
        joined(Parts, Higher)
    ).
