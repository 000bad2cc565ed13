% With states.lp and vote.lp: a state in which a program breaks a policy.
%
% In:  applies(Rule,Body), the body of each of the policy's rules.
%      permits(Rule,Head), the predictions that meet the rule's demand.

#defined permits/2.

candidate(P,H) :- outcome(P,H,_).

broken(R) :- applies(R,B), matches(B), predicts(_,H), not permits(R,H).
:- not broken(_).
