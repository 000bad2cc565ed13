:- module(lfit_gula,
          [ gula/3,                     % +Attributes, +Negatives, -Bodies
            gula_body/4                 % +Attributes, +Negatives, :Options, -Body
          ]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(option), [meta_options/3, option/2, option/3]).
:- use_module(coverage, [weighted_count/3]).
:- set_prolog_flag(optimise, true).

:- meta_predicate gula_body(+, +, :, -).

/** <module> GULA: every correct and minimal rule

Lists, for one head, each body that matches no negative state and from which
no condition can be dropped. That includes bodies that match no state at all.
Attributes and sets of states are as in pride.pl.

A condition _excludes_ the negatives that do not meet it, so the bodies are
the minimal sets of conditions that exclude every negative. Textbook GULA
revises a whole set of rules for each negative in turn. This is a depth-first
search for the same set, which holds one body at a time:

  - Take a negative that the body still matches, and add a condition that
    excludes it. A branch never uses a condition that an earlier branch has
    tried, so no body is found twice.
  - Each condition keeps its _witnesses_, the negatives that it alone
    excludes. When one has none left, no extension of the body is minimal.

The number of bodies can grow exponentially with the number of attributes.
*/

%!  gula(+Attributes:list, +Negatives:nonneg, -Bodies:list(list)) is det.
%
%   Bodies lists all the correct and minimal bodies.
gula(Attributes, Negatives, Bodies) :-
    findall(Body, gula_body(Attributes, Negatives, [], Body), Bodies).

%!  gula_body(+Attributes:list, +Negatives:nonneg, :Options:list, -Body:list) is nondet.
%
%   Body is a correct and minimal body. The options are:
%
%     - max_body(+N)
%       At most N conditions.
%     - min_support(+N, +Planes)
%       At least N rows, where Planes counts the head's rows in each state.
%     - watch(:Goal)
%       Call Goal at each step. It may throw to end the search.
gula_body(Attributes, Negatives, QualifiedOptions, Body) :-
    must_be(list(list(pair)), Attributes),
    must_be(nonneg, Negatives),
    meta_options(==(watch), QualifiedOptions, Options),
    length(Attributes, Count),
    option(max_body(Room), Options, Count),
    option(watch(Watch), Options, true),
    (   option(min_support(Least, Planes), Options),
        Least > 0
    ->  narrowed(support(Least, Planes, -1), -1, Support)
    ;   Support = any
    ),
    findall(Test, excluding_test(Attributes, Negatives, Test), Tests),
    extend(Negatives, Tests, [], Room, Support, Watch, Body).

excluding_test(Attributes, Negatives, test(Attribute, Condition, Neg, States)) :-
    nth0(Attribute, Attributes, Values),
    member(Condition-States, Values),
    Neg is States /\ Negatives,
    Neg =\= Negatives.

%   extend(+Neg, +Tests, +Witnesses, +Room, +Support, :Watch, -Body)
%
%   Body is the rest of a body that so far matches the negatives Neg.
extend(Neg, Tests, Witnesses, Room, Support, Watch, Body) :-
    (   Neg =:= 0
    ->  Body = []
    ;   Room > 0,
        call(Watch),
        State is msb(Neg),
        branch(Tests, State, [], test(Attribute, Condition, TestNeg, States), Before, After),
        witnessed(Witnesses, TestNeg, Kept),
        narrowed(Support, States, SubSupport),
        SubNeg is Neg /\ TestNeg,
        Body = [Condition|More],
        (   SubNeg =:= 0
        ->  More = []
        ;   Own is Neg xor SubNeg,
            other_attributes(After, Attribute, [], Later),
            other_attributes(Before, Attribute, Later, SubTests),
            SubRoom is Room - 1,
            extend(SubNeg, SubTests, [Own|Kept], SubRoom, SubSupport, Watch, More)
        )
    ).

%   Test excludes State. Before holds the earlier tests that do not, and After
%   all the later ones.
branch([Test0|Tests], State, Before0, Test, Before, After) :-
    Test0 = test(_, _, Neg, _),
    (   (Neg >> State) /\ 1 =:= 1
    ->  branch(Tests, State, [Test0|Before0], Test, Before, After)
    ;   Test = Test0,
        Before = Before0,
        After = Tests
    ;   (Neg >> State) /\ 1 =:= 0,
        branch(Tests, State, Before0, Test, Before, After)
    ).

witnessed([], _, []).
witnessed([Own0|Witnesses], Neg, [Own|Kept]) :-
    Own is Own0 /\ Neg,
    Own =\= 0,
    witnessed(Witnesses, Neg, Kept).

%   Support only falls as a body grows, so a branch below the least can be cut.
narrowed(any, _, any).
narrowed(support(Least, Planes, States0), Allowed, support(Least, Planes, States)) :-
    States is States0 /\ Allowed,
    weighted_count(Planes, States, Rows),
    Rows >= Least.

other_attributes([], _, Others, Others).
other_attributes([Test|Tests], Attribute, Others0, Others) :-
    (   Test = test(Attribute, _, _, _)
    ->  other_attributes(Tests, Attribute, Others0, Others)
    ;   other_attributes(Tests, Attribute, [Test|Others0], Others)
    ).
