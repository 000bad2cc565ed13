% With states.lp: the nearest state in which a program predicts a wanted outcome.
%
% In:  start(Variable,Value), the state to change.
%      step(Variable,Value,Distance), the changes that are allowed.
%      most(Size), the most variables that may change.
%      wanted(Head).
%      outcome(Head,Rank), where the lower rank wins a tied vote. With no votes
%        at all, every head ties.
%      vote(Head,Body,Votes), at most one for each head and body. They must
%        total less than 2^31.
%      known(Set,Variable), optional: sets of changes that were found before.
%      unreal(State,Variable,Value), optional: partial states that no row has.
% Out: state(Variable,Value), in the one optimal answer.

#defined step/3.  #defined vote/3.
#defined known/2. #defined unreal/3.

changed(V) :- start(V,X), not state(V,X).

% The lead that the wanted head needs over a rival.
lead(G,0) :- wanted(H), outcome(H,I), outcome(G,J), I < J.
lead(G,1) :- wanted(H), outcome(H,I), outcome(G,J), I > J.

:- state(V,X), not start(V,X), not step(V,X,_).
:- most(N), #count { V : changed(V) } > N.
:- wanted(H), lead(G,L),
   #sum {  W,H,B : vote(H,B,W), matches(B) ;
          -W,G,B : vote(G,B,W), matches(B) } < L.
:- known(S,_), changed(V) : known(S,V).
:- unreal(S,_,_), state(V,X) : unreal(S,V,X).

% Fewest changes, then the shortest distance. The order of the variables and
% their values settles the rest, so the answer does not depend on the search.
#minimize { 1@2,V : changed(V) }.
#minimize { D@1,V : state(V,X), step(V,X,D) }.
#minimize { X+1@-V,V : state(V,X), step(V,X,_) }.
