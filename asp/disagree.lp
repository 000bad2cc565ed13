% With states.lp: a state in which two programs predict different outcomes.
%
% In:  outcome(Program,Head,Rank), where the lower rank wins a tied vote.
%      vote(Program,Head,Body,Votes), at most one for each program, head and
%        body. A program's votes must total less than 2^31.

#defined vote/4.

{ predicts(P,H) : outcome(P,H,_) } = 1 :- outcome(P,_,_).

% The lead that a head needs over a rival.
margin(P,H,G,0) :- outcome(P,H,I), outcome(P,G,J), I < J.
margin(P,H,G,1) :- outcome(P,H,I), outcome(P,G,J), I > J.

:- predicts(P,H), margin(P,H,G,M),
   #sum {  W,H,B : vote(P,H,B,W), matches(B) ;
          -W,G,B : vote(P,G,B,W), matches(B) } < M.

:- predicts(P,H), predicts(Q,H), P < Q.
