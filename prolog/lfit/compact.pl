:- module(lfit_compact,
          [ compact/3,                  % +Table, +Limits, -Rules
            compact/4,                  % +Table, +Limits, :Report, -Rules
            compact/5                   % +Table, +Limits, +Options, :Report, -Rules
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/5, foldl/6, maplist/2, maplist/3]).
:- use_module(library(error), [domain_error/2, must_be/2]).
:- use_module(library(lists),
              [append/3, member/2, min_list/2, nth0/3, nth0/4, reverse/2, sum_list/2]).
:- use_module(library(option), [option/3]).
:- use_module(library(ordsets), [ord_union/2]).
:- use_module(compact_margins,
              [ by_row/4, line_search/6, loss/2, move/5, optimism/3, weighted_gradients/3,
                zero_margins/4
              ]).
:- use_module(compact_objective, [best_rule/5]).
:- use_module(planes, [total/3]).
:- use_module(rule_search, [body_attributes/2, body_conditions/2]).
:- set_prolog_flag(optimise, true).

:- meta_predicate
    compact(+, +, 1, -),
    compact(+, +, +, 1, -).

/** <module> A short, approximate program whose rules vote

This is gradient boosting with rules for learners. Each round grows the rule
that most lowers the loss left by the earlier ones (compact_objective.pl), and fits
its vote by logistic regression (compact_margins.pl). A rule need not be
correct, so noise and conflicting rows do no harm.

A round costs a few bitset operations for each condition and each step of
growth. With K outcomes, votes are fitted on K - 1 copies of the table.
*/

%!  compact(+Table, +Limits, -Rules:list) is det.
%!  compact(+Table, +Limits, :Report, -Rules:list) is det.
%!  compact(+Table, +Limits, +Options:list, :Report, -Rules:list) is det.
%
%   Table is `table(Attributes, Classes, Weights, Counts)`, over bitsets of rows.
%   Attributes are as in rule_search.pl, and Classes has the rows of each outcome.
%   Weights and Counts are planes (planes.pl): how many observations each row
%   stands for, and what it adds to a rule's support.
%
%   Limits is `limits(MaxRules, MaxBody, MinSupport)`. A rule is `[Head, Vote,
%   Conditions]`, where Head is a position in Classes, from 0. Report is called
%   with the number of rows after each round. The options are these.
%
%     - `barred(Head, Conditions)`: no rule for Head may use these conditions.
%     - `unit(Weight)`: what one observation weighs, by default 1.
%     - `temper(false)`: leave the votes as they were fitted. See tempered/3.
compact(Table, Limits, Rules) :-
    compact(Table, Limits, silent, Rules).

silent(_).

compact(Table, Limits, Report, Rules) :-
    compact(Table, Limits, [], Report, Rules).

compact(Table, Limits, Options, Report, Rules) :-
    task(Table, Limits, Options, Task),
    Unit = Task.unit,
    maplist(copied(Task.copies), [Task.rows|Task.weights], [Pairs|Weights]),
    zero_margins(Pairs, Weights, Unit, Margins),
    findall(0, member(_, Task.sides), Zeros),
    Empty = fit{rules:[], defaults:Zeros, margins:Margins},
    fit_defaults(Task, Empty, Rough),
    fit_defaults(Task, Rough, Fit0),
    maplist(initial_gain(Weights, Unit), Task.sides, Cache),
    Rounds is 2 * Task.room,    % A round may only correct a vote, and add no rule.
    rounds(Rounds, Task, Report, Cache, Fit0, Fit1),
    refit(Task, Fit1, Fit2),
    refit(Task, Fit2, Fit3),
    (   option(temper(true), Options, true)
    ->  tempered(Task, Fit3, Fit)
    ;   Fit = Fit3
    ),
    fit_rules(Fit, Rules).

%   To make pairs, the table is laid out once for each rival of a row: in copy J,
%   a row of class C meets class C - J. If default rules for all outcomes but one
%   take little room, the program has them from the start, as its _intercept_.
task(table(Attributes, Classes, Weights, Counts), limits(MaxRules, MaxBody, MinSupport), Options,
     Task) :-
    must_be(list(compound), Attributes),
    must_be(list(positive_integer), [MaxRules, MaxBody|Classes]),
    maplist(must_be(list(nonneg)), [[MinSupport], Weights, Counts]),
    (   Classes = [_,_|_]
    ->  true
    ;   domain_error(two_or_more_classes, Classes)
    ),
    sum_list(Classes, Rows),
    Size is msb(Rows) + 1,
    length(Classes, Outcomes),
    Rivals is Outcomes - 1,
    findall(1, between(1, Rivals, _), Ones),
    foldl(stacked(Size), Ones, 0, Copies),
    findall(Side, side(Classes, Copies, Size, Side), Sides),
    (   Rivals =< max(MaxRules // 4, 1)
    ->  Intercept = true,
        Room is MaxRules - Rivals
    ;   Intercept = false,
        Room = MaxRules
    ),
    option(unit(Unit), Options, 1),
    Task = task{attributes:Attributes, rows:Rows, weights:Weights, counts:Counts,
                max_body:MaxBody, min_support:MinSupport, room:Room, intercept:Intercept,
                size:Size, copies:Copies, sides:Sides, unit:Unit, options:Options}.

%   A side holds a head's rows, and the pairs that its votes raise and lower.
side(Classes, Copies, Size, side{head:Head, rows:Rows, up:Up, down:Down}) :-
    append(Before, [Rows|After], Classes),
    length(Before, Head),
    copied(Copies, Rows, Up),
    append(After, Before, Blocks),
    reverse(Blocks, HighFirst),
    foldl(stacked(Size), HighFirst, 0, Down).

copied(Copies, Rows, Pairs) :-
    Pairs is Rows * Copies.

stacked(Size, Block, Stack0, Stack) :-
    Stack is (Stack0 << Size) \/ Block.

%   The cache has the gain of each head's last search, and what that found. That is
%   `stale` unless the search was in this round.
initial_gain(Weights, Unit, Side, cached_gain{head:Side.head, gain:Gain, found:stale}) :-
    total(Side.up, Weights, Weight),
    Gain is 2.0 * Weight / Unit.

rounds(Left, Task, Report, Cache0, Fit0, Fit) :-
    (   Left > 0,
        length(Fit0.rules, Count0),
        Count0 < Task.room
    ->  weighted_gradients(Fit0.margins, Planes, Scale),
        maplist(get_dict(attributes), Fit0.rules, Sets),
        ord_union(Sets, Tested),
        add_rule(Cache0, Task.put(tested, Tested), Planes-Scale, [], Cache, Fit0, Fit1),
        (   Cache == []
        ->  Fit = Fit1
        ;   length(Fit1.rules, Count),
            (   Count mod 2 =:= 0
            ->  refit(Task, Fit1, Fit2)
            ;   Fit2 = Fit1
            ),
            call(Report, Task.size),
            Fewer is Left - 1,
            rounds(Fewer, Task, Report, Cache, Fit2, Fit)
        )
    ;   Fit = Fit0
    ).

%   Gains mostly shrink from round to round, so a head is searched again only
%   while its last gain is the best. Cache is empty if no head has a rule left.
add_rule([], _, _, _, [], Fit, Fit).
add_rule([Any|Cache0], Task, Gradients, Exhausted, Cache, Fit0, Fit) :-
    sort(head, @=<, [Any|Cache0], ByHead),
    sort(gain, @>=, ByHead, [First|Waiting]),
    searched(First, Task, Gradients, Entry),
    (   Entry.found \== none,
        Waiting = [Next|_],
        Entry.gain < Next.gain
    ->  add_rule([Entry|Waiting], Task, Gradients, Exhausted, Cache, Fit0, Fit)
    ;   adopt(Entry.found, Entry.head, Task, Fit0, Fit1, Change),
        (   Change =:= 0
        ->  add_rule(Waiting, Task, Gradients, [Entry|Exhausted], Cache, Fit1, Fit)
        ;   append([Entry|Exhausted], Waiting, All),
            maplist(put_dict(_{found:stale}), All, Cache),
            Fit = Fit1
        )
    ).

searched(Entry0, Task, Planes-Scale, Entry) :-
    (   Entry0.found == stale
    ->  nth0(Entry0.head, Task.sides, Side),
        Pairs is Side.up \/ Side.down,
        by_row(Planes, Pairs, Task.size, RowGradients),
        allowed(Task, Side.head, Attributes),
        best_rule(Task.put(attributes, Attributes), Side.rows, RowGradients, Scale, Body),
        (   Body.score > 0
        ->  Found = body(Body)
        ;   Found = none
        ),
        Entry = Entry0.put(_{gain:Body.score, found:Found})
    ;   Entry = Entry0
    ).

allowed(Task, Head, Attributes) :-
    (   memberchk(barred(Head, Barred), Task.options)
    ->  maplist(attribute_without(Barred), Task.attributes, Attributes)
    ;   Attributes = Task.attributes
    ).

attribute_without(Barred, Attribute0, Attribute) :-
    Attribute0 =.. [Kind, Splits0],
    maplist(split_without(Barred), Splits0, Splits),
    Attribute =.. [Kind, Splits].

split_without(Barred, split(Yes0, No0, Rows), split(Yes, No, Rows)) :-
    maplist(condition_without(Barred), [Yes0, No0], [Yes, No]).

condition_without(Barred, Condition0, Condition) :-
    (   memberchk(Condition0, Barred)
    ->  Condition = none
    ;   Condition = Condition0
    ).

%   A rule that is in the program already has its vote corrected.
adopt(none, _, _, Fit, Fit, 0).
adopt(body(Body), Head, Task, Fit0, Fit, Change) :-
    copied(Task.copies, Body.cover, Cover),
    (   Old = rule{head:Head, body:_, attributes:_, cover:Cover, vote:_},
        append(Before, [Old|After], Fit0.rules)
    ->  true
    ;   body_conditions(Body, Conditions),
        body_attributes(Body, Attributes),
        Old = rule{head:Head, body:Conditions, attributes:Attributes, cover:Cover, vote:0},
        Before-After = Fit0.rules-[]
    ),
    fit_vote(Task, Old, New, Fit0, Fit1),
    append(Before, [New|After], Rules),
    with_rules(Rules, Fit1, Fit),
    Change is New.vote - Old.vote.

refit(Task, Fit0, Fit) :-
    foldl(fit_vote(Task), Fit0.rules, Rules, Fit0, Fit1),
    with_rules(Rules, Fit1, Fit).

with_rules(Rules, Fit, Fit.put(rules, Voting)) :-
    exclude(:<(_{vote:0}), Rules, Voting).

%   The second step moves votes from the default to the rule, which changes
%   only the rows that the rule leaves out. Fitting the two votes in turn would
%   creep when the rule matches most rows.
fit_vote(Task, Rule, Rule.put(vote, Vote), Fit0, Fit) :-
    nth0(Rule.head, Task.sides, Side),
    Up is Side.up /\ Rule.cover,
    Down is Side.down /\ Rule.cover,
    line_search(Up, Down, Rule.vote, Inside, Fit0.margins, Margins1),
    Vote1 is Rule.vote + Inside,
    (   Task.intercept == true
    ->  OtherUp is Side.down xor Down,
        OtherDown is Side.up xor Up,
        line_search(OtherUp, OtherDown, Vote1, Outside, Margins1, Margins)
    ;   Outside-Margins = 0-Margins1
    ),
    Vote is Vote1 + Outside,
    add_to_default(Rule.head, -Outside, Margins, Fit0, Fit).

fit_defaults(Task, Fit0, Fit) :-
    (   Task.intercept == true
    ->  foldl(fit_default, Task.sides, Fit0, Fit)
    ;   Fit = Fit0
    ).

fit_default(Side, Fit0, Fit) :-
    line_search(Side.up, Side.down, free, Step, Fit0.margins, Margins),
    add_to_default(Side.head, Step, Margins, Fit0, Fit).

add_to_default(Head, Step, Margins, Fit, Fit.put(_{defaults:Defaults, margins:Margins})) :-
    nth0(Head, Fit.defaults, Default0, Others),
    Default is Default0 + Step,
    nth0(Head, Defaults, Default, Others).

%   The rows that chose a rule flatter it, so fitted votes are too sure. They are all
%   scaled by the share, from a half to the whole, that should do best on fresh rows.
%   That loss is the training loss plus the optimism, which falls with the votes.
tempered(Task, Fit0, Fit) :-
    foldl(add_stake, Fit0.rules, 0-0, Conditions-Stake),
    optimism(Fit0.margins, Conditions, Hidden),
    length(Task.sides, Outcomes),
    Optimism is Hidden * Outcomes // 2,     % The pairs count a row about so many times.
    loss(Fit0.margins, Loss),
    Fresh is Loss + Optimism,
    tempered(15, Task, fitted(Fit0.rules, Stake, Optimism), Fit0, Fresh-Fit0, Fit).

tempered(Sixteenths, Task, Fitted, Fit0, Least-Best, Fit) :-
    Fitted = fitted(Rules0, Full, Optimism),
    (   Sixteenths >= 8,
        foldl(scaled(Task, Sixteenths), Rules0, Fit0.rules, Rules, Fit0.margins, Margins),
        fit_defaults(Task, Fit0.put(_{rules:Rules, margins:Margins}), Fit1),
        loss(Fit1.margins, Loss),
        Loss < Least
    ->  foldl(add_stake, Rules, 0-0, _-Stake),
        Fresh is Loss + Optimism * Stake // max(Full, 1),
        (   Fresh < Least
        ->  Better = Fresh-Fit1
        ;   Better = Least-Best
        ),
        Fewer is Sixteenths - 1,
        tempered(Fewer, Task, Fitted, Fit1, Better, Fit)
    ;   Fit = Best
    ).

%   The stake is the votes of all the conditions.
add_stake(Rule, Conditions0-Stake0, Conditions-Stake) :-
    length(Rule.body, Length),
    Conditions is Conditions0 + Length,
    Stake is Stake0 + Length * Rule.vote.

scaled(Task, Sixteenths, Fitted, Rule, Rule.put(vote, Vote), Margins0, Margins) :-
    Vote is (Fitted.vote * Sixteenths + 8) // 16,
    Step is Vote - Rule.vote,
    nth0(Rule.head, Task.sides, Side),
    Up is Side.up /\ Rule.cover,
    Down is Side.down /\ Rule.cover,
    move(Up, Down, Step, Margins0, Margins).

%   Only the differences between defaults matter, so the least needs no rule.
fit_rules(Fit, Rules) :-
    _{rules:Found, defaults:Defaults} :< Fit,
    min_list(Defaults, Least),
    findall([Head, Vote, []],
            ( nth0(Head, Defaults, Default),
              Vote is Default - Least,
              Vote > 0
            ),
            Rules, Others),
    maplist(listed, Found, Others).

listed(Rule, [Rule.head, Rule.vote, Rule.body]).
