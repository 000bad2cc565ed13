name(lfitx).
version('0.2.0').
title('Learn a logic program from a table, and ask questions of it').
keywords([lfit, 'rule learning', pride, gula, caim, fairness]).
