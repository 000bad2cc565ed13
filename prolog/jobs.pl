:- module(jobs,
          [ version_job/1,              % -Version
            pride_job/4,                % +Attributes, +Heads, :Report, -Bodies
            coverage_job/5              % +Credit, +Conditions, +Rows, +Heads, -Totals
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(coverage, [coverage/6]).
:- use_module(pride, [pride/5]).

:- meta_predicate pride_job(+, +, 1, -).

/** <module> The requests that Python sends while it learns with PRIDE

Each runs one algorithm for all the heads of a target, so that the table
crosses the bridge once.
*/

%!  version_job(-Version:integer) is det.
%
%   Version is SWI-Prolog's, as 10000 * Major + 100 * Minor + Patch.
version_job(Version) :-
    current_prolog_flag(version, Version).

%!  pride_job(+Attributes, +Heads:list(pair), :Report, -Bodies:list) is det.
%
%   Run pride/5 for each `Positives-Negatives` in Heads.
pride_job(Attributes, Heads, Report, Bodies) :-
    maplist(pride_head(Attributes, Report), Heads, Bodies).

pride_head(Attributes, Report, Positives-Negatives, Bodies) :-
    pride(Attributes, Positives, Negatives, Report, Bodies).

%!  coverage_job(+Credit, +Conditions, +Rows, +Heads:list(pair), -Totals:list) is det.
%
%   Run coverage/6 for each `Measures-Bodies` in Heads.
coverage_job(Credit, Conditions, Rows, Heads, Totals) :-
    maplist(coverage_head(Credit, Conditions, Rows), Heads, Totals).

coverage_head(Credit, Conditions, Rows, Measures-Bodies, Totals) :-
    coverage(Credit, Conditions, Rows, Measures, Bodies, Totals).
