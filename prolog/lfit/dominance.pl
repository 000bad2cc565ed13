:- module(lfit_dominance,
          [ dominates/2,                % +Rule, +Other
            undominated/2,              % +Rules, -Kept
            undominated_positions/2     % +Rules, -Positions
          ]).
:- use_module(library(apply), [exclude/3, foldl/5, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, ord_list_to_assoc/2]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(ordsets), [ord_subset/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_values/2]).
:- set_prolog_flag(optimise, true).

/** <module> Dominance between rules

A rule is `Head-Body`, where Body is a list of ground conditions in any order.
One rule dominates another when they share a head and its body is a subset of
the other's. The dominated rule then matches nothing more and can go.

    ?- undominated([wet-[rain,cold], wet-[rain], dry-[sun]], Kept).
    Kept = [wet-[rain], dry-[sun]].

No pairs of rules are compared. The sorted bodies form a prefix tree, and each
rule walks only the branches that its own conditions spell.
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
undominated(Rules, Kept) :-
    survivors(Rules, Numbered),
    pairs_values(Numbered, Kept).

%!  undominated_positions(+Rules:list(pair), -Positions:list(nonneg)) is det.
%
%   Positions says where the rules of undominated/2 stand in Rules, from 0.
undominated_positions(Rules, Positions) :-
    survivors(Rules, Numbered),
    pairs_keys(Numbered, Positions).

survivors(Rules, Numbered) :-
    must_be(list(pair), Rules),
    must_be(ground, Rules),
    foldl(entry, Rules, Entries, 0, _),
    sort(1, @<, Entries, Distinct),         % Stable: the first of equal rules stays.
    pairs_keys(Distinct, Paths),
    tree(Paths, Tree),
    exclude(dominated(Tree), Distinct, Minimal),
    pairs_values(Minimal, Unordered),
    keysort(Unordered, Numbered).

entry(Head-Body, [Head|Set]-(Position-(Head-Body)), Position, Next) :-
    sort(Body, Set),
    Next is Position + 1.

%   A tree is `end` where a body ends, since whatever goes on from there is
%   dominated, and otherwise maps each next step to a subtree.
tree(Paths, Tree) :-
    (   Paths = [[]|_]
    ->  Tree = end
    ;   maplist(first_step, Paths, Pairs),
        group_pairs_by_key(Pairs, Groups),
        maplist(branch, Groups, Branches),
        ord_list_to_assoc(Branches, Assoc),
        Tree = fork(Assoc)
    ).

first_step([Step|Path], Step-Path).

branch(Step-Paths, Step-Tree) :-
    tree(Paths, Tree).

dominated(fork(Heads), [Head|Set]-_) :-
    get_assoc(Head, Heads, Tree),
    holds_subset(Tree, Set, whole).

%   Some body in the tree is a subset of Set: a proper one, unless a condition
%   has been skipped already.
holds_subset(end, Set, Walked) :-
    Walked-Set \== whole-[].
holds_subset(fork(Branches), [Condition|Set], Walked) :-
    (   get_assoc(Condition, Branches, Tree),
        holds_subset(Tree, Set, Walked)
    ->  true
    ;   holds_subset(fork(Branches), Set, skipped)
    ).
