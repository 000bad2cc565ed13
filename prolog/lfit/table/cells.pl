:- module(lfit_cells,
          [ table_cells/3,              % +Table, +Options, -Cells
            table_cells/4,              % +Table, +Options, -Cells, -Defined
            table_option/1,             % ?Option
            cell_columns/2              % +Cells, -Columns
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2, nextto/3]).
:- use_module(library(ordsets), [ord_subtract/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module(library(readutil), [read_file_to_terms/3]).
:- use_module('../background', [derived_cells/3]).
:- use_module(csv_cells, [csv_cells/3]).

/** <module> A table as cells `value(Row, Attribute, Value)`, and as columns */

%!  table_cells(+Table, +Options:list, -Cells:list) is det.
%!  table_cells(+Table, +Options:list, -Cells:list, -Defined:list) is det.
%
%   Table is a file whose name ends in `.csv` or `.tsv`, any other file
%   of value/3 facts, or a list of such terms. A file is read, not run. The
%   options are those of csv_cells/3, and these:
%
%     - background(+Code)
%       Run the file Code, and add the features that it defines. It may be the
%       file of facts itself. Defined lists their names. See background.pl.
%     - ignore(+Attributes)
%       Leave these out, as for raw numbers that a feature reads.
%
%   @error permission_error(run, value_rule, File) if a file has rules for value/3
%   and is not named as the background.
table_cells(Table, Options, Cells) :-
    table_cells(Table, Options, Cells, _).

table_cells(Table, Options, Cells, Defined) :-
    forall(( member(Option, Options), \+ table_option(Option) ),
           domain_error(table_option, Option)),
    stated_cells(Table, Options, Stated),
    findall(Code, member(background(Code), Options), Codes),
    foldl(with_background, Codes, Stated, All),
    append(Stated, Derived, All),
    findall(Name, member(value(_, Name, _), Derived), Repeated),
    sort(Repeated, Defined),
    findall(Name, ( member(ignore(Names), Options), must_be(list, Names), member(Name, Names) ),
            Ignored),
    foldl(without_attribute, Ignored, All, Cells).

%!  table_option(?Option) is nondet.
%
%   Option is one that table_cells/3 takes.
table_option(background(_)).
table_option(ignore(_)).
table_option(separator(_)).
table_option(encoding(_)).
table_option(kinds(_)).

stated_cells(Table, Options, Cells) :-
    (   is_list(Table)
    ->  forall(( member(Term, Table), \+ is_cell(Term) ), domain_error(cell, Term)),
        Cells = Table
    ;   file_name_extension(_, Extension, Table),
        downcase_atom(Extension, Lower),
        memberchk(Lower, [csv, tsv])
    ->  csv_cells(Table, Options, Cells)
    ;   fact_cells(Table, Options, Cells)
    ).

fact_cells(File, Options, Cells) :-
    read_file_to_terms(File, Terms, [encoding(utf8)]),
    include(is_cell, Terms, Cells),
    (   member(Term, Terms),
        is_definition(Term),
        \+ ( memberchk(background(Own), Options), same_file(Own, File) )
    ->  throw(error(permission_error(run, value_rule, File),
                    context(_, 'name it in the option background(File)')))
    ;   true
    ).

is_cell(Term) :-
    ground(Term),
    Term = value(_, _, _).

is_definition((value(_, _, _) :- _)).
is_definition(value(Row, Attribute, Value)) :-
    \+ ground(Row-Attribute-Value).

with_background(Code, Cells0, Cells) :-
    derived_cells(Code, Cells0, Derived),
    append(Cells0, Derived, Cells).

without_attribute(Name, Cells0, Cells) :-
    (   memberchk(value(_, Name, _), Cells0)
    ->  exclude(subsumes_term(value(_, Name, _)), Cells0, Cells)
    ;   existence_error(attribute, Name)
    ).

%!  cell_columns(+Cells:list, -Columns:list(pair)) is det.
%
%   Columns has `Attribute-Values` in the order in which Cells first names them.
%
%   @error existence_error(value, Row-Attribute) unless each row has exactly
%   one value for each attribute.
cell_columns(Cells, Columns) :-
    findall(Name-(Row-Value), member(value(Row, Name, Value), Cells), Pairs),
    pairs_keys_values(Pairs, Named, Entries),
    pairs_keys_values(Entries, Rows0, _),
    sort(Rows0, Rows),
    list_to_set(Named, Names),
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(column(Groups, Rows), Names, Columns).

column(Groups, Rows, Name, Name-Values) :-
    memberchk(Name-Entries, Groups),
    pairs_keys_values(Entries, Own, Values),
    (   Own == Rows
    ->  true
    ;   once(( nextto(Row, Row, Own) ; ord_subtract(Rows, Own, [Row|_]) )),
        existence_error(value, Row-Name)
    ).
