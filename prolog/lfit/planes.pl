:- module(lfit_planes,
          [ total/3,                    % +Set, +Planes, -Total
            within/3,                   % +Set, +Planes, -Within
            spread/2,                   % +Groups, -Planes
            product/3,                  % +As, +Bs, -Product
            added/5                     % +As, +Bs, +Mask, +Carry, -Sum
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [reverse/2]).
:- set_prolog_flag(optimise, true).

/** <module> A number for each row, as one bitset per binary digit, highest first */

%!  total(+Set:nonneg, +Planes:list(nonneg), -Total:nonneg) is det.
%
%   Total adds up the numbers that Planes gives the members of Set.
total(Set, Planes, Total) :-
    total_(Planes, Set, 0, Total).

total_([], _, Total, Total).
total_([A|Planes], Set, Total0, Total) :-
    (   Planes = [B,C,D|More]
    ->  Total1 is 16 * Total0 + 8 * popcount(A /\ Set) + 4 * popcount(B /\ Set)
                + 2 * popcount(C /\ Set) + popcount(D /\ Set)
    ;   Planes = [B|More]
    ->  Total1 is 4 * Total0 + 2 * popcount(A /\ Set) + popcount(B /\ Set)
    ;   More = Planes,
        Total1 is 2 * Total0 + popcount(A /\ Set)
    ),
    total_(More, Set, Total1, Total).

%!  within(+Set:nonneg, +Planes:list(nonneg), -Within:list(nonneg)) is det.
%
%   Within has the numbers of Set's members alone, in as few planes as they need.
within(Set, Planes, Within) :-
    (   Planes = [Top|Lower],
        Top /\ Set =:= 0
    ->  within(Set, Lower, Within)
    ;   maplist(masked(Set), Planes, Within)
    ).

masked(Set, Plane0, Plane) :-
    Plane is Plane0 /\ Set.

%!  spread(+Groups:list(pair), -Planes:list(nonneg)) is det.
%
%   Planes gives Number to the members of Set, for each `Number-Set` in Groups.
%   The sets must not overlap.
spread(Groups, Planes) :-
    foldl(add_digits, Groups, [], LowFirst),
    reverse(LowFirst, Planes).

add_digits(Number-Set, Planes0, Planes) :-
    (   Number =:= 0
    ->  Planes = Planes0
    ;   lowest(Planes0, Plane0, Higher0),
        (   Number /\ 1 =:= 1
        ->  Plane is Plane0 \/ Set
        ;   Plane = Plane0
        ),
        Planes = [Plane|Higher],
        Rest is Number >> 1,
        add_digits(Rest-Set, Higher0, Higher)
    ).

%!  product(+As:list(nonneg), +Bs:list(nonneg), -Product:list(nonneg)) is det.
%
%   Long multiplication, for all the rows at once.
product(As, Bs, Product) :-
    reverse(Bs, LowBs),
    foldl(shift_and_add(LowBs), As, [], LowFirst),
    reverse(LowFirst, Padded),
    within(-1, Padded, Product).

shift_and_add(Bs, A, Product0, Product) :-
    added([0|Product0], Bs, A, 0, Product).

%!  added(+As:list, +Bs:list, +Mask:integer, +Carry:nonneg, -Sum:list) is det.
%
%   Sum adds Bs to As for the rows in Mask. Here the lowest digit comes first.
added(As0, Bs0, Mask, Carry0, Sum) :-
    (   As0 == [],
        Bs0 == []
    ->  (   Carry0 =:= 0
        ->  Sum = []
        ;   Sum = [Carry0]
        )
    ;   lowest(As0, A, As),
        lowest(Bs0, Unmasked, Bs),
        B is Unmasked /\ Mask,
        Digit is A xor B xor Carry0,
        Carry is (A /\ B) \/ (Carry0 /\ (A xor B)),
        Sum = [Digit|Higher],
        added(As, Bs, Mask, Carry, Higher)
    ).

lowest([], 0, []).
lowest([Plane|Planes], Plane, Planes).
