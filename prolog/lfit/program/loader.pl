:- module(lfit_loader,
          [ save_program/2,             % +Program, +File
            load_program/1,             % :Program
            load_table/1,               % :Table
            load_table/2                % :Table, +Options
          ]).
:- use_module(library(error), [type_error/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(memfile), [insert_memory_file/3, new_memory_file/1, open_memory_file/4]).
:- use_module('../loading', [without_load_errors/1]).
:- use_module('../table/cells', [table_cells/3]).
:- use_module('../table/errors', [refuse/1]).
:- use_module(writing, [program_text/2]).

:- meta_predicate
    load_program(:),
    load_table(:),
    load_table(:, +).

/** <module> Put a program and a table where questions can reach them */

%!  save_program(+Program:dict, +File) is det.
%
%   Write Program as a program.pl, which any Prolog loads and lfitx.read_rules opens.
save_program(Program, File) :-
    checked_text(Program, Text),
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]), write(Out, Text), close(Out)).

checked_text(Program, Text) :-
    (   is_dict(Program, program)
    ->  program_text(Program, Text)
    ;   type_error(learned_program, Program)
    ).

%!  load_program(:Program) is det.
%
%   Load a learned program, or the program.pl of that name, in place of any earlier
%   one. That defines predict/3 and outcome/3, and lets the other questions be asked.
%   `load_program(baseline:Program)` loads a second one beside it, for aip/3. A file
%   is code, and is run.
load_program(Module:Program) :-
    (   is_dict(Program)
    ->  checked_text(Program, Text),
        new_memory_file(Memory),    % A string would refuse the directive encoding/1.
        insert_memory_file(Memory, 0, Text),
        Open = open_memory_file(Memory, read, In, [free_on_close(true)])
    ;   absolute_file_name(Program, File, [file_type(prolog), access(read)]),
        Open = open(File, read, In, [encoding(utf8)])
    ),
    atom_concat('lfit program in ', Module, Source),
    forall(( predicate_property(Module:program_kind(_), implementation_module(Module)),
             source_file(Module:program_kind(_), Earlier)
           ),
           unload_file(Earlier)),
    setup_call_cleanup(Open,
                       without_load_errors(load_files(Module:Source, [stream(In)])),
                       close(In)).

%!  load_table(:Table) is det.
%!  load_table(:Table, +Options:list) is det.
%
%   Make the rows of Table the facts of value/3, in place of any earlier ones. Table
%   and Options are as in table_cells/3. Load the program first, so that each column
%   is read as text or as numbers just as it was in training.
load_table(Table) :-
    load_table(Table, []).

load_table(Module:Table, Options) :-
    findall(Name-Kind, column_kind(Module, Name, Kind), Kinds),
    table_cells(Table, [kinds(Kinds)|Options], Cells),
    forall(( needed(Module, Name), \+ memberchk(value(_, Name, _), Cells) ),
           refuse(lacks_column(Name))),
    dynamic(Module:value/3),
    multifile(Module:value/3),
    forall(( clause(Module:value(_, Name, _), true, Fact), \+ defined(Module, Name) ), erase(Fact)),
    forall(member(Cell, Cells), assertz(Module:Cell)).

column_kind(Module, Name, Kind) :-
    current_predicate(Module:program_kind/1),
    (   Module:cuts(Name, _)
    ;   Module:category(Name, Value),
        Value \== missing(value),
        \+ Module:cuts(Name, _)
    ),
    (   atom(Value)
    ->  Kind = text
    ;   Kind = number
    ).

%   Without a column that a rule tests, the rule would just never match.
needed(Module, Name) :-
    current_predicate(Module:program_kind/1),
    Module:feature(Name),
    \+ defined(Module, Name),
    \+ Module:derived(Name, _),
    once(( Module:program_rule(_, _, _, Body, _, _, _, _), member(Test, Body), arg(1, Test, Name) )).

defined(Module, Name) :-
    current_predicate(Module:background_feature/1),
    Module:background_feature(Name).
