% Drop each rule whose head another rule reaches with a subset of its conditions.
%
% In:  head(Rule,Head), body(Rule,Condition).
% Out: keep(Rule), in the one answer set. Of equal rules the least stays.
%
% Comparing all pairs would ground quadratically. Instead the sorted bodies form
% a prefix tree, and each rule walks only the branches that its conditions spell.

#defined head/2.
#defined body/2.

% The tree: one root for each head.
rank(R,C,I) :- body(R,C), I = #count { D : body(R,D), D < C }.
prefix(R,0,root(H)) :- head(R,H).
prefix(R,I+1,node(P,C)) :- prefix(R,I,P), rank(R,C,I).
branch(P,C) :- prefix(_,_,node(P,C)).
whole(R,P) :- prefix(R,I,P), not rank(R,_,I).
end(P) :- whole(_,P).

% The paths that are subsets of a rule's body.
within(R,root(H)) :- head(R,H).
within(R,node(P,C)) :- within(R,P), not end(P), body(R,C), branch(P,C).
dominated(R) :- within(R,P), end(P), not whole(R,P).

first(R) :- end(P), R = #min { S : whole(S,P) }.
keep(R) :- first(R), not dominated(R).

#show keep/1.
