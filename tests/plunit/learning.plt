:- use_module(library(plunit)).
:- use_module('../../prolog/lfit/bitset').
:- use_module('../../prolog/lfit/coverage').
:- use_module('../../prolog/lfit/gula').
:- use_module('../../prolog/lfit').
:- use_module('../../prolog/lfit/pride').

%   States 0 to 3 are (a,b) = 00, 01, 10 and 11.
gate([[(a=0)-0b0011, (a=1)-0b1100], [(b=0)-0b0101, (b=1)-0b1010]]).

as_sets(Bodies, Sorted) :-
    maplist(msort, Bodies, Sets),
    msort(Sets, Sorted).

:- begin_tests(bitset).

test(positions_come_back, Positions == [0, 1, 63, 64, 5000]) :-
    bitset([5000, 0, 64, 63, 1], Set),
    bitset_positions(Set, Positions).

test(intersection_of_any_length, forall(between(0, 9, N))) :-
    findall(Set, (between(1, N, Bit), Set is 0xfff xor (1 << Bit)), Sets),
    bitset_intersection(Sets, 0xfff, Left),
    assertion(popcount(Left) =:= 12 - N).

:- end_tests(bitset).

:- begin_tests(pride).

test(conjunction, Sorted == [[a=1, b=1]]) :-
    gate(Attributes),
    pride(Attributes, 0b1000, 0b0111, Bodies),
    as_sets(Bodies, Sorted).

test(disjunction, Sorted == [[a=0], [b=0]]) :-
    gate(Attributes),
    pride(Attributes, 0b0111, 0b1000, Bodies),
    as_sets(Bodies, Sorted).

test(no_negatives_gives_the_empty_body, Bodies == [[]]) :-
    gate(Attributes),
    pride(Attributes, 0b1111, 0, Bodies).

test(no_positives_gives_no_body, Bodies == []) :-
    gate(Attributes),
    pride(Attributes, 0, 0b1111, Bodies).

test(equal_states_are_refused, error(domain_error(separable_state, 1))) :-
    pride([[(a=0)-0b11]], 0b10, 0b01, _).

test(a_failing_report_stops_early, Count == 1) :-
    gate(Attributes),
    pride(Attributes, 0b0110, 0b1001, [_]>>fail, Bodies),
    length(Bodies, Count).

:- end_tests(pride).

:- begin_tests(gula).

test(bodies_that_match_no_state_count, Sorted == [[a=0, b=1], [a=1, b=0]]) :-
    gate(Attributes),
    gula(Attributes, 0b1001, Bodies),
    as_sets(Bodies, Sorted).

test(longest_body, fail) :-
    gate(Attributes),
    gula_body(Attributes, 0b0111, [max_body(1)], _).

test(least_support, all(Body == [[a=0]])) :-
    gate(Attributes),
    weight_planes([1, 5, 1, 0], Planes),
    gula_body(Attributes, 0b1000, [min_support(3, Planes)], Body).

:- end_tests(gula).

:- begin_tests(coverage).

test(totals_pass_64_bits, Total =:= 2**70 + 6_000_000_000) :-
    Large is 2**70,
    weight_planes([Large, 7, 6_000_000_000], Planes),
    weighted_count(Planes, 0b101, Total).

test(credit, [All, First] == [[[3], [5], [15]], [[3], [4], [8]]]) :-
    gate(Attributes),
    append(Attributes, Conditions),
    weight_planes([1, 2, 4, 8], Planes),
    coverage(all, Conditions, 0b1111, [Planes], [[a=0], [b=0], []], All),
    coverage(first, Conditions, 0b1111, [Planes], [[a=0], [b=0], []], First).

test(unknown_condition, error(existence_error(condition, c=0))) :-
    coverage(all, [], 1, [[1]], [[c=0]], _).

:- end_tests(coverage).

:- begin_tests(lfit).

test(conflicting_rows, Rules == [rule(y=p, [a=u], 2), rule(y=q, [], 2)]) :-
    findall(Cell,
            ( nth1(Row, [u-p, u-p, u-q, v-q], A-Y),
              member(Cell, [value(Row, a, A), value(Row, y, Y)])
            ),
            Cells),
    learn(pride, Cells, y, Rules).

test(a_row_without_a_cell, error(existence_error(value, 2-a))) :-
    learn(gula, [value(1, a, u), value(1, y, p), value(2, y, q)], y, _).

:- end_tests(lfit).
