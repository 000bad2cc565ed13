:- module(compact_search,
          [ best_rule/6                 % +Space, +Own, +Planes, +Scale, -Gain, -Found
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [last/2, member/2, reverse/2, selectchk/3]).
:- use_module(compact_margins, [total/3, within/3]).
:- set_prolog_flag(optimise, true).

/** <module> Grow the body that would help one outcome most

The rows that have the outcome pull _pro_, and the others pull _con_, each as
hard as the votes so far get it wrong. A body gains by the gap between the
square roots of the two among the rows that it matches. The floats come from
sums, products, quotients and square roots alone, which every IEEE machine
rounds alike.
*/

%!  best_rule(+Space, +Own:nonneg, +Planes, +Scale:float, -Gain:float, -Found) is det.
%
%   Found is `body(Conditions, Cover)`, or `none` if no body is worth a rule.
%   Space is `space(Attributes, Rows, Weights, Counts, Centred, MaxBody,
%   MinSupport)`, Own is the rows that have the outcome, and Planes times Scale
%   is each row's pull.
best_rule(Space, Own, Planes, Scale, Gain, Found) :-
    Space = space(_, Rows, Weights, _, Centred, _, _),
    Rival is Rows xor Own,
    maplist(total(Planes), [Own, Rival], [Pro, Con]),
    maplist(total(Weights), [Own, Rival], [OwnWeight, RivalWeight]),
    (   Centred == true
    ->  Tilt is sqrt(float(Pro + 1) / (Con + 1))
    ;   Tilt = 1.0
    ),
    % A fixed price keeps noise out. It falls when little is left to explain,
    % since a table that is nearly explained has little noise.
    Price is min(max((Pro + Con) * Scale / 40, 0.25), 2.0),
    Judge = judge(Centred, Pro, Con, Scale, Tilt),
    Search = search(Space, side(Own, Rival), OwnWeight-RivalWeight, Planes, Judge, Price),
    (   Centred == false,
        admits(Search, Rows)
    ->  gain(Judge, Pro, Con, Start)
    ;   Start = 0.0
    ),
    best_body(Search, Start, Gain-Body),
    (   Gain > 2 * Price
    ->  cover(Body, Rows, Cover),
        reverse(Body, InOrder),
        findall(Condition, member(test(_, Condition, _), InOrder), Conditions),
        Found = body(Conditions, Cover)
    ;   Found = none
    ).

%   A body is a list of test(Attribute, Condition, Rows), the newest first, and
%   Start is the gain of the empty one. The best first condition may be shared by
%   several true rules and belong to none, so another attribute gets a try too.
best_body(Search, Start, Best) :-
    (   Start > 0
    ->  Bar = Start
    ;   Bar = -1.0          % Any first condition will do: in XOR, none gains.
    ),
    Search = search(space(Attributes, _, _, _, _, _, _), _, _, _, _, _),
    scan(Search, [], Scan),
    maplist(surveyed(Scan), Attributes, Survey),
    grow(Search, Survey, none, Bar, Start-[], Grown),
    trim(Search, Grown, Gain-Body),
    (   Grown = _-Tests,
        last(Tests, test(Opening, _, _)),
        grow(Search, Survey, Opening, Bar, Start-[], Regrown),
        trim(Search, Regrown, Better-Other),
        Better > Gain
    ->  Best = Better-Other
    ;   Best = Gain-Body
    ).

%   A survey has each split as seen(Split, Pro, Con, OtherPro, OtherCon): the pulls
%   inside and outside it, among the rows that the body matched when last measured.
surveyed(Scan, attribute(Index, Kind, Splits), attribute(Index, Kind, Seen)) :-
    maplist(measured(Scan), Splits, Seen).

measured(Scan, Split, seen(Split, Pro, Con, OtherPro, OtherCon)) :-
    Scan = scan(_, _, Pros, Cons, AllPro, AllCon),
    Split = split(_, _, Set),
    total(Pros, Set, Pro),
    total(Cons, Set, Con),
    OtherPro is AllPro - Pro,
    OtherCon is AllCon - Con.

grow(Search, Survey0, Barred, Bar, Gain0-Body0, Grown) :-
    (   best_test(Search, Barred, Body0, Bar, Gain-Test, Survey0, Survey),
        Test \== none
    ->  bar(Search, Gain, Next),
        grow(Search, Survey, none, Next, Gain-[Test|Body0], Grown)
    ;   Grown = Gain0-Body0
    ).

%   One more condition must earn the reader's trouble.
bar(search(_, _, _, _, _, Price), Gain, Bar) :-
    Bar is Gain * 1.07 + Price.

%   Later conditions may have made an earlier one idle.
trim(Search, Gain-Body, Trimmed) :-
    (   Body = [_|Earlier]
    ->  reverse(Earlier, Tests),
        foldl(drop_if_idle(Search), Tests, Gain-Body, Trimmed)
    ;   Trimmed = Gain-Body
    ).

drop_if_idle(Search, Test, Gain-Body, Result) :-
    Search = search(space(_, Rows, _, _, _, _, _), side(Own, Rival), _, Planes, Judge, _),
    selectchk(Test, Body, Shorter),
    cover(Shorter, Rows, Cover),
    maplist(restricted(Cover), [Own, Rival], Sets),
    maplist(total(Planes), Sets, [Pro, Con]),
    gain(Judge, Pro, Con, Without),
    bar(Search, Without, Bar),
    (   Bar >= Gain,
        admits(Search, Cover)
    ->  Result = Without-Shorter
    ;   Result = Gain-Body
    ).

%   Fails if not even dropping every rival row would pass the bar.
best_test(Search, Barred, Body, Bar, Best, Survey0, Survey) :-
    Search = search(space(_, _, _, _, _, MaxBody, _), _, _, _, Judge, _),
    scan(Search, Body, Scan),
    Scan = scan(_, _, _, _, Pro, _),
    gain(Judge, Pro, 0, Most),
    Most > Bar,
    findall(Attribute, member(test(Attribute, _, _), Body), Tested),
    sort(Tested, Used),
    length(Used, Length),
    Room is MaxBody - Length,
    foldl(try_attribute(Scan, Barred, Used, Room), Survey0, Survey, Bar-none, Best).

scan(Search, Body, scan(Search, Cover, Pros, Cons, Pro, Con)) :-
    Search = search(space(_, Rows, _, _, _, _, _), side(Own, Rival), _, Planes, _, _),
    cover(Body, Rows, Cover),
    maplist(restricted(Cover), [Own, Rival], Sets),
    maplist(within(Planes), Sets, [Pros, Cons]),
    total(Pros, Cover, Pro),
    total(Cons, Cover, Con).

%   Thresholds on one attribute join into a range, so they take no more room.
try_attribute(Scan, Barred, Used, Room, attribute(Index, Kind, Seen0), attribute(Index, Kind, Seen),
              Best0, Best) :-
    (   Index \== Barred,
        (   memberchk(Index, Used)
        ->  Kind == ordered
        ;   Room > 0
        )
    ->  try_splits(Seen0, Seen, Scan, Index, Best0, Best)
    ;   Seen = Seen0,
        Best = Best0
    ).

try_splits([], [], _, _, Best, Best).
try_splits([Old|Olds], [New|News], Scan, Index, Best0, Best) :-
    (   promising(Old, Scan, Best0)
    ->  Old = seen(Split, _, _, _, _),
        measured(Scan, Split, New),
        try_split(New, Scan, Index, Best0, Best1)
    ;   New = Old,
        Best1 = Best0
    ),
    try_splits(Olds, News, Scan, Index, Best1, Best).

%   Pulls only shrink as a body grows. So at best a condition keeps as much pro,
%   and sheds as much con, as when it was last measured. Most fall short even then.
promising(seen(_, Pro, Con, OtherPro, OtherCon), Scan, Bar-_) :-
    Scan = scan(search(_, _, _, _, Judge, _), _, _, _, AllPro, AllCon),
    (   Kept is min(Pro, AllPro),
        Left is max(AllCon - OtherCon, 0)
    ;   Kept is min(OtherPro, AllPro),
        Left is max(AllCon - Con, 0)
    ),
    gain(Judge, Kept, Left, Most),
    Most > Bar.

try_split(seen(split(Yes, No, Set), Pro, Con, OtherPro, OtherCon), Scan, Index, Best0, Best) :-
    (   Pro + Con > 0,
        OtherPro + OtherCon > 0
    ->  offer(Scan, Index, Yes, inside, Set, Pro, Con, Best0, Best1),
        offer(Scan, Index, No, outside, Set, OtherPro, OtherCon, Best1, Best)
    ;   Best = Best0
    ).

offer(scan(Search, Cover, _, _, _, _), Index, Condition, Part, Set, Pro, Con, Best0, Best) :-
    Search = search(space(_, Rows, _, _, _, _, _), _, _, _, Judge, _),
    Best0 = Bar-_,
    gain(Judge, Pro, Con, Gain),
    (   Gain > Bar,
        Condition \== none,
        part(Part, Rows, Set, Meeting),
        Narrowed is Cover /\ Meeting,
        admits(Search, Narrowed)
    ->  Best = Gain-test(Index, Condition, Meeting)
    ;   Best = Best0
    ).

part(inside, _, Set, Set).
part(outside, Rows, Set, Rest) :-
    Rest is Rows xor Set.

%   With a default rule to adjust, the rows that a body leaves out gain too.
%   They count half, which favours the rule that names a telling few over the
%   one that names all the rest.
gain(judge(Centred, AllPro, AllCon, Scale, Tilt), Pro, Con, Gain) :-
    Inside is sqrt(Pro * Scale / Tilt + 0.5) - sqrt(Con * Scale * Tilt + 0.5),
    (   Inside =< 0
    ->  Gain = 0.0
    ;   Centred == true
    ->  Outside is sqrt((AllPro - Pro) * Scale / Tilt + 0.5)
                 - sqrt((AllCon - Con) * Scale * Tilt + 0.5),
        Gain is Inside * Inside + Outside * Outside / 2
    ;   Gain is Inside * Inside
    ).

%   A rule must ring true when read alone: its outcome is at least as common
%   among the rows that it matches as in the table.
admits(search(Space, side(Own, Rival), OwnWeight-RivalWeight, _, _, _), Cover) :-
    Space = space(_, _, Weights, Counts, _, _, MinSupport),
    maplist(restricted(Cover), [Own, Rival], [For, Against]),
    total(Weights, For, Pro),
    total(Weights, Against, Con),
    Pro * RivalWeight >= Con * OwnWeight,
    total(Counts, For, Support),
    Support >= MinSupport.

cover([], Cover, Cover).
cover([test(_, _, Set)|Tests], Cover0, Cover) :-
    restricted(Set, Cover0, Cover1),
    cover(Tests, Cover1, Cover).

restricted(Mask, Set0, Set) :-
    Set is Set0 /\ Mask.
