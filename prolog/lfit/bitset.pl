:- module(lfit_bitset,
          [ bitset/2,                   % +Positions, -Set
            bitset_positions/2,         % +Set, -Positions
            bitset_intersection/3       % +Sets, +Set0, -Set
          ]).
:- use_module(library(apply), [foldl/4]).
:- set_prolog_flag(optimise, true).

/** <module> Sets of rows as unbounded integers

Bit N of a set says whether row N belongs to it. Intersection is then `/\` and
size is `popcount`, and both run a machine word at a time. Test a row with
`(Set >> N) /\ 1`: getbit/2 gives wrong answers on builds without GMP.
*/

%!  bitset(+Positions:list(nonneg), -Set:nonneg) is det.
%
%   Set holds exactly the rows in Positions.
bitset(Positions, Set) :-
    foldl(add_position, Positions, 0, Set).

add_position(Position, Set0, Set) :-
    Set is Set0 \/ (1 << Position).

%!  bitset_positions(+Set:nonneg, -Positions:list(nonneg)) is det.
%
%   Positions lists the rows of Set in ascending order.
bitset_positions(Set, Positions) :-
    bitset_positions_(Set, 0, Positions, []).

%   Taking off one row copies the set, so a set of many rows is halved first.
%   That keeps the cost near linear.
bitset_positions_(Set, Offset, Positions, Tail) :-
    (   Set == 0
    ->  Positions = Tail
    ;   Low is lsb(Set),
        First is Offset + Low,
        (   popcount(Set) =< 8
        ->  Width = 1,
            Positions = [First|More]
        ;   Width is (msb(Set) - Low + 1) // 2,
            Lower is (Set >> Low) /\ ((1 << Width) - 1),
            bitset_positions_(Lower, First, Positions, More)
        ),
        Upper is Set >> (Low + Width),
        Middle is First + Width,
        bitset_positions_(Upper, Middle, More, Tail)
    ).

%!  bitset_intersection(+Sets:list(nonneg), +Set0:nonneg, -Set:nonneg) is det.
%
%   Set keeps the rows of Set0 that are in all of Sets. Storing a wide integer
%   costs several times more than computing it, so one step takes up to four.
bitset_intersection([], Set, Set).
bitset_intersection([A|Sets], Set0, Set) :-
    (   Sets = [B,C,D|More]
    ->  Set1 is Set0 /\ A /\ B /\ C /\ D
    ;   Sets = [B|More]
    ->  Set1 is Set0 /\ A /\ B
    ;   More = [],
        Set1 is Set0 /\ A
    ),
    bitset_intersection(More, Set1, Set).
