:- module(dominance,
          [ dominates/2,                % +Rule, +Other
            undominated/2               % +Rules, -Kept
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(ordsets), [ord_subset/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(bitset, [bitset/2, bitset_intersection/3]).
:- set_prolog_flag(optimise, true).

/** <module> Dominance between rules

A rule is `Head-Body`, where Body is a list of ground conditions in any order.
One rule dominates another when they share a head and its body is a subset of
the other's. The dominated rule then matches nothing more and can go.
*/

%!  dominates(+Rule:pair, +Other:pair) is semidet.
%
%   Rule dominates Other. Every rule dominates itself.
dominates(Head-Body, OtherHead-OtherBody) :-
    Head == OtherHead,
    sort(Body, Set),
    sort(OtherBody, OtherSet),
    ord_subset(Set, OtherSet).

%!  undominated(+Rules:list(pair), -Kept:list(pair)) is det.
%
%   Kept is Rules, in order, without those that another dominates. Of equal
%   rules the first stays.
%
%   No pairs are compared. Each head and each condition gets the bitset of the
%   rules that hold it, and a rule dominates the intersection of its own sets.
undominated(Rules, Kept) :-
    must_be(list(pair), Rules),
    must_be(ground, Rules),
    maplist(rule_parts, Rules, Parts),
    part_index(Parts, Index),
    foldl(strike(Index), Parts, 0-0, _-Struck),
    findall(Rule, (nth0(N, Rules, Rule), getbit(Struck, N) =:= 0), Kept).

rule_parts(Head-Body, [head(Head)|Parts]) :-
    findall(body(Condition), member(Condition, Body), Parts).

part_index(Rules, Index) :-
    findall(Part-N, (nth0(N, Rules, Parts), member(Part, Parts)), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(group_set, Groups, Sets),
    ord_list_to_assoc(Sets, Index).

group_set(Part-Positions, Part-Set) :-
    bitset(Positions, Set).

%   A struck rule strikes nothing: whatever struck it has covered that already.
%   This is also what spares the first of two equal rules.
strike(Index, Parts, N-Struck0, Next-Struck) :-
    Next is N + 1,
    (   getbit(Struck0, N) =:= 1
    ->  Struck = Struck0
    ;   maplist(holders(Index), Parts, [SameHead|Sets]),
        bitset_intersection(Sets, SameHead, Dominated),
        Struck is Struck0 \/ (Dominated xor (1 << N))
    ).

holders(Index, Part, Set) :-
    get_assoc(Part, Index, Set).
