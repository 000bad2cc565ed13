:- module(rule_search,
          [ beam/3,                     % +Search, +Openings, -Bodies
            best_body/2,                % +Search, -Body
            body_conditions/2           % +Body, -Conditions
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, nth1/3, reverse/2, selectchk/3]).
:- use_module(bitset, [bitset_intersection/3]).
:- use_module(planes, [total/3, within/3]).
:- set_prolog_flag(optimise, true).

:- multifile score/3, bar/4, admits/2, promising/5.

/** <module> Grow the rule bodies that an objective scores highest

A search is a dict with these keys. Sets of rows are bitsets.

  - `rows` is the set to search in, and `start` the score of the empty body.
  - `attributes` lists `nominal(Splits)`, of which a body tests one, and
    `ordered(Splits)`, of which it may test several. In `split(Yes, No, Rows)`,
    Rows meet the condition Yes and the others meet No. A condition is any
    ground term, or `none` for a side that is not to be used. The earlier split
    wins a tie.
  - `max_body` is the most attributes in a body, and `width` that of the beam.
  - `measures` lists numbers of zero or more for each row, as in planes.pl. The
    _sums_ of a set of rows are a list of its totals, one for each measure.
  - `objective` is a term for which a module has added clauses to four hooks.

The hooks take that term first. score/3 gives the score of a body from its sums.
bar/4 takes a body's length and score, and gives the score that one more
condition must beat, or fails if the body may not grow. admits/2 accepts the
rows that a body matches. promising/5 takes the sums inside and outside a split
when it was last measured, the body's sums now, and a bar. It may fail, which
saves measuring the split again, if neither side could pass that bar.
*/

%!  beam(+Search:dict, +Openings:integer, -Bodies:list(dict)) is det.
%
%   Bodies has the best bodies of each length, longest and best first. A body has
%   a `score`, and a `cover`: the rows it matches. The first step keeps up to
%   Openings conditions, and at most two from one attribute. Otherwise the
%   neighbouring thresholds of a single attribute could fill the beam.
beam(Search, Openings, Bodies) :-
    empty_body(Search, Empty),
    maplist(openings(Search.put(width, 2), Empty), Empty.survey, Pairs),
    append(Pairs, Offered),
    sort(score, @>=, Offered, Ranked),
    length(Ranked, Count),
    Kept is min(Count, Openings),
    length(Beam, Kept),
    append(Beam, _, Ranked),
    grow(Search, none, Beam, Bodies).

openings(Search, Empty, Attribute, Bodies) :-
    extend(Search, none, Empty.put(survey, [Attribute]), [], Found),
    maplist(put_dict(_{survey:Empty.survey}), Found, Bodies).

%!  best_body(+Search:dict, -Body:dict) is det.
%
%   Body is grown as far as it will go, and rid of idle conditions. The best first
%   condition may be shared by several true rules and belong to none, so another
%   attribute gets a try too.
best_body(Search, Body) :-
    empty_body(Search, Empty),
    grow(Search, none, [Empty], [Grown|_]),
    trim(Search, Grown, First),
    (   last(Grown.tests, test(Opening, _, _)),
        grow(Search, Opening, [Empty], [Regrown|_]),
        trim(Search, Regrown, Second),
        Second.score > First.score
    ->  Body = Second
    ;   Body = First
    ).

%!  body_conditions(+Body:dict, -Conditions:list) is det.
%
%   Conditions are those of Body, in the order in which they were added.
body_conditions(Body, Conditions) :-
    reverse(Body.tests, Tests),
    findall(Condition, member(test(_, Condition, _), Tests), Conditions).

%   A body's tests are test(Attribute, Condition, Rows), the newest first. Its
%   survey has each split as seen(Split, Inside, Outside, Scores), with the last
%   sums and their two scores. A split that parts nothing has no scores.
empty_body(Search, body{score:Start, tests:[], cover:Rows, survey:Survey}) :-
    _{start:Start, rows:Rows, attributes:Attributes} :< Search,
    narrowed(Search, Rows, Measures, Sums),
    foldl(surveyed(scan(Search.objective, Measures, Sums)), Attributes, Survey, 0, _).

surveyed(Scan, Attribute, attribute(Index, Kind, Seen), Index, Next) :-
    Attribute =.. [Kind, Splits],
    maplist(measured(Scan), Splits, Seen),
    Next is Index + 1.

narrowed(Search, Cover, Measures, Sums) :-
    maplist(within(Cover), Search.measures, Measures),
    maplist(total(Cover), Measures, Sums).

%   This runs for every split, so it reads a plain term and no dict.
measured(scan(Objective, Measures, Sums), Split, seen(Split, Inside, Outside, Scores)) :-
    Split = split(_, _, Rows),
    parted(Measures, Sums, Rows, Inside, Outside),
    (   Inside \== Sums,
        Outside \== Sums
    ->  score(Objective, Inside, In),
        score(Objective, Outside, Out),
        Scores = In-Out
    ;   Scores = none
    ).

parted([], [], _, [], []).
parted([Planes|Measures], [Sum|Sums], Rows, [In|Inside], [Out|Outside]) :-
    total(Rows, Planes, In),
    Out is Sum - In,
    parted(Measures, Sums, Rows, Inside, Outside).

%   The attribute Skipped is passed over in the first step.
grow(Search, Skipped, Beam, Bodies) :-
    foldl(extend(Search, Skipped), Beam, [], Next),
    (   Next == []
    ->  Bodies = Beam
    ;   grow(Search, none, Next, Longer),
        append(Longer, Beam, Bodies)
    ).

%   Offer each extension of Body to the next beam.
extend(Search, Skipped, Body, Beam0, Beam) :-
    narrowed(Search, Body.cover, Measures, Sums),
    length(Body.tests, Length),
    (   bar(Search.objective, Length, Body.score, Own),
        raised(Search, Beam0, Own, Bar),
        promising(Search.objective, Sums, Sums, Sums, Bar)
    ->  maplist(arg(1), Body.tests, Tested),
        sort(Tested, Used),
        length(Used, Count),
        Room is Search.max_body - Count,
        Step = Search.put(_{body:Body, survey:Survey}),
        Scan = scan(Search.objective, Measures, Sums),
        foldl(try_attribute(Skipped, Used, Room, Scan, Step), Body.survey, Survey, Bar-Beam0, _-Beam)
    ;   Beam = Beam0
    ).

%   To enter a full beam, a body must also beat its last member.
raised(Search, Beam, Bar0, Bar) :-
    (   nth1(Search.width, Beam, Last)
    ->  Bar is max(Bar0, Last.score)
    ;   Bar = Bar0
    ).

%   Thresholds on one attribute join into a range, so they take no more room. The
%   empty body's survey is up to date.
try_attribute(Skipped, Used, Room, Scan, Step, Attribute0, attribute(Index, Kind, Seen),
              Best0, Best) :-
    Attribute0 = attribute(Index, Kind, Seen0),
    (   Index \== Skipped,
        (   memberchk(Index, Used)
        ->  Kind == ordered
        ;   Room > 0
        )
    ->  (   Used == []
        ->  Seen = Seen0,
            foldl(try_split(Step-Index), Seen, Best0, Best)
        ;   try_splits(Seen0, Seen, Scan, Step-Index, Best0, Best)
        )
    ;   Seen = Seen0,
        Best = Best0
    ).

try_splits([], [], _, _, Best, Best).
try_splits([Old|Olds], [New|News], Scan, Place, Best0, Best) :-
    Old = seen(Split, Inside, Outside, _),
    Scan = scan(Objective, _, Sums),
    Best0 = Bar-_,
    (   promising(Objective, Inside, Outside, Sums, Bar)
    ->  measured(Scan, Split, New),
        try_split(Place, New, Best0, Best1)
    ;   New = Old,
        Best1 = Best0
    ),
    try_splits(Olds, News, Scan, Place, Best1, Best).

try_split(Place, seen(split(Yes, No, Rows), _, _, Scores), Best0, Best) :-
    Best0 = Bar-_,
    (   Scores = In-Out,
        max(In, Out) > Bar
    ->  offer(In, Place, Yes, Rows, Best0, Best1),
        offer(Out, Place, No, \Rows, Best1, Best)
    ;   Best = Best0
    ).

%   Of two bodies that match the same rows, the beam keeps the first.
offer(Score, Step-Index, Condition, Side, Best0, Best) :-
    Best0 = Bar0-Beam0,
    (   Score > Bar0,
        Condition \== none,
        _{body:Parent, survey:Survey, width:Width, rows:All, objective:Objective} :< Step,
        Rows is All /\ Side,
        Cover is Parent.cover /\ Rows,
        admits(Objective, Cover),
        \+ ( member(Other, Beam0), get_dict(cover, Other, Cover) )
    ->  Tests = [test(Index, Condition, Rows)|Parent.tests],
        append(Beam0, [body{score:Score, tests:Tests, cover:Cover, survey:Survey}], Entered),
        sort(score, @>=, Entered, Ranked),
        (   length(Beam0, Width)
        ->  once(append(Beam, [_], Ranked))
        ;   Beam = Ranked
        ),
        raised(Step, Beam, Bar0, Bar),
        Best = Bar-Beam
    ;   Best = Best0
    ).

%   Later conditions may have made an earlier one idle.
trim(Search, Body0, Body) :-
    (   Body0.tests = [_|Earlier]
    ->  reverse(Earlier, Tests),
        foldl(drop_if_idle(Search), Tests, Body0, Body)
    ;   Body = Body0
    ).

drop_if_idle(Search, Test, Body0, Body) :-
    selectchk(Test, Body0.tests, Tests),
    maplist(arg(3), Tests, Sets),
    bitset_intersection(Sets, Search.rows, Cover),
    maplist(total(Cover), Search.measures, Sums),
    score(Search.objective, Sums, Score),
    length(Tests, Length),
    (   bar(Search.objective, Length, Score, Bar),
        Bar >= Body0.score,
        admits(Search.objective, Cover)
    ->  Body = Body0.put(_{score:Score, tests:Tests, cover:Cover})
    ;   Body = Body0
    ).
