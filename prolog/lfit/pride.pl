:- module(lfit_pride,
          [ pride/4,                    % +Attributes, +Positives, +Negatives, -Bodies
            pride/5                     % +Attributes, +Positives, +Negatives, :Report, -Bodies
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2, domain_error/2]).
:- use_module(bitset, [bitset_intersection/3, bitset_positions/2]).
:- set_prolog_flag(optimise, true).

:- meta_predicate pride(+, +, +, 1, -).

/** <module> PRIDE: enough minimal rules to explain every positive state

Learns the rule bodies for one head. No body matches a negative state
(correct), each positive state is matched (complete), and no condition can be
dropped without matching a negative (minimal). Nor can any body be dropped.

Sets of states are bitsets. An attribute is a list of `Condition-States` pairs,
one for each of its values, where Condition is any term.

Textbook PRIDE takes an uncovered positive, the seed, and adds its conditions
in column order until no negative matches. This version differs in three ways.

  - It adds the seed's condition that keeps the most uncovered positives per
    negative. The order of Attributes only breaks ties.
  - A partial body serves all the uncovered positives that it matches before
    it is given up, so that rules share the work of growing.
  - A last pass drops the bodies that later ones have made needless.

The cost is polynomial: at most one rule per positive state, and for each a
number of bitset operations that is quadratic in the number of attributes.
*/

%!  pride(+Attributes:list, +Positives:nonneg, +Negatives:nonneg, -Bodies:list) is det.
%!  pride(+Attributes:list, +Positives:nonneg, +Negatives:nonneg, :Report, -Bodies:list) is det.
%
%   Bodies is a list of lists of conditions. Report is called after each rule
%   with the number of positives that it newly covers. If it fails, learning
%   stops, and Bodies holds the rules so far.
%
%   @error domain_error(separable_state, N) if positive state N has the same
%   values as a negative one.
pride(Attributes, Positives, Negatives, Bodies) :-
    pride(Attributes, Positives, Negatives, silent, Bodies).

silent(_).

pride(Attributes0, Positives0, Negatives0, Report, Bodies) :-
    must_be(list(list(pair)), Attributes0),
    must_be(nonneg, Positives0),
    must_be(nonneg, Negatives0),
    window(Positives0, PosWindow, Positives),
    window(Negatives0, NegWindow, Negatives),
    maplist(attribute(PosWindow, NegWindow), Attributes0, Attributes),
    Task = task(PosWindow, Report),
    cover(Positives, Negatives, [], none-Attributes, Task, Positives, _, [], Found),
    needed(Found, Positives, 0, [], Bodies).

%   Positives and negatives are numbered apart, each from its own first state.
%   When the caller has put each kind together, every bitset becomes narrower.
window(States, window(Shift, Narrow), Narrow) :-
    (   States =:= 0
    ->  Shift = 0
    ;   Shift is lsb(States)
    ),
    Narrow is States >> Shift.

%   An attribute is `Own-Tests`, where Own is the test that the seed passes.
attribute(PosWindow, NegWindow, Values, none-Tests) :-
    maplist(split(PosWindow, NegWindow), Values, Tests).

split(window(PosShift, Positives), window(NegShift, Negatives),
      Condition-States, test(Condition, Pos, Neg)) :-
    Pos is (States >> PosShift) /\ Positives,
    Neg is (States >> NegShift) /\ Negatives.

%   cover(+Pos, +Neg, +Body, +Seeded, +Task, +Open0, -Open, +Found0, -Found)
%
%   Cover all of Pos with refinements of Body, which matches the uncovered
%   positives Pos and the negatives Neg. Open is every uncovered positive.
%   Seeded is the latest seed, paired with the attributes that Body leaves.
cover(Pos, Neg, Body, Seeded0, Task, Open0, Open, Found0, Found) :-
    (   Pos =:= 0
    ->  Open = Open0,
        Found = Found0
    ;   Neg =:= 0
    ->  record(Body, Task, Open0, Open, Rule),
        Found = [Rule|Found0]
    ;   Seed is msb(Pos),
        (   Seeded0 = Seed-Attributes
        ->  true
        ;   Seeded0 = _-Attributes0,
            Alone is 1 << Seed,
            reseeded(Attributes0, Alone, Attributes)
        ),
        next_test(Attributes, Seed, Pos, Neg, Task, Test, Others),
        Test = test(_, TestPos, TestNeg),
        SubPos is Pos /\ TestPos,
        SubNeg is Neg /\ TestNeg,
        cover(SubPos, SubNeg, [Test|Body], Seed-Others, Task, Open0, Open1, Found0, Found1),
        Left is Pos /\ Open1,
        cover(Left, Neg, Body, Seed-Attributes, Task, Open1, Open, Found1, Found)
    ).

next_test(Attributes, Seed, Pos, Neg, Task, Test, Others) :-
    Most is popcount(Pos),
    Size is popcount(Neg),
    best_test(Attributes, 0, Pos, Most, Neg, Size, 0, none, Best),
    (   Best = Index-Test
    ->  without(Index, Attributes, Others)
    ;   Task = task(window(Shift, _), _),
        State is Seed + Shift,
        domain_error(separable_state, State)
    ).

%   Only a test that excludes a negative is a candidate, so growing must end. Its
%   positives are counted only if it could win with all of them.
best_test([], _, _, _, _, _, _, Best, Best).
best_test([Test-_|Attributes], Index, Pos, Most, Neg, Size, Score0, Best0, Best) :-
    Next is Index + 1,
    (   Test = test(_, TestPos, TestNeg),
        Kept is popcount(Neg /\ TestNeg),
        Kept < Size,
        Most / (Kept + 1.0) > Score0,
        Score is popcount(Pos /\ TestPos) / (Kept + 1.0),
        Score > Score0
    ->  best_test(Attributes, Next, Pos, Most, Neg, Size, Score, Index-Test, Best)
    ;   best_test(Attributes, Next, Pos, Most, Neg, Size, Score0, Best0, Best)
    ).

%   Here Seed is the set of that one state. Seeds that follow each other are alike,
%   so the last seed's test is tried first.
reseeded([], _, []).
reseeded([Own0-Tests|Attributes0], Seed, [Own-Tests|Attributes]) :-
    seed_test([Own0|Tests], Seed, Own),
    reseeded(Attributes0, Seed, Attributes).

seed_test([], _, none).
seed_test([Test0|Tests], Seed, Test) :-
    (   Test0 = test(_, Pos, _),
        Pos /\ Seed =\= 0
    ->  Test = Test0
    ;   seed_test(Tests, Seed, Test)
    ).

%   nth0/4 would check its arguments on every call.
without(Index, [Item|Items], Rest) :-
    (   Index =:= 0
    ->  Rest = Items
    ;   Rest = [Item|More],
        Next is Index - 1,
        without(Next, Items, More)
    ).

%   A rule remembers the positives that it was the first to cover. As lists they
%   take one cell per state in all; as bitsets they would take that per rule.
%   findall/3 frees the wide integers of a step at once, which halves the time
%   spent collecting garbage.
record(Body0, task(_, Report), Open0, Open, rule(Body, First)) :-
    (   Body0 = [Last|Earlier]
    ->  Last = test(_, _, Neg),         % The last test is needed: it excluded a negative.
        findall(Verdicts, minimal(Earlier, Neg, Verdicts), [Verdicts]),
        kept(Verdicts, Earlier, Kept),
        Body = [Last|Kept]
    ;   Body = []
    ),
    positive_sets(Body, Sets),
    bitset_intersection(Sets, Open0, Fresh),
    findall(States, bitset_positions(Fresh, States), [First]),
    length(First, Count),
    (   call(Report, Count)
    ->  Open is Open0 xor Fresh
    ;   Open = 0
    ).

%   Neg holds the negatives that pass the tests kept so far.
minimal([], _, []).
minimal([test(_, _, TestNeg)|Tests], Neg, [Verdict|Verdicts]) :-
    (   excluded(Tests, Neg)
    ->  Verdict = drop,
        Left = Neg
    ;   Verdict = keep,
        Left is Neg /\ TestNeg
    ),
    minimal(Tests, Left, Verdicts).

kept([], [], []).
kept([Verdict|Verdicts], [Test|Tests], Kept) :-
    (   Verdict == keep
    ->  Kept = [Test|More]
    ;   Kept = More
    ),
    kept(Verdicts, Tests, More).

excluded([], Neg) :-
    Neg =:= 0.
excluded([test(_, _, A)|Tests], Neg) :-
    (   Tests == []
    ->  Neg /\ A =:= 0
    ;   Tests = [test(_, _, B)]
    ->  Neg /\ A /\ B =:= 0
    ;   Tests = [test(_, _, B), test(_, _, C)|More],
        Left is Neg /\ A /\ B /\ C,
        excluded(More, Left)
    ).

%   Going from the last rule to the first, a rule is needless when the later
%   rules that stay cover all that it was the first to cover.
needed([], _, _, Bodies, Bodies).
needed([rule(Body, First)|Rules], Positives, Covered0, Bodies0, Bodies) :-
    (   all_in(First, Covered0)
    ->  needed(Rules, Positives, Covered0, Bodies0, Bodies)
    ;   positive_sets(Body, Sets),
        bitset_intersection(Sets, Positives, Cover),
        Covered is Covered0 \/ Cover,
        maplist(arg(1), Body, Conditions),
        needed(Rules, Positives, Covered, [Conditions|Bodies0], Bodies)
    ).

all_in([], _).
all_in([State|States], Set) :-
    (Set >> State) /\ 1 =:= 1,
    all_in(States, Set).

positive_sets([], []).
positive_sets([test(_, Pos, _)|Tests], [Pos|Sets]) :-
    positive_sets(Tests, Sets).
