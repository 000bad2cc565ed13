:- module(lfit,
          [ print_program/3,            % +Algorithm, +File, +Target
            print_program/4             % +Algorithm, +File, +Target, +Options
          ]).
:- use_module(library(lists), [member/2]).
:- reexport('lfit/table/cells', [table_cells/3]).
:- reexport('lfit/table/caim', [caim/3]).
:- reexport('lfit/program/learning', [learn_program/4, learn/4]).
:- reexport('lfit/program/loader', [save_program/2, load_program/1, load_table/1, load_table/2]).
:- reexport('lfit/dominance', [undominated/2]).
:- reexport('lfit/query').

/** <module> Learn a logic program from a table, and ask questions of it

    ?- use_module(library(lfit)).
    ?- learn_program('wine.csv', class, [], Program),
       load_program(Program),
       save_program(Program, 'program.pl').
    ?- load_table('wine.csv').
    ?- predict(7, class, Value).
    ?- proof(7, class, Value, Proof).
    ?- np(weighted, Attribute, Share).

This is the pack's only library. The modules in the folder `lfit` are its parts.

@see learn_program/4 for the algorithms, the cutting of numbers and row weights.
@see lfit/query.pl for the questions about rules, rows and statistics.
*/

%!  print_program(+Algorithm, +File, +Target) is det.
%!  print_program(+Algorithm, +File, +Target, +Options:list) is det.
%
%   Print the rules that learn/4 finds in the cells that table_cells/3 reads.
print_program(Algorithm, File, Target) :-
    print_program(Algorithm, File, Target, []).

print_program(Algorithm, File, Target, Options) :-
    table_cells(File, Options, Cells),
    learn(Algorithm, Cells, Target, Rules),
    forall(member(rule(Head, Body, Support), Rules),
           format("~q if ~q.  % support ~d~n", [Head, Body, Support])).
