:- use_module(library(plunit)).
:- use_module('../../prolog/lfit/compact').
:- use_module('../../prolog/lfit/compact_margins').
:- use_module('../../prolog/lfit/planes').

:- begin_tests(compact).

%   Four rows, each standing for 32: rain and cold, rain, cold, neither.
weather(Classes, table(Attributes, Classes, [0b1111,0,0,0,0,0], [0b1111])) :-
    Attributes = [nominal([split(rain, dry, 0b0011)]), nominal([split(cold, warm, 0b0101)])].

%   The head with the most votes on a row that meets Conditions.
winner(Rules, Conditions, Winner) :-
    aggregate_all(max(Votes, Head),
                  ( member(Head, [0,1,2]),
                    aggregate_all(sum(Vote),
                                  ( member([Head, Vote, Body], Rules), subset(Body, Conditions) ),
                                  Votes)
                  ),
                  max(_, Winner)).

winners(Rules, Winners) :-
    maplist(winner(Rules), [[rain,cold], [rain,warm], [dry,cold], [dry,warm]], Winners).

test(a_conjunction_takes_one_rule_and_a_default, Found == [0-[], 1-[rain,cold]]) :-
    weather([0b1110, 0b0001], Table),
    compact(Table, limits(2, 4, 0), Rules),
    findall(Head-Body, member([Head, _, Body], Rules), Found).

test(exclusive_or_is_learned, Winners == [0,1,1,0]) :-
    weather([0b1001, 0b0110], Table),
    compact(Table, limits(5, 4, 0), Rules),
    winners(Rules, Winners).

test(three_outcomes_are_told_apart, Winners == [1,2,0,0]) :-
    weather([0b1100, 0b0001, 0b0010], Table),
    compact(Table, limits(4, 4, 0), Rules),
    winners(Rules, Winners).

test(bodies_keep_to_their_limit, Longest == 1) :-
    weather([0b1110, 0b0001], Table),
    compact(Table, limits(5, 1, 0), Rules),
    aggregate_all(max(Length), (member([_, _, Body], Rules), length(Body, Length)), Longest).

test(one_class_is_refused, error(domain_error(two_or_more_classes, _))) :-
    weather([0b1111], Table),
    compact(Table, limits(5, 4, 0), _).

test(planes_add_up_highest_digit_first, Total == 22) :-
    total(0b11, [0b01, 0b00, 0b10, 0b00, 0b11], Total).

%   Odds of 3 to 1 are 1.21 to the power of 5.8. Twelve imagined rows on each side
%   make 96 to 32 into 108 to 44, which is the power 4.7, and 6 to 2 into 18 to 14.
test(a_vote_is_the_logarithm_of_the_odds_shrunk_by_its_evidence, Steps == [6,5,1]) :-
    findall(Step,
            ( member(Zeros, [[0,0,0,0,0,0,0,0,0,0], [0,0,0,0,0], [0]]),
              zero_margins(0b11, [0b01,0b11|Zeros], 1, Margins),
              line_search(0b01, 0b10, 0, Step, Margins, _)
            ),
            Steps).

test(a_vote_never_falls_below_zero, Step == -2) :-
    zero_margins(0b11, [0b01,0b11,0,0,0,0,0], 1, Margins),
    line_search(0b10, 0b01, 2, Step, Margins, _).

%   The loss counts 4 * 4,095 for one vote on one row. An undecided row loses ln 2.
test(the_loss_is_logistic, true(abs(Nats - log(2)) < 0.005)) :-
    zero_margins(0b1, [0b1], 1, Margins),
    loss(Margins, Loss),
    Nats is Loss / (4 * 4095) * log(1.21).

:- end_tests(compact).
