:- module(lfit_csv_cells,
          [ csv_cells/3                 % +File, +Options, -Cells
          ]).
:- use_module(library(apply), [exclude/3, maplist/2, maplist/3, maplist/4]).
:- use_module(library(csv), [csv//2]).
:- use_module(library(lists), [append/3, is_set/1, member/2, nth1/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(readutil), [read_file_to_codes/3]).
:- use_module(decimals, [decimal_number/2]).
:- use_module(errors, [refuse/1]).
:- use_module(lists, [transposed/2]).

/** <module> A CSV file as cells

The first line names the columns. A column holds numbers if all of its cells
do, and otherwise atoms. An empty cell and `?` are `missing(value)`, and among
numbers so are words such as `NA`.
*/

%!  csv_cells(+File, +Options:list, -Cells:list) is det.
%
%   Cells has `value(Row, Column, Value)` for each cell, with rows numbered
%   from 1. The options are:
%
%     - separator(+Char)
%       By default a comma, semicolon or tab, whichever the first line has first.
%     - encoding(+Encoding)
%       By default `utf8`. A byte order mark overrules it.
%     - kinds(+Pairs)
%       `Column-text` or `Column-number`, where that is known already.
csv_cells(File, Options, Cells) :-
    lines(File, Options, [Header|Rows]),
    length(Header, Width),
    forall(( nth1(Row, Rows, Texts), length(Texts, Found), Found =\= Width ),
           refuse(ragged(File, Row, Found, Width))),
    transposed([Header|Rows], All),
    exclude(maplist(==('')), All, Filled),
    maplist(name_and_cells, Filled, Names, Columns0),
    (   is_set(Names),
        \+ memberchk('', Names),
        \+ maplist(decimal_number, Names, _)
    ->  true
    ;   refuse(header(File, Names))
    ),
    (   Columns0 = [First|_],
        append(Above, [Last], First),
        downcase_atom(Last, Word),
        memberchk(Word, [total, totals, 'grand total', sum]),
        \+ memberchk(Last, Above)
    ->  refuse(total_row(File, Last))
    ;   true
    ),
    option(kinds(Kinds), Options, []),
    maplist(typed(Kinds), Names, Columns0, Columns),
    findall(value(Row, Name, Value),
            ( member(Name-Values, Columns), nth1(Row, Values, Value) ),
            Cells).

name_and_cells([Name|Cells], Name, Cells).

lines(File, Options, Lines) :-
    option(encoding(Encoding), Options, utf8),
    read_file_to_codes(File, Codes, [encoding(Encoding), bom(true)]),
    (   ( memberchk(0xFFFD, Codes) ; memberchk(0, Codes) )
    ->  refuse(not_text(File, Encoding))
    ;   true
    ),
    separator(Options, Codes, Separator),
    (   phrase(csv(Terms, [separator(Separator), convert(false), match_arity(false)]), Codes),
        \+ ( member(Term, Terms), arg(_, Term, Cell), sub_atom(Cell, 0, _, _, ' "') )
    ->  maplist(trimmed_cells, Terms, Lines0),
        exclude(maplist(==('')), Lines0, Lines1)
    ;   refuse(open_quote(File))
    ),
    (   Lines1 = [_,_|_]
    ->  Lines = Lines1
    ;   refuse(no_rows)
    ).

separator(Options, Codes, Separator) :-
    (   option(separator(Char), Options)
    ->  char_code(Char, Separator)
    ;   member(Separator, Codes),
        memberchk(Separator, `,;\t`)
    ->  true
    ;   Separator = 0',
    ).

trimmed_cells(Term, Texts) :-
    Term =.. [_|Cells],
    maplist(trimmed, Cells, Texts).

trimmed(Cell, Text) :-
    split_string(Cell, "", " \t\xA0\", [String]),
    atom_string(Text, String).

typed(Kinds, Name, Texts, Name-Values) :-
    (   memberchk(Name-number, Kinds)
    ->  maplist(number_or_text, Texts, Values)
    ;   \+ memberchk(Name-text, Kinds),
        \+ ( member(Text, Texts), zero_padded(Text) ),
        maplist(number_cell, Texts, Numbers)
    ->  Values = Numbers
    ;   maplist(text_cell, Texts, Values)
    ).

%   Digits such as 007 are a code.
zero_padded(Text) :-
    sub_atom(Text, 0, 1, _, '0'),
    sub_atom(Text, 1, 1, _, Second),
    char_type(Second, digit).

number_or_text(Text, Value) :-
    (   number_cell(Text, Number)
    ->  Value = Number
    ;   Value = Text
    ).

number_cell(Text, Value) :-
    (   decimal_number(Text, Number)
    ->  Value = Number
    ;   downcase_atom(Text, Word),
        memberchk(Word, ['', ?, na, 'n/a', '#n/a', nan, null, none, -, '.']),
        Value = missing(value)
    ).

text_cell(Text, Value) :-
    (   memberchk(Text, ['', ?])
    ->  Value = missing(value)
    ;   Value = Text
    ).
