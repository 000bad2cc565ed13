% With states.lp: a state in which rules for two different heads fire.
%
% In:  concludes(Body,Head), for the heads of one target.

#defined concludes/2.

fires(H) :- concludes(B,H), matches(B).
:- #count { H : fires(H) } < 2.
