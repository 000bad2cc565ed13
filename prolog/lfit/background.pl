:- module(lfit_background,
          [ derived_cells/3,            % +File, +Cells, -Derived
            background_job/4            % +File, +Facts, +Rows, -Result
          ]).
:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(gensym), [gensym/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(ordsets), [ord_memberchk/2, ord_subtract/3, ord_union/3]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module(loading, [message_text/2, without_load_errors/1]).

/** <module> Background knowledge: features that a Prolog file defines

A table is a set of cells `value(Row, Attribute, Value)`. Each further clause for
value/3 in the file defines a feature from them, with any helpers that it needs:

    value(Row, debt_ratio, Ratio) :-
        value(Row, debt, Debt),
        value(Row, income, Income),
        Ratio is Debt / Income.

The file is code, and is run with the rights of whoever names it. It gets a
module of its own, so it neither sees nor changes the caller's predicates.
*/

%!  derived_cells(+File, +Cells:list, -Derived:list) is det.
%
%   Derived has a cell for each row of Cells and each feature that File defines.
%   Where a definition fails, the value is `missing(value)`.
%
%   @error background(Why) if a definition raises an error or gives a row two
%   values, or if the features and the table do not fit together.
derived_cells(File, Cells, Derived) :-
    loaded(File, Cells, Module, Features, _),
    findall(Row, member(value(Row, _, _), Cells), Rows0),
    sort(Rows0, Rows),
    findall(value(Row, Name, Value),
            ( member(Name, Features), member(Row, Rows), feature_value(Module, Name, Row, Value) ),
            Derived).

%   Asked lists the attributes of the table that the clauses name. The file may
%   hold the table too, and those facts then define nothing.
loaded(File, Cells0, Module, Features, Asked) :-
    load_apart(File, Module),
    sort(Cells0, Cells),
    findall(Clause, definition(Module, Clause), Clauses0),
    sort(Clauses0, Clauses),
    ord_subtract(Clauses, Cells, Definitions),
    attributes(Cells, Attributes),
    attributes(Definitions, Features),
    findall(Name, asked(Module, Name), Names0),
    sort(Names0, Names),
    ord_subtract(Names, Features, Asked),
    (   misfit(Features, Asked, Attributes, Why)
    ->  throw(error(background(Why), _))
    ;   ord_subtract(Cells, Clauses, Others),
        forall(member(Cell, Others), assertz(Module:Cell)),
        ord_union(Attributes, Features, Known),
        assertz((Module:value(_, Column, _) :- lfit_background:stranger(Column, Known)))
    ).

%   A column whose name is worked out at run time must not fail unseen either.
stranger(Column, Known) :-
    atomic(Column),
    \+ ord_memberchk(Column, Known),
    throw(error(background(absent(Column)), _)).

%   A file can be loaded into only one module, so each load has a name of its own.
load_apart(File, Module) :-
    gensym(background_, Module),
    set_module(Module:base(system)),
    dynamic(Module:value/3),
    multifile(Module:value/3),
    discontiguous(Module:value/3),
    absolute_file_name(File, Path, [access(read)]),
    atomic_list_concat([Path, Module], #, Source),
    setup_call_cleanup(
        open(Path, read, In, [encoding(utf8)]),
        catch(without_load_errors(load_files(Module:Source, [stream(In)])),
              error(load_error(_, Line, Message), _),
              throw(error(background(unloadable(Line, Message)), _))),
        close(In)).

definition(Module, value(Row, Name, Value)) :-
    clause(Module:value(Row, Name, Value0), Body),
    (   Body == true
    ->  Value = Value0
    ;   true
    ).

attributes(Cells, Names) :-
    findall(Name, member(value(_, Name, _), Cells), Names0),
    sort(Names0, Names).

asked(Module, Name) :-
    own_predicate(Module, Head),
    clause(Module:Head, Body),
    sub_term(Goal, Body),
    subsumes_term(value(_, _, _), Goal),
    arg(2, Goal, Name),
    atomic(Name).

own_predicate(Module, Head) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)).

misfit([], _, _, no_features).
misfit(Features, _, _, unnamed) :-
    member(Name, Features),
    \+ atom(Name).
misfit(Features, _, Attributes, taken(Name)) :-
    member(Name, Features),
    ord_memberchk(Name, Attributes).
misfit(_, Asked, Attributes, absent(Name)) :-
    ord_subtract(Asked, Attributes, [Name|_]).

feature_value(Module, Name, Row, Value) :-
    catch(findall(Answer, Module:value(Row, Name, Answer), Answers),
          Error,
          blame(Error, Name, Row)),
    sort(Answers, Values),
    (   Values == []
    ->  Value = missing(value)
    ;   Values = [One, Other|_]
    ->  throw(error(background(two_values(Name, Row, One, Other)), _))
    ;   Values = [Value],
        ground(Value)
    ->  true
    ;   throw(error(background(no_cell(Name, Row, Values)), _))
    ).

blame(Error, Name, Row) :-
    (   subsumes_term(error(background(_), _), Error)
    ->  throw(Error)
    ;   message_text(Error, Text),
        throw(error(background(raised(Name, Row, Text)), _))
    ).

%!  background_job(+File, +Facts, +Rows:nonneg, -Result:list) is det.
%
%   Compute the features for Python, over rows 1 to Rows of the cells in the
%   file Facts. Result is `[1, Message]`, or `[0, Asked, Predicates, Columns]`
%   where a column is `[Name, Values]`. Text is a list of character codes.
background_job(File, Facts, Rows, Result) :-
    open_null_stream(Null),                 % What the file prints must not pass for a reply.
    set_stream(Null, alias(user_output)),
    set_output(Null),
    file_directory_name(File, Folder),      % An export carries this one file and no other.
    working_directory(Caller, Folder),
    set_prolog_flag(stack_limit, 2_000_000_000),
    read_file_to_terms(Facts, Cells, [encoding(utf8)]),
    catch(job_result(File, Cells, Rows, Result),
          error(background(Why), _),
          ( message_text(error(background(Why), _), Text),
            string_codes(Text, Codes),
            Result = [1, Codes]
          )),
    working_directory(_, Caller).

job_result(File, Cells, Rows, [0, AskedCodes, Predicates, Columns]) :-
    loaded(File, Cells, Module, Features, Asked),
    maplist(atom_codes, Asked, AskedCodes),
    findall(Codes,
            ( own_predicate(Module, Head),
              functor(Head, Name, Arity),
              format(codes(Codes), "~w/~d", [Name, Arity])
            ),
            Predicates),
    maplist(column(Module, Rows), Features, Columns).

column(Module, Rows, Name, [Codes, Values]) :-
    atom_codes(Name, Codes),
    findall(Json,
            ( between(1, Rows, Row),
              feature_value(Module, Name, Row, Value),
              (   json(Value, Json)
              ->  true
              ;   throw(error(background(no_cell(Name, Row, [Value])), _))
              )
            ),
            Values).

json(missing(value), null).
json(code_points(Codes), Codes) :-
    is_list(Codes),
    maplist(integer, Codes).
json(Atom, Codes) :-
    atom(Atom),
    atom_codes(Atom, Codes).
json(Number, Json) :-
    number(Number),
    abs(Number) < 1.0e300,
    (   integer(Number)
    ->  Json = Number
    ;   Json is float(Number)
    ).

:- multifile prolog:error_message//1.

prolog:error_message(background(Why)) -->
    why(Why).

why(unloadable(Line, Message)) -->
    [ 'Line ~d does not load: ~s'-[Line, Message] ].
why(no_features) -->
    [ 'It defines no feature. Write value(Row, name, Value) :- Body, outside any module.' ].
why(unnamed) -->
    [ 'Each clause for value/3 must name its feature in its head, as an atom.' ].
why(taken(Name)) -->
    [ 'It defines ~q, which is already a column of the table. Rename one of them.'-[Name] ].
why(absent(Name)) -->
    [ 'It reads the column ~q, which the table lacks or which is the target.'-[Name] ].
why(raised(Name, Row, Text)) -->
    [ 'Computing ~q for row ~q raised an error: ~s. '-[Name, Row, Text],
      'An empty cell is missing(value), so test number(X) before arithmetic.' ].
why(two_values(Name, Row, One, Other)) -->
    [ 'It gives ~q two values in row ~q: ~q and ~q.'-[Name, Row, One, Other] ].
why(no_cell(Name, Row, [Value])) -->
    [ 'In row ~q, ~q is ~W, which is no finite number and no atom.'-
      [Row, Name, Value, [quoted(true), max_depth(6)]] ].
