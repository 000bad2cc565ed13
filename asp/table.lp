% Turn a table into the input of gula.lp, for use without Python.
%
% In:  value(Row,Attribute,Value), one for each cell; the constants target and outcome.
% Out: domain/2, state/3, negative/1 and rows/2, with each row standing for its state.

state(R,A,V) :- value(R,A,V), A != target.
domain(A,V) :- state(_,A,V).
rows(R,1) :- value(R,target,outcome).

% A row is negative when no row in the same state has the outcome.
excused(R) :- value(R,target,_), rows(P,_), state(P,A,V) : state(R,A,V).
negative(R) :- value(R,target,_), not excused(R).
