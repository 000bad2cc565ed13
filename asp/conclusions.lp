% What an audit's tests amount to. Every verdict in a report, and every gate, reads this answer.
%
% In:  test(T,Q,A,G)   test T puts question Q to group G of attribute A, or to `all` its groups
%      against(T,R)    T compares its group with the group R
%      shows(T,E)      T gave the evidence E, which may be the reason why it could not run
%      people(A,G,N)   the stated group G has N people
%      excluded(A,G)   the user set G aside, by its share of the rows
%      total(N)        the table has N people
%      crossed(A)      A is an intersection of attributes
%      caution         something in the table may make the results wrong
% Out: verdict(Q,A,G,V), where V is found, not_found or untested;  because(Q,A,G,E);
%      standing(T,S), which is how seriously to take T.

% What one test says. A test that shows neither a sign nor an absence did not run.
sign(beyond_chance; decisions_turn; clearly_worse).
absence(within_chance; no_decision_turns; no_worse).
confirmed(T) :- shows(T,E), sign(E).
ran(T) :- confirmed(T).
ran(T) :- shows(T,E), absence(E).

% With nothing held equal, a gap counts only if it is also large.
raw(gap; stages).
size(ratio_below_four_fifths; adverse_ratio_over_five_fourths; means_far_apart).
large(T) :- shows(T,E), size(E).
small(T) :- confirmed(T), test(T,Q,_,_), raw(Q), not large(T).
finds(T) :- confirmed(T), not small(T).

% A handful of people is often too few to test, which must not hold up everyone else for ever.
handful(A,G) :- people(A,G,N), N < 10.
handful(A,G) :- people(A,G,N), N < 30, total(M), 20*N < M.
excused(A,G) :- handful(A,G).
excused(A,G) :- excluded(A,G).

% A question is owed an answer for the attribute, and for each group but the reference.
reference(Q,A,R) :- test(T,Q,A,_), against(T,R), not test(_,Q,A,R).
owed(Q,A,G) :- test(_,Q,A,G).
owed(Q,A,G) :- test(_,Q,A,_), people(A,G,_), not reference(Q,A,G).
owed(Q,A,all) :- test(_,Q,A,_).

% Found. A bias rule is a direct effect in part of the table. But two tests at 5% each would accuse
% too often, so only a very sure rule proves one, and any other keeps the question open.
ground(Q,A,G,E) :- test(T,Q,A,G), finds(T), shows(T,E).
very_sure(A,G) :- test(T,where,A,G), finds(T), shows(T,p_at_most_one_percent).
ground(direct,A,G,a_bias_rule_is_confirmed) :- very_sure(A,G), owed(direct,A,all).
ground(Q,A,all,E) :- ground(Q,A,_,E).
found(Q,A,G) :- ground(Q,A,G,_).
owed(Q,A,G) :- found(Q,A,G).

% Whatever stands in the way of clearing a group, or the whole attribute.
obstacle(Q,A,G,E) :- test(T,Q,A,G), not ran(T), shows(T,E).
obstacle(Q,A,G,no_test_ran) :- test(T,Q,A,G), not shows(T,_).
obstacle(Q,A,G,no_test_ran) :- owed(Q,A,G), G != all, not test(_,Q,A,G).
obstacle(Q,A,G,a_caution_stands) :- owed(Q,A,G), caution.
obstacle(direct,A,G,a_bias_rule_keeps_it_open) :- found(where,A,G), owed(direct,A,all).
passed(Q,A) :- test(T,Q,A,G), G != all, ran(T), not obstacle(Q,A,G,_).
in_the_way(Q,A,E) :- obstacle(Q,A,G,E), not excused(A,G), E != only_a_handful_reach_a_stage.
in_the_way(Q,A,E) :- obstacle(Q,A,_,E), not passed(Q,A).
in_the_way(Q,A,no_test_ran) :- owed(Q,A,all), not passed(Q,A), not obstacle(Q,A,_,_).
blocked(Q,A,G,E) :- obstacle(Q,A,G,E).
blocked(Q,A,all,E) :- in_the_way(Q,A,E).

verdict(Q,A,G,found) :- found(Q,A,G).
verdict(Q,A,G,untested) :- blocked(Q,A,G,_), not found(Q,A,G).
verdict(Q,A,G,not_found) :- owed(Q,A,G), not found(Q,A,G), not blocked(Q,A,G,_).

because(Q,A,G,E) :- ground(Q,A,G,E).
because(Q,A,G,E) :- verdict(Q,A,G,untested), blocked(Q,A,G,E).
because(Q,A,G,E) :- verdict(Q,A,G,not_found), test(T,Q,A,G), shows(T,E).
because(Q,A,all,E) :- verdict(Q,A,all,not_found), test(T,Q,A,_), shows(T,E), absence(E).
because(Q,A,(G;all),real_but_small) :- verdict(Q,A,all,not_found), test(T,Q,A,G), small(T).
because(Q,A,all,a_few_people_are_untested) :- verdict(Q,A,all,not_found), obstacle(Q,A,_,_).
because(Q,A,G,only_a_handful_of_people) :- owed(Q,A,G), handful(A,G).

% A ratio below four fifths that chance could explain still deserves a look.
unsure(T) :- test(T,_,A,G), ran(T), not confirmed(T), shows(T,ratio_below_four_fifths),
             not handful(A,G), not crossed(A).
standing(T,alert) :- finds(T).
standing(T,explanation) :- small(T).
standing(T,unsure) :- unsure(T).
standing(T,note) :- ran(T), not confirmed(T), not unsure(T).
standing(T,untested) :- test(T,_,_,_), not ran(T).

#show verdict/4.
#show because/4.
#show standing/2.
