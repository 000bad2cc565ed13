:- use_module(library(plunit)).
:- use_module('../../prolog/lfit/dominance').

:- begin_tests(dominance).

test(a_subset_dominates_in_any_order) :-
    dominates(wet-[cold,rain], wet-[rain,wind,cold]).

test(a_rule_dominates_itself) :-
    dominates(wet-[rain], wet-[rain]).

test(another_head_is_never_dominated, fail) :-
    dominates(wet-[rain], dry-[rain,cold]).

test(a_superset_does_not_dominate, fail) :-
    dominates(wet-[rain,cold], wet-[rain]).

test(survivors_keep_their_order, Kept == [wet-[rain], dry-[sun], wet-[fog,cold]]) :-
    undominated([wet-[rain,cold], wet-[rain], dry-[sun], wet-[fog,cold]], Kept).

test(the_first_of_equal_rules_stays, Positions == [0]) :-
    undominated_positions([h-[b,a], h-[a,b], h-[a,a,b]], Positions).

test(an_empty_body_dominates_its_own_head_only, Kept == [h-[], g-[a]]) :-
    undominated([h-[a], h-[], g-[a]], Kept).

test(a_head_is_not_a_condition, Kept == [a-[b], c-[a,b]]) :-
    undominated([a-[b], c-[a,b]], Kept).

test(no_rules_give_no_rules, Kept == []) :-
    undominated([], Kept).

test(conditions_must_be_ground, error(instantiation_error)) :-
    undominated([h-[_]], _).

:- end_tests(dominance).
