:- module(lfit_rule_search,
          [ beam/3,                     % +Search, +Seeds, -Bodies
            best_body/2,                % +Search, -Body
            body_conditions/2,          % +Body, -Conditions
            body_attributes/2           % +Body, -Positions
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, foldl/6, maplist/3]).
:- use_module(library(lists),
              [append/2, append/3, last/2, member/2, nth1/3, reverse/2, selectchk/3, sum_list/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module(bitset, [bitset_intersection/3]).
:- use_module(planes, [total/3, within/3]).
:- set_prolog_flag(optimise, true).

:- multifile score/3, threshold/4, admits/2, may_exceed/5.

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
  - `penalties` may list, for each attribute, what a condition on it takes off
    a body's score.
  - `objective` is a term for which a module has added clauses to four hooks.

The hooks take that term first. score/3 gives the score of a body from its sums.
threshold/4 takes a body's length and score, and gives the score that one more
condition must exceed, or fails if the body may not grow. admits/2 accepts the
rows that a body matches. may_exceed/5 is the optimistic estimate of branch and
bound. It takes the sums inside and outside a split when it was last measured,
the body's sums now, and a threshold. It may fail, which saves measuring the
split again, if neither side could exceed that threshold.
*/

%!  beam(+Search:dict, +Seeds:integer, -Bodies:list(dict)) is det.
%
%   Bodies has the best bodies of each length, longest and best first. A body has
%   a `score`, and a `cover`: the rows it matches. The first step keeps up to
%   Seeds conditions, and at most two from one attribute. Otherwise the
%   neighbouring cuts of a single attribute could fill the beam.
beam(Search, Seeds, Bodies) :-
    empty_body(Search, Empty),
    maplist(best_seeds(Search.put(width, 2), Empty), Empty.cache, Pairs),
    append(Pairs, Offered),
    sort(score, @>=, Offered, Ranked),
    length(Ranked, Count),
    Kept is min(Count, Seeds),
    length(Beam, Kept),
    append(Beam, _, Ranked),
    grow(Search, none, Beam, Bodies).

best_seeds(Search, Empty, Attribute, Bodies) :-
    extend(Search, none, Empty.put(cache, [Attribute]), [], Found),
    maplist(put_dict(_{cache:Empty.cache}), Found, Bodies).

%!  best_body(+Search:dict, -Body:dict) is det.
%
%   Body is grown as far as it will go, and pruned. The best first condition may
%   be shared by several true rules and belong to none, so another attribute gets
%   a try too.
best_body(Search, Body) :-
    empty_body(Search, Empty),
    grow(Search, none, [Empty], [Grown|_]),
    prune(Search, Grown, First),
    (   last(Grown.tests, Test),
        test_attribute(Test, Seed),
        grow(Search, Seed, [Empty], [Regrown|_]),
        prune(Search, Regrown, Second),
        Second.score > First.score
    ->  Body = Second
    ;   Body = First
    ).

%!  body_conditions(+Body:dict, -Conditions:list) is det.
%
%   Conditions are those of Body, in the order in which they were added.
body_conditions(Body, Conditions) :-
    reverse(Body.tests, Tests),
    maplist(test_condition, Tests, Conditions).

%!  body_attributes(+Body:dict, -Positions:list(nonneg)) is det.
%
%   Positions is the ordered set of the attributes that Body tests, from 0.
body_attributes(Body, Positions) :-
    maplist(test_attribute, Body.tests, Tested),
    sort(Tested, Positions).

%   A body keeps its tests, the newest first, and a cache that has an attribute
%   for each of the search's. An attribute has the last measurement of each of its
%   splits: the sums on both sides, and their scores or `none` if it parts nothing.
%   A scan is what it takes to measure a split among one body's rows. These terms
%   are read for every split, so they are matched whole, which is quickest.
:- record
    test(attribute, condition, rows, penalty),
    attribute(index, kind, penalty, measurements),
    measurement(split, inside, outside, scores),
    scan(objective, measures, sums).

empty_body(Search, body{score:Start, tests:[], cover:Rows, cache:Cache}) :-
    _{start:Start, rows:Rows, attributes:Attributes} :< Search,
    narrowed(Search, Rows, Measures, Sums),
    (   get_dict(penalties, Search, Penalties)
    ->  true
    ;   findall(0, member(_, Attributes), Penalties)
    ),
    foldl(cached(scan(Search.objective, Measures, Sums)), Attributes, Penalties, Cache, 0, _).

cached(Scan, Attribute, Penalty, attribute(Index, Kind, Penalty, Measurements), Index, Next) :-
    Attribute =.. [Kind, Splits],
    maplist(measured(Scan), Splits, Measurements),
    Next is Index + 1.

narrowed(Search, Cover, Measures, Sums) :-
    maplist(within(Cover), Search.measures, Measures),
    maplist(total(Cover), Measures, Sums).

measured(scan(Objective, Measures, Sums), Split, measurement(Split, Inside, Outside, Scores)) :-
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
    (   threshold(Search.objective, Length, Body.score, Own),
        raised(Search, Beam0, Own, Threshold),
        penalty(Body.tests, Incurred),
        Unpenalized is Threshold + Incurred,
        may_exceed(Search.objective, Sums, Sums, Sums, Unpenalized)
    ->  body_attributes(Body, Used),
        Step = Search.put(_{body:Body, cache:Cache, used:Used, skipped:Skipped, incurred:Incurred,
                            scan:scan(Search.objective, Measures, Sums)}),
        foldl(try_attribute(Step), Body.cache, Cache, Threshold-Beam0, _-Beam)
    ;   Beam = Beam0
    ).

penalty(Tests, Penalty) :-
    maplist(test_penalty, Tests, Penalties),
    sum_list(Penalties, Penalty).

%   To enter a full beam, a body must also beat its last member.
raised(Search, Beam, Threshold0, Threshold) :-
    (   nth1(Search.width, Beam, Last)
    ->  Threshold is max(Threshold0, Last.score)
    ;   Threshold = Threshold0
    ).

%   The empty body's cache is up to date.
try_attribute(Step, Attribute, attribute(Index, Kind, Own, New), Best0, Best) :-
    Attribute = attribute(Index, Kind, Own, Old),
    Penalty is Step.incurred + Own,
    (   \+ may_test(Step, Index, Kind)
    ->  New = Old,
        Best = Best0
    ;   Step.used == []
    ->  New = Old,
        foldl(try_split(Step-Attribute, Penalty), Old, Best0, Best)
    ;   foldl(retry_split(Step.scan, Step-Attribute, Penalty), Old, New, Best0, Best)
    ).

%   Cuts of one attribute join into a range, so they count once.
may_test(Step, Index, Kind) :-
    _{skipped:Skipped, used:Used, max_body:MaxBody} :< Step,
    Index \== Skipped,
    (   memberchk(Index, Used)
    ->  Kind == ordered
    ;   length(Used, Count),
        Count < MaxBody
    ).

retry_split(Scan, Place, Penalty, Old, New, Best0, Best) :-
    Old = measurement(Split, Inside, Outside, _),
    Scan = scan(Objective, _, Sums),
    Best0 = Threshold-_,
    Unpenalized is Threshold + Penalty,
    (   may_exceed(Objective, Inside, Outside, Sums, Unpenalized)
    ->  measured(Scan, Split, New),
        try_split(Place, Penalty, New, Best0, Best)
    ;   New = Old,
        Best = Best0
    ).

try_split(Place, Penalty, measurement(split(Yes, No, Rows), _, _, Scores), Best0, Best) :-
    Best0 = Threshold-_,
    (   Scores = In-Out,
        max(In, Out) - Penalty > Threshold
    ->  YesScore is In - Penalty,
        NoScore is Out - Penalty,
        offer(YesScore, Place, Yes, Rows, Best0, Best1),
        offer(NoScore, Place, No, \Rows, Best1, Best)
    ;   Best = Best0
    ).

%   Of two bodies that match the same rows, the beam keeps the first, unless the
%   second is penalized less.
offer(Score, Step-Attribute, Condition, Side, Best0, Best) :-
    Best0 = Threshold0-Beam0,
    (   Score > Threshold0,
        Condition \== none,
        _{body:Parent, cache:Cache, width:Width, rows:All, objective:Objective} :< Step,
        Rows is All /\ Side,
        Cover is Parent.cover /\ Rows,
        admits(Objective, Cover),
        \+ ( member(Other, Beam0), _{cover:Cover, score:Kept} :< Other, Kept >= Score )
    ->  Attribute = attribute(Index, _, Penalty, _),
        Tests = [test(Index, Condition, Rows, Penalty)|Parent.tests],
        append(Beam0, [body{score:Score, tests:Tests, cover:Cover, cache:Cache}], Entered),
        sort(score, @>=, Entered, Ranked),
        (   length(Beam0, Width)
        ->  once(append(Beam, [_], Ranked))
        ;   Beam = Ranked
        ),
        raised(Step, Beam, Threshold0, Threshold),
        Best = Threshold-Beam
    ;   Best = Best0
    ).

%   Later conditions may have made an earlier one redundant.
prune(Search, Body0, Body) :-
    (   Body0.tests = [_|Earlier]
    ->  reverse(Earlier, Tests),
        foldl(drop_if_redundant(Search), Tests, Body0, Body)
    ;   Body = Body0
    ).

drop_if_redundant(Search, Test, Body0, Body) :-
    selectchk(Test, Body0.tests, Tests),
    maplist(test_rows, Tests, Sets),
    bitset_intersection(Sets, Search.rows, Cover),
    maplist(total(Cover), Search.measures, Sums),
    score(Search.objective, Sums, Unpenalized),
    penalty(Tests, Penalty),
    Score is Unpenalized - Penalty,
    length(Tests, Length),
    (   threshold(Search.objective, Length, Score, Threshold),
        Threshold >= Body0.score,
        admits(Search.objective, Cover)
    ->  Body = Body0.put(_{score:Score, tests:Tests, cover:Cover})
    ;   Body = Body0
    ).
