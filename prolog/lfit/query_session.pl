:- module(lfit_query_session,
          [ load_session/1,             % +Folder
            open_session/0,
            goal_job/6                  % +Folder, +Text, +Parameters, +Style, +Limits, -Done
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3]).
:- use_module(library(error), [must_be/2]).
:- if(exists_source(library(json))).
:- use_module(library(json), [json_write/3]).
:- else.
:- use_module(library(http/json), [json_write/3]).
:- endif.
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(library(unix), [dup/2]).
:- use_module(query, []).

/** <module> Run a user's goal, or a top level, for `lfitx query`

Python leaves program.pl in a folder, perhaps with facts.pl and baseline.pl. A
goal may print, read, change the database or halt. So it gets an engine that
ends with it, and its answers and its output go to files in that folder, where
nothing that it prints can pass for an answer.
*/

%!  load_session(+Folder:text) is det.
%
%   Load the query library, the program and the facts into `user`, and the
%   baseline program into `baseline`.
load_session(Folder) :-
    module_property(lfit_query, file(Library)),
    user:use_module(Library),
    forall(( member(Module-Name, [user-'program.pl', baseline-'baseline.pl']),
             present(Folder, Name, File)
           ),
           load_files(Module:File, [encoding(utf8)])),
    forall(present(Folder, 'facts.pl', Facts),
           setup_call_cleanup(open(Facts, read, In, [encoding(utf8)]), add_facts(In), close(In))),
    forall(present(Folder, 'baseline.pl', _),
           assertz((baseline:value(Row, Name, Value) :- user:value(Row, Name, Value)))).

present(Folder, Name, File) :-
    atomic_list_concat([Folder, Name], /, File),
    exists_file(File).

%   Reading and asserting is several times faster than consulting.
add_facts(In) :-
    repeat,
    read(In, Term),
    (   Term = value(_, _, _)
    ->  assertz(user:Term),
        fail
    ;   Term == end_of_file
    ),
    !.

%!  open_session is det.
%
%   Prepare a top level on the folder named on the command line. As in
%   goal_job/6, "text" there is an atom, which is what a category is.
open_session :-
    current_prolog_flag(argv, Arguments),
    once(( member(Folder, Arguments), exists_directory(Folder) )),
    load_session(Folder),
    set_prolog_flag(user:double_quotes, atom),
    set_prolog_flag(answer_write_options, [quoted(true), spacing(next_argument), max_depth(60)]).

%!  goal_job(+Folder, +Text, +Parameters:text, +Style, +Limits:list, -Done) is det.
%
%   Solve the goal in Text, and write its answers to answers.jsonl. Limits is
%   `[Most, Bytes]`: it stops after Most answers, and more than Bytes is an error.
%   Parameters is the text of a list of `Name=Value`, which bind the goal's
%   variables. Style is `data`, or `text` for terms as Prolog writes them.
%
%   The file is opened once the program has loaded. It gets a line `["answer",
%   Bindings]` for each answer, and perhaps then `["error", Kind, Details...]`.
goal_job(Folder, Text, Parameters, Style, Limits, 0) :-
    load_session(Folder),
    atom_concat(Folder, '/answers.jsonl', Answers),
    atom_concat(Folder, '/output.txt', Output),
    open(Answers, write, Out, [encoding(utf8)]),
    set_prolog_flag(stack_limit, 1_073_741_824),
    setup_call_cleanup(
        divert_output(Output, Diversion),
        catch(solve(Text, Parameters, Style, Limits, Out), Error, report_error(Out, Error)),
        restore_output(Diversion)),
    close(Out).

%   Descriptor 1 carries the reply to Python. Moving it aside keeps off it even
%   the output of a child process.
divert_output(File, Sink-Saved) :-
    open(File, append, Sink, [encoding(utf8)]),
    open(File, append, Saved),
    dup(1, Saved),
    dup(Sink, 1),
    forall(member(Alias, [user_output, user_error]), set_stream(Sink, alias(Alias))),
    set_output(Sink),
    prompt(_, '').

restore_output(Sink-Saved) :-
    catch(flush_output(Sink), error(existence_error(_, _), _), true),
    dup(Saved, 1).

solve(Text, Parameters, Style, [Most, Bytes], Out) :-
    read_goal(Text, Goal, Names),
    term_string(Given, Parameters),
    maplist(bind(Names), Given),
    exclude(hidden(Given), Names, Shown),
    forall(limit(Most, user:Goal),
           ( maplist(binding(Style), Shown, Bindings),
             report(Out, ["answer", Bindings]),
             check_size(Out, Bytes)
           )).

check_size(Out, Most) :-
    byte_count(Out, Bytes),
    (   Bytes > Most
    ->  throw(answers_too_large)
    ;   true
    ).

%   The added full stop ends a goal that has none, and is left over otherwise.
read_goal(Text, Goal, Names) :-
    string_concat(Text, "\n.", Ended),
    open_string(Ended, In),
    read_term(In, Term, [variable_names(Names), module(user), double_quotes(atom)]),
    read_string(In, _, Rest),
    (   split_string(Rest, "\n", " \t\r.", Lines),
        member(Line, Lines),
        \+ sub_string(Line, 0, 1, _, "%"),
        Line \== ""
    ->  throw(several_goals)
    ;   nonvar(Term), Term = (?- Goal)
    ->  true
    ;   Goal = Term
    ).

bind(Names, Name=Value) :-
    (   memberchk(Name=Variable, Names)
    ->  Variable = Value
    ;   throw(no_variable(Name))
    ).

hidden(Given, Name=_) :-
    (   sub_atom(Name, 0, 1, _, '_')
    ->  true
    ;   memberchk(Name=_, Given)
    ).

binding(Style, Name=Value, [Key, Encoded]) :-
    atom_string(Name, Key),
    (   Style == text
    ->  copy_term_nat(Value, Copy),
        term_variables(Copy, Variables),
        maplist(=('$VAR'('_')), Variables),
        format(string(Encoded), "~W",
               [Copy, [quoted(true), numbervars(true), spacing(next_argument), priority(699)]])
    ;   must_be(acyclic, Value),
        encoded(Value, Encoded)
    ).

%   JSON has no exact form for most terms, so each is a list that starts with a tag.
encoded(Term, Encoded) :-
    (   var(Term)
    ->  Encoded = ["text", "_"]
    ;   rational(Term, Numerator, Denominator)
    ->  format(string(Digits), "~16r/~16r", [Numerator, Denominator]),
        Encoded = ["rational", Digits]
    ;   float(Term)
    ->  format(string(Digits), "~17e", [Term]),
        Encoded = ["float", Digits]
    ;   is_list(Term)
    ->  maplist(encoded, Term, Items),
        Encoded = ["list", Items]
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        maplist(encoded, [Name|Arguments], Items),
        Encoded = ["compound", Items]
    ;   format(string(Text), "~w", [Term]),
        Encoded = ["text", Text]
    ).

report(Out, Line) :-
    json_write(Out, Line, [width(0)]),
    nl(Out).

report_error(Out, Error) :-
    error_details(Error, Details),
    report(Out, ["error"|Details]).

error_details(Error, Details) :-
    (   Error = error(syntax_error(What), stream(_, _, _, Position)),
        integer(Position)
    ->  message_text(error(syntax_error(What), _), Message),
        Details = ["syntax", Message, Position]
    ;   Error = error(resource_error(_), _)
    ->  Details = ["memory"]
    ;   Error = error(existence_error(baseline_program, _), _)
    ->  Details = ["baseline"]
    ;   Error == answers_too_large
    ->  Details = ["size"]
    ;   Error == several_goals
    ->  Details = ["several"]
    ;   Error = no_variable(Name)
    ->  atom_string(Name, Text),
        Details = ["parameter", Text]
    ;   Error = error(existence_error(procedure, Name/Arity), _)
    ->  format(string(Text), "~w/~w", [Name, Arity]),
        findall(Known, known_predicate(Known), Predicates),
        Details = ["unknown", Text, Predicates]
    ;   message_text(Error, Message),
        Details = ["raised", Message]
    ).

known_predicate(Text) :-
    module_property(lfit_query, exports(Exports)),
    member(Predicate, [outcome/3, predict/3, row/1, value/3, votes/4|Exports]),
    format(string(Text), "~w", [Predicate]).

message_text(Error, Text) :-
    (   Error = error(_, _),
        catch(( phrase(prolog:translate_message(Error), Lines),
                with_output_to(string(Text), print_message_lines(current_output, '', Lines))
              ), _, fail)
    ->  true
    ;   format(string(Text), "~W", [Error, [quoted(true), max_depth(10)]])
    ).
