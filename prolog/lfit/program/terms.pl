:- module(lfit_terms,
          [ portable//1,                % +Term
            json//1                     % +Term
          ]).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(dcg/basics), [atom//1]).
:- use_module(library(dcg/high_order), [sequence//3]).
:- use_module('../table/decimals', [float_text/2]).

/** <module> Write names and values so that any reader takes them for data

writeq/1 follows the flags and operators of the moment, and leaves letters
beyond ASCII unquoted, which GNU Prolog refuses.
*/

%!  portable(+Term)// is det.
%
%   Term is ground, and made of atoms, numbers, lists and compound terms.
portable(Term) -->
    (   { is_list(Term) }
    ->  "[", sequence(portable, `, `, Term), "]"
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, Name, Arguments) },
        atom(Name), "(", sequence(portable, `, `, Arguments), ")"
    ;   { integer(Term), abs(Term) >= 10 ^ 18 }    % GNU Prolog's integers end soon after.
    ->  "'", numeral(Term), "'"
    ;   { number(Term) }
    ->  numeral(Term)
    ;   { atom_codes(Term, Codes) },
        (   { Codes = [First|_], between(0'a, 0'z, First), maplist(is_word_code, Codes) }
        ->  atom(Term)
        ;   "'", foldl(atom_code, Codes), "'"
        )
    ).

is_word_code(Code) :-
    Code < 128,
    code_type(Code, csym).

numeral(Number) -->
    (   { float(Number) }
    ->  { float_text(Number, Text) },
        atom(Text)
    ;   atom(Number)
    ).

%   SWI-Prolog 10 refuses the marks that turn text round, unless they are escaped.
atom_code(Code) -->
    (   { memberchk(Code-Letter, [0'\\ - 0'\\, 0'\' - 0'\', 0'\n - 0'n, 0'\t - 0't, 0'\r - 0'r]) }
    ->  "\\", [Letter]
    ;   { Code < 32 ; Code =:= 127 ; between(0x202A, 0x202E, Code) ; between(0x2066, 0x2069, Code) }
    ->  formatted("\\x~16r\\", [Code])
    ;   [Code]
    ).

%!  json(+Term)// is det.
%
%   Term is as for portable//1, with `object(Pairs)` for an object, `missing(value)`
%   for null, and `truth(Bool)` for true and false. The text is ASCII.
json(Term) -->
    (   { is_list(Term) }
    ->  "[", sequence(json, `, `, Term), "]"
    ;   { Term = object(Pairs) }
    ->  "{", sequence(json, `, `, Pairs), "}"
    ;   { Term = Key-Value }
    ->  json(Key), ": ", json(Value)
    ;   { Term = truth(Bool) }
    ->  atom(Bool)
    ;   { Term == missing(value) }
    ->  "null"
    ;   { number(Term) }
    ->  numeral(Term)
    ;   { atom_codes(Term, Codes) },
        "\"", foldl(json_code, Codes), "\""
    ).

json_code(Code) -->
    (   { between(32, 126, Code), Code =\= 0'\", Code =\= 0'\\ }
    ->  [Code]
    ;   { Code > 0xFFFF }
    ->  { High is 0xD800 + ((Code - 0x10000) >> 10),
          Low is 0xDC00 + (Code /\ 0x3FF)
        },
        json_code(High), json_code(Low)
    ;   formatted("\\u~|~`0t~16r~4+", [Code])
    ).

formatted(Format, Arguments, Codes, Rest) :-
    format(codes(Codes, Rest), Format, Arguments).
