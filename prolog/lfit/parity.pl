:- module(lfit_parity,
          [ parity/5                    % +Table, +Gains, +Limits, +Options, -Rules
          ]).
:- use_module(library(apply), [foldl/5, maplist/4]).
:- use_module(compact, [compact/5]).
:- use_module(planes, [product/3, spread/2]).

/** <module> The objective of a repair: be right, and select the groups evenly

A _cell_ is the rows of one group that have one outcome. Accuracy and every
group's rate are sums over the selected rows of each cell. So with a multiplier
for each rate, they fold into one _gain_ for selecting a row of each cell: above
zero if the row deserves it, and higher still if its group is selected too seldom.

The best program selects wherever the gains add up to more than zero. It is thus
a compact program of two classes, the rows that gain and the rows that lose, in
which each row weighs as much as a mistake on it costs. Cells steer the search and never
enter a body, so the rules do not read the group.
*/

%!  parity(+Table, +Gains:list(integer), +Limits, +Options:list, -Rules:list) is det.
%
%   As compact/5, where the classes of Table are cells, each with one of Gains.
%   Rules with the head 0 vote to select a row, and those with 1 to refuse it.
%   Their votes state no probability, so they are not tempered.
parity(table(Attributes, Cells, Weights, Counts), Gains, Limits, Options, Rules) :-
    foldl(add_to_class, Cells, Gains, 0-0, Positives-Negatives),
    maplist(cost, Cells, Gains, CellCosts),
    spread(CellCosts, Planes),
    product(Weights, Planes, Costs),
    compact(table(Attributes, [Positives, Negatives], Costs, Counts), Limits,
            [temper(false)|Options], ignored, Rules).

add_to_class(Rows, Gain, Positives0-Negatives0, Positives-Negatives) :-
    (   Gain > 0
    ->  Positives is Positives0 \/ Rows,
        Negatives = Negatives0
    ;   Positives = Positives0,
        Negatives is Negatives0 \/ Rows
    ).

cost(Rows, Gain, Cost-Rows) :-
    Cost is abs(Gain).

ignored(_).
