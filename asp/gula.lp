% GULA: the subset-minimal answer sets are the correct and minimal rule bodies for one head.
% Solve with: 0 --heuristic=Domain --enum-mode=domRec
%
% In:  domain(Attribute,Value), state(State,Attribute,Value), negative(State).
%      Optional: max_body(N); min_support(N) with rows(State,Count), the head's rows in a state.
% Out: holds(Attribute,Value), the conditions of one body.

#defined max_body/1.
#defined min_support/1.
#defined rows/2.

% Choose at most one condition on each attribute.
{ holds(A,V) : domain(A,V) } 1 :- domain(A,_).

% A value is barred when the body asks for another value of its attribute.
tested(A) :- holds(A,_).
barred(A,V) :- tested(A), domain(A,V), not holds(A,V).

% Correct: every negative state has a barred value.
:- negative(S), not barred(A,V) : state(S,A,V).

% Both restrictions hold for every subset of a body that meets them, so they add no minimal body.
:- max_body(N), #count { A : tested(A) } > N.
matched(S) :- rows(S,_), not barred(A,V) : state(S,A,V).
:- min_support(N), #sum { Count,S : matched(S), rows(S,Count) } < N.

% Minimal: decide conditions first, and false first.
#heuristic holds(A,V) : domain(A,V). [1,false]

#show holds/2.
