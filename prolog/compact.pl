:- module(compact,
          [ compact/3,                  % +Table, +Limits, -Rules
            compact/4                   % +Table, +Limits, :Report, -Rules
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, foldl/6, maplist/2, maplist/3]).
:- use_module(library(error), [domain_error/2, must_be/2]).
:- use_module(library(lists),
              [append/3, member/2, min_list/2, nth0/3, nth0/4, reverse/2, sum_list/2]).
:- use_module(compact_margins, [by_row/4, even_margins/3, pressure/3, total/3, tune/6]).
:- use_module(compact_search, [best_rule/6]).
:- set_prolog_flag(optimise, true).

:- meta_predicate compact(+, +, 1, -).

/** <module> A short, approximate program whose rules vote

This is gradient boosting with rules for learners. Each round grows the rule
that best mends what the earlier ones get wrong (compact_search.pl), and fits
its vote by logistic regression (compact_margins.pl). A rule need not be
correct, so noise and conflicting rows do no harm.

A round costs a few bitset operations for each condition and each step of
growth. With K outcomes, votes are fitted on K - 1 copies of the table.
*/

%!  compact(+Table, +Limits, -Rules:list) is det.
%!  compact(+Table, +Limits, :Report, -Rules:list) is det.
%
%   Table is `table(Attributes, Classes, Weights, Counts)`, over bitsets of rows.
%
%     - An attribute is `nominal(Splits)`, of which a body tests one, or
%       `ordered(Splits)`, of which it may test several. In `split(Yes, No,
%       Rows)`, Rows meet the condition Yes and the others meet No. A condition
%       is any ground term, and No may be `none`.
%     - Classes has the rows of each outcome.
%     - Weights and Counts are planes, highest digit first. Weights is how many
%       observations each row stands for, and Counts what it adds to a support.
%
%   Limits is `limits(MaxRules, MaxBody, MinSupport)`. A rule is `[Head, Vote,
%   Conditions]`, where Head is a position in Classes, from 0. Report is called
%   with the number of rows after each round.
compact(Table, Limits, Rules) :-
    compact(Table, Limits, silent, Rules).

silent(_).

compact(Table, Limits, Report, Rules) :-
    check(Table, Limits),
    task(Table, Limits, Task),
    Task = task(space(_, Rows, RowWeights, _, Centred, _, _), Sides, Copy, Room),
    maplist(Copy, [Rows|RowWeights], [Pairs|Weights]),
    even_margins(Pairs, Weights, Margins0),
    findall(0, member(_, Sides), Zeros),
    (   Centred == true
    ->  foldl(tune_default, Sides, Zeros, Rough, Margins0, Margins1),
        foldl(tune_default, Sides, Rough, Defaults, Margins1, Margins)
    ;   Defaults = Zeros,
        Margins = Margins0
    ),
    findall(Hope, first_hope(Sides, Weights, Hope), Hopes),
    Rounds is 2 * Room,     % A round may only correct a vote, and add no rule.
    rounds(Rounds, Task, Report, Hopes, fit([], Defaults, Margins), Fit0),
    retune(Task, Fit0, Fit1),
    retune(Task, Fit1, Fit),
    fit_rules(Fit, Rules).

check(table(Attributes, Classes, Weights, Counts), limits(MaxRules, MaxBody, MinSupport)) :-
    must_be(list(compound), Attributes),
    must_be(list(positive_integer), [MaxRules, MaxBody|Classes]),
    maplist(must_be(list(nonneg)), [[MinSupport], Weights, Counts]),
    (   Classes = [_,_|_]
    ->  true
    ;   domain_error(two_or_more_classes, Classes)
    ).

%   To make pairs, the table is laid out once for each rival of a row: in copy J,
%   a row of class C meets class C - J. A side holds a head's rows, the pairs that
%   its votes raise and those that they lower. If default rules for all outcomes
%   but one take little room, the program is _centred_: it has them from the start.
task(table(Attributes0, Classes, Weights, Counts), limits(MaxRules, MaxBody, MinSupport), Task) :-
    sum_list(Classes, Rows),
    Width is msb(Rows) + 1,
    Classes = [_|Others],
    length(Others, Rivals),
    Copy = copied(Others, Width),
    foldl(numbered, Attributes0, Attributes, 0, _),
    findall(Side, side(Classes, Copy, Width, Side), Sides),
    (   Rivals =< max(MaxRules // 4, 1)
    ->  Centred = true,
        Room is MaxRules - Rivals
    ;   Centred = false,
        Room = MaxRules
    ),
    Space = space(Attributes, Rows, Weights, Counts, Centred, MaxBody, MinSupport),
    Task = task(Space, Sides, Copy, Room).

side(Classes, Copy, Width, side(Rows, Own, Rival)) :-
    append(Before, [Rows|After], Classes),
    call(Copy, Rows, Own),
    append(After, Before, Blocks),
    reverse(Blocks, HighFirst),
    foldl(stacked(Width), HighFirst, 0, Rival).

copied(Rivals, Width, Rows, Pairs) :-
    findall(Rows, member(_, Rivals), Blocks),
    foldl(stacked(Width), Blocks, 0, Pairs).

stacked(Width, Block, Stack0, Stack) :-
    Stack is (Stack0 << Width) \/ Block.

numbered(Attribute, attribute(Index, Kind, Splits), Index, Next) :-
    Attribute =.. [Kind, Splits],
    must_be(oneof([nominal, ordered]), Kind),
    Next is Index + 1.

tune_default(side(_, Own, Rival), Vote0, Vote, Margins0, Margins) :-
    tune(Own, Rival, free, Step, Margins0, Margins),
    Vote is Vote0 + Step.

%   In hope(Gain, Head, Found), Gain is what Head's last search gave. Found is
%   `stale` unless that was in this round.
first_hope(Sides, Weights, hope(Gain, Head, stale)) :-
    nth0(Head, Sides, side(_, Own, _)),
    total(Weights, Own, Weight),
    Gain is 2.0 * Weight.

rounds(Left, Task, Report, Hopes0, Fit0, Fit) :-
    Task = task(_, _, copied(_, Width), Room),
    Fit0 = fit(Rules0, _, Margins),
    length(Rules0, Count0),
    (   Left > 0,
        Count0 < Room
    ->  pressure(Margins, Planes, Scale),
        add_rule(Hopes0, Task, Planes-Scale, [], Hopes, Fit0, Fit1),
        (   Hopes == []
        ->  Fit = Fit1
        ;   sometimes_retune(Task, Fit1, Fit2),
            call(Report, Width),
            Fewer is Left - 1,
            rounds(Fewer, Task, Report, Hopes, Fit2, Fit)
        )
    ;   Fit = Fit0
    ).

%   Gains mostly shrink from round to round, so a head is searched again only
%   while its last gain is the best. Hopes is empty if no head has a rule left.
add_rule([], _, _, _, [], Fit, Fit).
add_rule([Hope|Hopes0], Task, Pressure, Spent0, Hopes, Fit0, Fit) :-
    sort(2, @=<, [Hope|Hopes0], ByHead),
    sort(1, @>=, ByHead, [First|Waiting]),
    searched(First, Task, Pressure, hope(Gain, Head, Found)),
    (   Found \== none,
        Waiting = [hope(Next, _, _)|_],
        Gain < Next
    ->  add_rule([hope(Gain, Head, Found)|Waiting], Task, Pressure, Spent0, Hopes, Fit0, Fit)
    ;   Spent = [hope(Gain, Head, Found)|Spent0],
        adopt(Found, Head, Task, Fit0, Fit1, Change),
        (   Change =:= 0
        ->  add_rule(Waiting, Task, Pressure, Spent, Hopes, Fit1, Fit)
        ;   append(Spent, Waiting, All),
            maplist(stale, All, Hopes),
            Fit = Fit1
        )
    ).

searched(hope(Gain0, Head, Found0), Task, Planes-Scale, Hope) :-
    (   Found0 == stale
    ->  Task = task(Space, Sides, copied(_, Width), _),
        nth0(Head, Sides, side(Rows, Own, Rival)),
        Pairs is Own \/ Rival,
        by_row(Planes, Pairs, Width, RowPlanes),
        best_rule(Space, Rows, RowPlanes, Scale, Gain, Found),
        Hope = hope(Gain, Head, Found)
    ;   Hope = hope(Gain0, Head, Found0)
    ).

stale(hope(Gain, Head, _), hope(Gain, Head, stale)).

%   A rule that is in the program already has its vote corrected.
adopt(none, _, _, Fit, Fit, 0).
adopt(body(Body, Rows), Head, Task, fit(Rules0, Defaults0, Margins0), Fit, Change) :-
    Task = task(_, _, Copy, _),
    call(Copy, Rows, Cover),
    (   Old = rule(Head, _, Cover, _),
        append(Before, [Old|After], Rules0)
    ->  true
    ;   Old = rule(Head, Body, Cover, 0),
        Before = Rules0,
        After = []
    ),
    tune_rule(Task, Old, New, Defaults0-Margins0, Defaults-Margins),
    append(Before, [New|After], Rules1),
    exclude(mute, Rules1, Rules),
    Fit = fit(Rules, Defaults, Margins),
    arg(4, Old, Vote0),
    arg(4, New, Vote),
    Change is Vote - Vote0.

sometimes_retune(Task, Fit0, Fit) :-
    Fit0 = fit(Rules, _, _),
    length(Rules, Count),
    (   Count mod 2 =:= 0
    ->  retune(Task, Fit0, Fit)
    ;   Fit = Fit0
    ).

retune(Task, fit(Rules0, Defaults0, Margins0), fit(Rules, Defaults, Margins)) :-
    foldl(tune_rule(Task), Rules0, Rules1, Defaults0-Margins0, Defaults-Margins),
    exclude(mute, Rules1, Rules).

mute(rule(_, _, _, 0)).

%   The second step moves votes from the default to the rule, which changes
%   only the rows that the rule leaves out. Tuning the two votes in turn would
%   creep when the rule matches most rows.
tune_rule(task(Space, Sides, _, _), rule(Head, Body, Cover, Vote0), rule(Head, Body, Cover, Vote),
          Defaults0-Margins0, Defaults-Margins) :-
    nth0(Head, Sides, side(_, Own, Rival)),
    Up is Own /\ Cover,
    Down is Rival /\ Cover,
    tune(Up, Down, Vote0, Inside, Margins0, Margins1),
    Vote1 is Vote0 + Inside,
    (   Space = space(_, _, _, _, true, _, _)
    ->  OtherUp is Rival xor Down,
        OtherDown is Own xor Up,
        tune(OtherUp, OtherDown, Vote1, Outside, Margins1, Margins),
        Vote is Vote1 + Outside,
        nth0(Head, Defaults0, Default0, Others),
        Default is Default0 - Outside,
        nth0(Head, Defaults, Default, Others)
    ;   Vote = Vote1,
        Defaults-Margins = Defaults0-Margins1
    ).

%   Only the differences between defaults matter, so the least needs no rule.
fit_rules(fit(Found, Defaults, _), Rules) :-
    min_list(Defaults, Least),
    findall([Head, Vote, []],
            ( nth0(Head, Defaults, Default),
              Vote is Default - Least,
              Vote > 0
            ),
            Rules, Others),
    findall([Head, Vote, Body], member(rule(Head, Body, _, Vote), Found), Others).
