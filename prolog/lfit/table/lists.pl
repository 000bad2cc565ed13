:- module(lfit_lists,
          [ transposed/2,               % +Rows, -Columns
            sorted_by/3                 % :Key, +Items, -Sorted
          ]).
:- use_module(library(apply), [maplist/4]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).

:- meta_predicate sorted_by(2, +, -).

/** <module> Two operations on lists that library(lists) lacks */

%!  transposed(+Rows:list(list), -Columns:list(list)) is det.
%
%   Rows are equally long, and there is at least one.
transposed(Rows, Columns) :-
    (   Rows = [[]|_]
    ->  Columns = []
    ;   maplist(first_and_rest, Rows, Column, Rests),
        Columns = [Column|More],
        transposed(Rests, More)
    ).

first_and_rest([First|Rest], First, Rest).

%!  sorted_by(:Key, +Items:list, -Sorted:list) is det.
%
%   Sorted has Items in the order of their keys. Those with equal keys keep their order.
sorted_by(Key, Items, Sorted) :-
    map_list_to_pairs(Key, Items, Pairs),
    keysort(Pairs, SortedPairs),
    pairs_values(SortedPairs, Sorted).
