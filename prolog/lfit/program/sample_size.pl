:- module(lfit_sample_size,
          [ sample_size/3,              % +Table, +States, -Size
            whole_weights/4             % +Weights0, +Size, -Weights, -Unit
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, sum_list/2]).
:- use_module('../table/lists', [transposed/2]).

/** <module> How many observations a table is worth

By that a compact program tells a pattern from noise. This mirrors
lfitx/_learn/sample_size.py, which gives the reasons.
*/

%!  sample_size(+Table:dict, +States:list, -Size:number) is det.
%
%   Small whole weights are copies of a row, and so are the counts of a
%   cross-tabulation. Others give Kish's effective size. The rows of a truth
%   table, which is a definition and no sample, count 64 times.
sample_size(Table, States, Size) :-
    Weights = Table.weights,
    length(Weights, Rows),
    sum_list(Weights, Total),
    foldl(common_factor, Weights, 0, Factor),
    (   Table.scale =:= 1,
        Total > Rows,
        is_crosstab([Table.outcomes|Table.codes], Rows)
    ->  Observed = Total
    ;   Total =< 16 * Rows * Factor
    ->  Observed is Total // Factor
    ;   aggregate_all(sum(Weight * Weight), member(Weight, Weights), Squares),
        Observed is Total * Total rdiv Squares
    ),
    maplist(distinct_count, Table.codes, Counts),
    (   exclude(==(1), Counts, [_,_|_]),
        length(States, Rows),
        foldl(times, Counts, 1, Rows)
    ->  Size is max(Observed, 64 * Rows)
    ;   Size = Observed
    ).

is_crosstab(Columns, Rows) :-
    maplist(distinct_count, Columns, Counts),
    foldl(times, Counts, 1, Combinations),
    Combinations =< 4 * Rows,
    transposed(Columns, Lines),
    distinct_count(Lines, Rows).

distinct_count(Values, Count) :-
    sort(Values, Distinct),
    length(Distinct, Count).

times(Factor, Product0, Product) :-
    Product is Factor * Product0.

common_factor(Weight, Factor0, Factor) :-
    Factor is gcd(Weight, Factor0).

%!  whole_weights(+Weights0:list, +Size:number, -Weights:list, -Unit:positive_integer) is det.
%
%   Weights restates weights that stand for Size observations, and Unit is what
%   one of those weighs. Fine weights are coarsened, as each binary digit costs time.
whole_weights(Weights0, Size, Weights, Unit) :-
    foldl(common_factor, Weights0, 0, Factor),
    sum_list(Weights0, Sum),
    length(Weights0, Count),
    Most is max(2 ^ 16, 16 * Count),
    Total is min(Sum // Factor, Most),
    (   Total =< Size
    ->  Times is round(min(Size, Most) rdiv Total),
        Unit = 1
    ;   Times = 1,
        Unit is ceiling(Total rdiv Size)
    ),
    findall(Weight,
            ( member(Own, Weights0), Weight is Times * max(round(Own * Total rdiv Sum), 1) ),
            Weights).
