:- use_module(library(plunit)).
:- use_module('../../prolog/lfit/query').

% A small program in the form of an export, in a module of its own.
:- dynamic([walk:value/3, walk:derived/2, walk:background_feature/1]).
:- prolog_load_context(directory, Here),
   directory_file_path(Here, '../../prolog/lfit/export/runtime.pl', Runtime),
   load_files(walk:Runtime, []).

walk:outcome(Row, Target, Value) :-
    proof(walk:Row, Target, Value, _).

walk:program_kind(approximate).
walk:program_credit(all).

walk:program_rule(1, go, yes, [equals(sky,sun)], 2, 6.0, 1.0, 6).
walk:program_rule(2, go, yes, [equals(sky,sun), within(wind,open,5.0)], 1, 1.0, 1.0, 1).
walk:program_rule(3, go, no, [differs(sky,sun), within(wind,5.0,open)], 1, 2.0, 0.5, 1).
walk:program_rule(4, go, yes, [equals(sky,sun)], 0, 0.0, undefined, 0).

walk:feature(sky).
walk:feature(wind).
walk:feature(day).

walk:preference(go, [yes,no]).

walk:cuts(wind, [5.0]).

walk:category(sky, rain).
walk:category(sky, sun).
walk:category(day, monday).

:- forall(member(Row-[Sky,Wind,Go],
                 [ a-[sun,5,yes], b-[sun,9,yes], c-[rain,5.5,no], d-[rain,8,yes],
                   e-[rain,missing(value),no], f-[fog,9,no]
                 ]),
          forall(member(Name-Value, [sky-Sky, wind-Wind, go-Go]),
                 assertz(walk:value(Row, Name, Value)))).

:- begin_tests(query).

test(rules_are_found_by_head, all(Rule == [1,2,4])) :-
    rule_head(walk:Rule, go, yes).

test(rules_are_found_by_condition, all(Rule-High == [2-5.0, 3-open])) :-
    rule_condition(walk:Rule, wind, within(_, _, High)).

test(a_rule_has_its_figures, Figures == [1, 2.0, 0.5, 1]) :-
    Figures = [Support, Weight, Confidence, Vote],
    rule_support(walk:3, Support),
    rule_weight(walk:3, Weight),
    rule_confidence(walk:3, Confidence),
    rule_vote(walk:3, Vote).

test(a_rule_that_matched_no_row_has_no_confidence, fail) :-
    rule_confidence(walk:4, _).

test(a_rule_reads_as_words, all(Text == ['go = no if sky != sun and wind > 5'])) :-
    rule_text(walk:3, Text).

test(a_shorter_or_equal_body_dominates, all(Pair == [1-2, 1-4, 4-1, 4-2])) :-
    Pair = Rule-Other,
    rule_dominates(walk:Rule, Other).

test(the_first_of_equal_rules_stays, all(Rule == [2,4])) :-
    dominated(walk:Rule).

test(a_value_on_a_cut_belongs_below_it, all(Row == [a])) :-
    matches(walk:2, Row).

test(missing_and_unseen_values_meet_no_range_or_negation, all(Row == [c,d])) :-
    matches(walk:3, Row).

test(a_proof_shows_the_rows_own_values,
     all(Proof == [proof(3, [differs(sky,sun)-rain, within(wind,5.0,open)-5.5])])) :-
    proof(walk:c, go, _, Proof).

test(a_near_miss_names_its_condition,
     all(Rule-One == [2-within(wind,open,5.0), 3-differs(sky,sun)])) :-
    unmet(walk:Rule, b, [One]).

test(observed_outcomes_come_from_the_table, all(Row == [c,e,f])) :-
    observed(walk:Row, go, no).

test(coverage_counts_matched_and_right_rows, all(Counts == [2/2, 1/1, 2/1, 2/2])) :-
    Counts = Matched/Right,
    rule_coverage(walk:_, Matched, Right).

test(rows_with_no_rule_are_listed, all(Row == [e,f])) :-
    uncovered(walk:Row, go).

test(one_row_is_checked_the_same_way, all(Row == [e,f])) :-
    member(Row, [a,b,c,d,e,f,absent]),
    uncovered(walk:Row, go).

test(freq_counts_or_weighs_rules, all(Total == [4,2,0,9.0,3.0,0.0])) :-
    freq(walk:_, _, Total).

test(np_is_a_share_of_all_freq, all(Share == [0.75, 0.25, 0.0])) :-
    np(walk:weighted, _, Share).

test(pw_is_by_condition_and_outcome, all(Value-Total == [yes-7.0, no-0.0])) :-
    pw(walk:weighted, equals(sky,sun), go, Value, Total).

test(pw_shares_are_within_an_outcome, all(Share == [0.75])) :-
    pw_share(walk:counted, equals(sky,sun), go, yes, Share).

test(a_program_has_no_increment_over_itself, all(Increment == [0.0, 0.0, undefined])) :-
    aip(walk:counted, _, Increment, [baseline(walk)]).

test(aip_needs_a_baseline, error(existence_error(baseline_program, _))) :-
    aip(walk:counted, sky, _).

test(an_unknown_form_is_an_error, error(_)) :-
    np(walk:heavy, _, _).

:- end_tests(query).
