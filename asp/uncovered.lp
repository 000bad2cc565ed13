% With states.lp: a state that no rule covers.
%
% In:  concludes(Body,Head).

#defined concludes/2.

:- concludes(B,_), matches(B).
