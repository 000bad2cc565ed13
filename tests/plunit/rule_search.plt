:- use_module(library(plunit)).
:- use_module('../../prolog/lfit/rule_search').

%   A whole objective: the first measure less the second, in at most two conditions.
lfit_rule_search:score(profit, [Gain, Loss], Score) :- Score is Gain - Loss.
lfit_rule_search:threshold(profit, Length, _, -100) :- Length < 2.
lfit_rule_search:admits(profit, _).
lfit_rule_search:may_exceed(profit, _, _, _, _).

:- begin_tests(rule_search).

%   Rows 0 to 7 hold 5, -4, -4, 0, 3, 0, 0 and -1. Alone, `a` earns 8 and `c` loses 3.
search(Width, search{rows:0b11111111, start:0, max_body:3, width:Width, objective:profit,
                     measures:[[0b1, 0b10000, 0b10001], [0b110, 0, 0b10000000]],
                     attributes:[nominal([split(a, none, 0b00010001)]),
                                 nominal([split(b, none, 0b00110011)]),
                                 nominal([split(c, not_c, 0b00001111)])]}).

found(Width, Found) :-
    search(Width, Search),
    beam(Search, Width, Bodies),
    findall(Score-Conditions,
            ( member(Body, Bodies), get_dict(score, Body, Score), body_conditions(Body, Conditions) ),
            Found).

test(a_beam_of_one_is_greedy, Found == [5-[a,c], 8-[a]]) :-
    found(1, Found).

test(a_wider_beam_keeps_the_best_of_each_length, Found == [8-[b,a], 5-[a,c], 8-[a], 4-[b]]) :-
    found(2, Found).

:- end_tests(rule_search).
