:- module(lfit_arithmetic_check,
          [ check_arithmetic/0
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(library(ordsets),
              [ord_intersection/3, ord_memberchk/2, ord_symdiff/3, ord_union/3]).

/** <module> Check the operations on big integers that the learners rely on

SWI-Prolog can be built with GMP or with LibBF, and they have differed: under
LibBF, getbit/2 reads past the end of a number whose low words are zero. So the
learners test a bit with `(Set >> N) /\ 1`. Here each operation that they use is
compared with the same operation on lists, around the edges of machine words.
*/

%!  check_arithmetic is det.
%
%   @error wrong_arithmetic(Operation) if this build gets one wrong.
check_arithmetic :-
    (   sample(As), value(As, A),
        expected(As, A, Operation, Expression, Value),
        Expression =\= Value
    ->  throw(error(wrong_arithmetic(Operation), _))
    ;   true
    ).

sample([0, 1, 62]).
sample([0, 63, 64, 127, 128]).
sample([64, 300, 1000]).
sample([1000]).

%   Sums of powers, so that the expected values owe nothing to bit operations.
value(Positions, Value) :-
    foldl(add_power, Positions, 0, Value).

add_power(Position, Sum0, Sum) :-
    Sum is Sum0 + 2 ^ Position.

expected(As, A, popcount, popcount(A), Size) :-
    length(As, Size).
expected([First|_], A, lsb, lsb(A), First).
expected(As, A, msb, msb(A), Last) :-
    last(As, Last).
expected(_, A, and, A /\ -1, A).
expected(As, A, Operation, Expression, Value) :-
    member(N, [0, 1, 63, 64, 65, 300, 1000, 2000]),
    shifted(As, A, N, Operation, Expression, Value).
expected(As, A, Operation, Expression, Value) :-
    sample(Bs), value(Bs, B),
    member(Operation-Expression-OnLists,
           [and-(A /\ B)-ord_intersection, or-(A \/ B)-ord_union, xor-(A xor B)-ord_symdiff]),
    call(OnLists, As, Bs, Positions),
    value(Positions, Value).

shifted(_, A, N, shift_left, A << N, A * 2 ^ N).
shifted(_, A, N, shift_right, A >> N, A // 2 ^ N).
shifted(As, A, N, bit, (A >> N) /\ 1, Bit) :-
    (   ord_memberchk(N, As)
    ->  Bit = 1
    ;   Bit = 0
    ).

:- multifile prolog:error_message//1.

prolog:error_message(wrong_arithmetic(Operation)) -->
    [ 'This build of SWI-Prolog computes ~w wrongly on big integers.'-[Operation] ].
