:- module(lfit_query_rows,
          [ matches/2,                  % :Rule, ?Row
            unmet/3,                    % :Rule, ?Row, -Conditions
            proof/4,                    % :Row, ?Target, ?Value, -Proof
            observed/3,                 % :Row, ?Target, ?Value
            rule_coverage/3,            % :Rule, -Matched, -Right
            uncovered/2                 % :Row, ?Target
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3, pairs_values/2]).
:- use_module(bitset, [bitset/2, bitset_intersection/3]).
:- use_module(query_rules, [rule_body/2]).

:- meta_predicate
    matches(:, ?),
    unmet(:, ?, -),
    proof(:, ?, ?, -),
    observed(:, ?, ?),
    rule_coverage(:, -, -),
    uncovered(:, ?).

/** <module> The rules of an exported program, on the rows of a table

Part of query.pl. The rows are the program's `value(Row, Attribute, RawValue)`
facts. Nothing is remembered between calls, so those facts may change.
*/

%!  matches(:Rule, ?Row) is nondet.
%
%   Row meets every condition of Rule.
matches(Program:Rule, Row) :-
    Program:row(Row),
    rule_body(Program:Rule, Conditions),
    Program:meets_all(Conditions, Row).

%!  unmet(:Rule, ?Row, -Conditions:list) is nondet.
%
%   Conditions are those of Rule that Row fails. `unmet(Rule, Row, [One])`
%   finds the rules that a row misses by one condition.
unmet(Program:Rule, Row, Conditions) :-
    Program:row(Row),
    rule_body(Program:Rule, Body),
    exclude(holds(Program, Row), Body, Conditions).

holds(Program, Row, Condition) :-
    Program:meets(Condition, Row).

%!  proof(:Row, ?Target, ?Value, -Proof) is nondet.
%
%   A rule concludes that Target has Value for Row. Proof is `proof(Rule,
%   Steps)`, with a step `Condition-Found` for each condition and the row's own
%   value that meets it.
proof(Program:Row, Target, Value, proof(Rule, Steps)) :-
    Program:row(Row),
    Program:program_rule(Rule, Target, Value, Conditions, _, _, _, _),
    Program:meets_all(Conditions, Row),
    maplist(step(Program, Row), Conditions, Steps).

step(Program, Row, Condition, Condition-Found) :-
    arg(1, Condition, Attribute),
    Program:reading(Row, Attribute, Found).

%!  observed(:Row, ?Target, ?Value) is nondet.
%
%   The table itself gives Row the outcome Value, which for a binned target is
%   the text of an interval.
observed(Program:Row, Target, Value) :-
    Program:row(Row),
    Program:preference(Target, Values),
    Program:reading(Row, Target, Found),
    (   member(Known, Values),
        Program:same(Found, Known)
    ->  Value = Known
    ;   Value = Found
    ).

%!  rule_coverage(:Rule, -Matched:nonneg, -Right:nonneg) is nondet.
%
%   Rule matches Matched rows, and Right of those have its head as their
%   observed outcome. Leave Rule unbound to measure all the rules in one pass.
rule_coverage(Program:Rule, Matched, Right) :-
    findall(Rule-[equals(Target, Value)|Body],
            Program:program_rule(Rule, Target, Value, Body, _, _, _, _),
            Rules),
    table_index(Program, Rules, _, Index),
    member(Rule-[Head|Conditions], Rules),
    cover(Index, Conditions, Cover),
    cover(Index, [Head], WithHead),
    Matched is popcount(Cover),
    Right is popcount(Cover /\ WithHead).

%!  uncovered(:Row, ?Target) is nondet.
%
%   No rule for Target matches Row, so predict/3 gives it the fallback.
uncovered(Program:Row, Target) :-
    Program:preference(Target, _),
    (   ground(Row)
    ->  Program:row(Row),
        \+ Program:outcome(Row, Target, _)
    ;   findall(N-Body, Program:program_rule(N, Target, _, Body, _, _, _, _), Rules),
        table_index(Program, Rules, Rows, Index),
        foldl(add_cover(Index), Rules, 0, Covered),
        nth0(Position, Rows, Row),
        (Covered >> Position) /\ 1 =:= 0
    ).

add_cover(Index, _-Conditions, Covered0, Covered) :-
    cover(Index, Conditions, Cover),
    Covered is Covered0 \/ Cover.

cover(index(Everything, Sets), Conditions, Cover) :-
    maplist(condition_set(Sets), Conditions, Parts),
    bitset_intersection(Parts, Everything, Cover).

condition_set(Sets, Condition, Set) :-
    get_assoc(Condition, Sets, Set).

%   Give each condition of Rules the bitset of its rows. Rows that read alike
%   meet the same conditions, so one of them is tested for all.
table_index(Program, Rules, Rows, index(Everything, Sets)) :-
    findall(Row, Program:row(Row), Rows),
    length(Rows, Count),
    Everything is (1 << Count) - 1,
    pairs_values(Rules, Bodies),
    findall(Attribute-Condition,
            ( member(Body, Bodies), member(Condition, Body), arg(1, Condition, Attribute) ),
            Tests),
    sort(Tests, Distinct),
    group_pairs_by_key(Distinct, ByAttribute),
    findall(Condition-Set,
            ( member(Attribute-Conditions, ByAttribute),
              alike_rows(Program, Rows, Attribute, Groups),
              member(Condition, Conditions),
              foldl(add_group(Program, Condition), Groups, 0, Set)
            ),
            Pairs),
    list_to_assoc(Pairs, Sets).

alike_rows(Program, Rows, Attribute, Groups) :-
    findall(Key-(Position-Row),
            ( nth0(Position, Rows, Row), row_key(Program, Row, Attribute, Key) ),
            Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    maplist(group_set, Grouped, Groups).

%   Numbers are keyed by their bin, or a measurement would need a set per row.
row_key(Program, Row, Attribute, Key) :-
    Program:reading(Row, Attribute, Found),
    (   number(Found),
        Program:cuts(Attribute, Cuts)
    ->  Program:bin_code(Cuts, [open|Cuts], Found, Key)
    ;   Key = Found
    ).

group_set(_-Members, Example-Set) :-
    pairs_keys_values(Members, Positions, [Example|_]),
    bitset(Positions, Set).

add_group(Program, Condition, Example-Group, Set0, Set) :-
    (   Program:meets(Condition, Example)
    ->  Set is Set0 \/ Group
    ;   Set = Set0
    ).
