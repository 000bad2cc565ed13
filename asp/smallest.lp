% The smallest complete program for one head: fewest rules, and then fewest conditions.
%
% In:  candidate(Rule,Conditions), covers(Rule,State), for correct rules and positive states.
% Out: keep(Rule).

{ keep(R) } :- candidate(R,_).

% Complete: some kept rule covers each state.
positive(S) :- covers(_,S).
:- positive(S), not keep(R) : covers(R,S).

#minimize { 1@2,R : keep(R) ; N@1,R : keep(R), candidate(R,N) }.

#show keep/1.
