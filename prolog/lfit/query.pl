:- module(lfit_query, []).
:- reexport(query_rules).
:- reexport(query_rows).
:- reexport(query_stats).

/** <module> Ask questions of an exported program

Load a program.pl, the facts of a table if you have one, and this library:

    ?- consult([program, facts]), use_module(query).
    ?- rule_head(N, income, '>50K'), rule_condition(N, sex, Condition).
    ?- proof(7, income, Value, Proof).
    ?- np(weighted, Attribute, Share).

The library reads the program in the module that calls it. So a second program
can be loaded beside the first, and asked by its module's name:

    ?- load_files(baseline:'blind/program.pl', []).
    ?- baseline:np(counted, sex, Share), aip(counted, sex, Increment).

Rules are known by their numbers, from 1. A condition is `equals(Attribute,
Value)`, `differs(Attribute, Value)` or `within(Attribute, Low, High)`, which
means Low < X =< High, with `open` for no bound.

@see query_rules for the rules themselves and dominance between them.
@see query_rows for matching, proofs and coverage.
@see query_stats for freq, NP, PW and AIP.
*/
