:- module(lfit_jobs,
          [ pride_job/5,                % +Attributes, +Heads, +Limit, :Report, -Result
            gula_job/6,                 % +Attributes, +Negatives, +Options, +Limits, :Report, -Result
            coverage_job/5              % +Credit, +Conditions, +Rows, +Heads, -Totals
          ]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [max_list/2, member/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- autoload(library(thread), [concurrent/3]).
:- use_module(coverage, [coverage/6]).
:- autoload(gula, [gula_body/4]).
:- autoload(pride, [pride/5]).
:- set_prolog_flag(optimise, true).

:- meta_predicate
    pride_job(+, +, +, 1, -),
    gula_job(+, +, +, +, 1, -).

/** <module> The requests that Python sends while it learns

They add limits to the algorithms, and shape results as lists of integers.
Times are in microseconds. A result starts with its status: 0 if the work is
whole, 1 if time ran out and 2 if there were too many rules.
*/

%!  pride_job(+Attributes, +Heads:list(pair), +Limit:nonneg, :Report, -Result:list) is det.
%
%   Result is `[Status, Bodies]`, from pride/5 for each `Positives-Negatives`
%   in Heads. The table thus crosses the bridge once.
pride_job(Attributes, Heads, Limit, Report, [Status, Bodies]) :-
    deadline(Limit, Deadline),
    findall(Width, (member(Pos-Neg, Heads), Width is msb(Pos \/ Neg)), Widths),
    max_list([0|Widths], States),
    each_head(States, pride_head(Attributes, Deadline, Report), Heads, Results),
    pairs_keys_values(Results, Statuses, Bodies),
    max_list([0|Statuses], Status).

pride_head(Attributes, Deadline, Report, Positives-Negatives, Status-Bodies) :-
    Clock = clock(Deadline, 0),
    pride(Attributes, Positives, Negatives, in_time(Clock, Report), Bodies),
    arg(2, Clock, Status).

in_time(Clock, Report, Steps) :-
    call(Report, Steps),
    (   overdue(Clock)
    ->  nb_setarg(2, Clock, 1),
        fail
    ;   true
    ).

%!  gula_job(+Attributes, +Negatives, +Options, +Limits, :Report, -Result:list) is det.
%
%   Result is `[Status, Bodies]`, from gula_body/4. Limits is
%   `limits(Time, Reserve, Rules)`. Each rule found brings the deadline forward
%   by Reserve, the time that the caller will need to finish it.
gula_job(Attributes, Negatives, Options, limits(Time, Reserve, Most), Report, [Status, Bodies]) :-
    deadline(Time, Deadline),
    Clock = clock(Deadline, 0, 0),
    findall(Body,
            catch(( gula_body(Attributes, Negatives, [watch(on_time(Clock))|Options], Body),
                    counted(Clock, Reserve, Most),
                    call(Report, 1)
                  ),
                  stopped(Why),
                  ( nb_setarg(2, Clock, Why), fail )),
            Bodies),
    arg(2, Clock, Status).

on_time(Clock) :-
    (   overdue(Clock)
    ->  throw(stopped(1))
    ;   true
    ).

counted(Clock, Reserve, Most) :-
    Clock = clock(Deadline0, _, Count0),
    (   Count0 >= Most
    ->  throw(stopped(2))
    ;   Count is Count0 + 1,
        Deadline is Deadline0 - Reserve / 1.0e6,
        nb_setarg(3, Clock, Count),
        nb_setarg(1, Clock, Deadline)
    ).

deadline(Limit, Deadline) :-
    get_time(Now),
    Deadline is Now + Limit / 1.0e6.

overdue(Clock) :-
    arg(1, Clock, Deadline),
    get_time(Now),
    Now >= Deadline.

%!  coverage_job(+Credit, +Conditions, +Rows, +Heads:list(pair), -Totals:list) is det.
%
%   Run coverage/6 for each `Measures-Bodies` in Heads.
coverage_job(Credit, Conditions, Rows, Heads, Totals) :-
    States is msb(Rows),
    each_head(States, coverage_head(Credit, Conditions, Rows), Heads, Totals).

%   A wide table is measured in halves. Most of its rules match few rows, and a
%   half in which a rule matches none costs nothing to weigh.
coverage_head(Credit, Conditions, Rows, Measures-Bodies, Totals) :-
    (   Rows >> 100_000 =:= 0
    ->  coverage(Credit, Conditions, Rows, Measures, Bodies, Totals)
    ;   Middle is msb(Rows) // 2,
        pairs_keys_values(Conditions, Names, Sets),
        maplist(halves(Middle), [Rows|Sets], [LowRows|LowSets], [HighRows|HighSets]),
        maplist(maplist(halves(Middle)), Measures, LowMeasures, HighMeasures),
        pairs_keys_values(Low, Names, LowSets),
        pairs_keys_values(High, Names, HighSets),
        coverage_head(Credit, Low, LowRows, LowMeasures-Bodies, LowTotals),
        coverage_head(Credit, High, HighRows, HighMeasures-Bodies, HighTotals),
        maplist(maplist(plus), LowTotals, HighTotals, Totals)
    ).

halves(Middle, Set, Low, High) :-
    Low is Set /\ ((1 << Middle) - 1),
    High is Set >> Middle.

%   Heads are independent, so on a table large enough to repay the copying
%   they run on threads. Wide bitsets fill a stack fast, and a reserve that
%   grows with their width keeps garbage collections rare.
:- if(current_prolog_flag(threads, true)).

each_head(States, Goal, Heads, Results) :-
    (   States < 5000
    ->  maplist(Goal, Heads, Results)
    ;   Cells is min(40 * States, 8_000_000),
        current_prolog_flag(cpu_count, Cores),
        Threads is min(Cores, 4),
        maplist(head_goal(Cells, Goal), Heads, Results, Goals),
        concurrent(Threads, Goals, [])
    ).

head_goal(Cells, Goal, Head, Result, (prepare_thread(Cells), call(Goal, Head, Result))).

%   A new thread of SWI-Prolog 9.2 starts with a limit of zero on the size of integers.
prepare_thread(Cells) :-
    set_prolog_flag(max_integer_size, infinite),
    set_prolog_stack(global, min_free(Cells)).

:- else.

each_head(_, Goal, Heads, Results) :-
    maplist(Goal, Heads, Results).

:- endif.
