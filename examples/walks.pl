% A synthetic table of six days, as facts that both SWI-Prolog and clingo read.
value(1, sky, sun).    value(1, wind, calm).    value(1, walk, yes).
value(2, sky, sun).    value(2, wind, strong).  value(2, walk, yes).
value(3, sky, cloud).  value(3, wind, calm).    value(3, walk, yes).
value(4, sky, cloud).  value(4, wind, strong).  value(4, walk, no).
value(5, sky, rain).   value(5, wind, calm).    value(5, walk, no).
value(6, sky, rain).   value(6, wind, strong).  value(6, walk, no).
