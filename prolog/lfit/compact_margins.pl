:- module(lfit_compact_margins,
          [ zero_margins/4,             % +Pairs, +Weights, +Unit, -Margins
            weighted_gradients/3,       % +Margins, -Planes, -Scale
            by_row/4,                   % +Planes, +Pairs, +Width, -RowPlanes
            line_search/6,              % +Up, +Down, +Vote, -Step, +Margins0, -Margins
            move/5,                     % +Up, +Down, +Step, +Margins0, -Margins
            loss/2,                     % +Margins, -Loss
            optimism/3                  % +Margins, +Conditions, -Optimism
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module(planes, [added/5, product/3, spread/2, total/3]).
:- set_prolog_flag(optimise, true).

/** <module> Logistic regression on bitsets, with whole-numbered votes

A _pair_ is a row set against one outcome that it does not have. Its _margin_
is the votes for the row's own outcome minus the votes for that rival, and each
vote multiplies the odds by 1.21. Its _gradient_ is the chance that these odds give
the rival, in 4,095ths: the slope of the logistic loss. A gradient never
passes a whole row, which is why a mislabelled row cannot drag the rules after it.

Margins are few, so the pairs are kept as one bitset for each.
*/

%   gradient(?Halves, ?Gradient) holds for margins counted in half votes, since it is
%   the slope halfway between two whole votes that says which of them is better.
term_expansion(gradients, Clauses) :-
    findall(gradient(Halves, Gradient),
            ( between(-96, 96, Halves),
              X is abs(Halves),
              Low is 4095 * 10^X // (10^X + 11^X),
              (   Halves < 0
              ->  Gradient is 4095 - Low
              ;   Gradient = Low
              )
            ),
            Clauses).

%   margin_loss(?Margin, ?Loss) adds up the slopes from a margin to certainty.
term_expansion(losses, Clauses) :-
    findall(margin_loss(Margin, Loss),
            ( between(0, 48, Margin),
              aggregate_all(sum(Gradient),
                            ( between(Margin, 47, Vote),
                              Halves is 2 * Vote + 1,
                              gradient(Halves, Gradient)
                            ),
                            Loss)
            ),
            Clauses).

gradients.
losses.

%!  zero_margins(+Pairs:nonneg, +Weights:list(nonneg), +Unit:positive_integer, -Margins) is det.
%
%   Margins is the state before any vote, for Pairs with the planes Weights, in
%   which one row weighs Unit.
zero_margins(Pairs, Weights, Unit,
             margins{pairs:Pairs, weights:Weights, unit:Unit, levels:[0-Pairs]}).

%!  weighted_gradients(+Margins, -Planes:list(nonneg), -Scale:float) is det.
%
%   Planes holds each pair's weight times its gradient. The search pays for every
%   plane, so the mean keeps only six digits. Times Scale, an undecided row is 1.
weighted_gradients(Margins, Planes, Scale) :-
    _{pairs:Pairs, weights:Weights, unit:Unit, levels:Levels} :< Margins,
    maplist(level_gradient, Levels, Groups),
    spread(Groups, Gradients),
    product(Weights, Gradients, Product),
    total(Pairs, Product, Total),
    Dropped is max(msb(Total // popcount(Pairs) \/ 1) - 5, 0),
    length(Lowest, Dropped),
    once(append(Planes, Lowest, Product)),
    Scale is (1 << Dropped) / (2048.0 * Unit).

level_gradient(Margin-Members, Gradient-Members) :-
    Halves is max(min(2 * Margin, 96), -96),
    gradient(Halves, Gradient).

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

%!  line_search(+Up:nonneg, +Down:nonneg, +Vote, -Step:integer, +Margins0, -Margins) is det.
%
%   Raise the pairs Up and lower the pairs Down by the Step that leaves the
%   least loss. Vote is the vote that this changes, which must not fall below
%   zero, or `free` for an intercept.
%
%   The loss includes a prior, as imagined rows on each side that meet only this
%   rule. Twelve of them shrink a vote as a ridge penalty does, the more the fewer
%   rows are behind it. They fade as the vote grows, so that a rule without
%   exceptions can still become certain. An intercept has a quarter of a row.
line_search(Up, Down, Vote, Step, Margins0, Margins) :-
    _{weights:Weights, unit:Unit, levels:Levels} :< Margins0,
    (   Vote == free
    ->  Start = 0,
        Low = -64,
        Prior = Unit
    ;   Start = Vote,
        Low is -Vote,
        Prior is Unit * max(48 * 256 // (256 + Vote * Vote), 1)
    ),
    Opposite is -Start,
    histogram(Levels, Weights, Up, Rising),
    histogram(Levels, Weights, Down, Falling),
    bisect(Low, 64, [Start-Prior|Rising], [Opposite-Prior|Falling], Step),
    move(Up, Down, Step, Margins0, Margins).

%!  move(+Up:nonneg, +Down:nonneg, +Step:integer, +Margins0, -Margins) is det.
%
%   Raise the pairs Up and lower the pairs Down by Step.
move(Up, Down, Step, Margins, Margins.put(levels, Levels)) :-
    _{pairs:Pairs, levels:Levels0} :< Margins,
    (   Step =:= 0
    ->  Levels = Levels0
    ;   Still is Pairs xor Up xor Down,
        Back is -Step,
        foldl(moved(Levels0), [Step-Up, Back-Down, 0-Still], Parts, []),
        keysort(Parts, Sorted),
        joined(Sorted, Levels)
    ).

%!  loss(+Margins, -Loss:nonneg) is det.
%
%   Loss is the logistic loss of all the pairs, as line_search/6 measures it.
loss(Margins, Loss) :-
    histogram(Margins.levels, Margins.weights, Margins.pairs, Histogram),
    foldl(add_loss, Histogram, 0, Loss).

add_loss(Margin-Weight, Loss0, Loss) :-
    Size is min(abs(Margin), 48),
    margin_loss(Size, Own),
    Loss is Loss0 + Weight * (Own + 4095 * max(-Margin, 0)).

%!  optimism(+Margins, +Conditions:nonneg, -Optimism:nonneg) is det.
%
%   Optimism is how much more loss fresh rows would have, since each of so many
%   Conditions was the luckiest of its rivals. One hides up to 5 of log-likelihood,
%   which is 26 votes on one row. It hides half of that where the gradients add up to
%   200 rows, for with few rows in doubt the prior has already shrunk the votes.
optimism(Margins, Conditions, Optimism) :-
    _{pairs:Pairs, weights:Weights, unit:Unit, levels:Levels} :< Margins,
    histogram(Levels, Weights, Pairs, Histogram),
    slope(Histogram, 0, 0, Doubt),
    Row is 4 * 4095 * Unit,
    Optimism is 26 * Conditions * Row * Doubt // (Doubt + 200 * Row).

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
bisect(Low, High, Rising, Falling, Step) :-
    (   Low >= High
    ->  Step = Low
    ;   Middle is max(min((Low + High) >> 1, 2 * max(Low, 0)), 2 * min(High, 0) - 1),
        Forward is 2 * Middle + 1,
        Backward is -Forward,
        slope(Rising, Forward, 0, For),
        slope(Falling, Backward, 0, Against),
        (   For > Against
        ->  Above is Middle + 1,
            bisect(Above, High, Rising, Falling, Step)
        ;   bisect(Low, Middle, Rising, Falling, Step)
        )
    ).

slope([], _, Slope, Slope).
slope([Margin-Weight|Histogram], Shift, Slope0, Slope) :-
    Halves is max(min(2 * Margin + Shift, 96), -96),
    gradient(Halves, Gradient),
    Slope1 is Slope0 + Weight * Gradient,
    slope(Histogram, Shift, Slope1, Slope).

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
