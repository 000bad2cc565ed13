:- module(lfit_bridge,
          [ serve/3,                    % +File, +Request, -Reply
            progress/1                  % +Steps
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(arithmetic_check, [check_arithmetic/0]).
:- use_module(loading, [without_load_errors/1]).
:- set_prolog_flag(optimise, true).

/** <module> The door through which Python calls the other modules

pyswip cannot return large integers, and it flattens terms to ambiguous text.
So a request is one ground term, and the reply is one string of JSON. A program
that uses the modules from Prolog has no need of this one.
*/

%!  serve(+File:text, +Request:callable, -Reply:string) is det.
%
%   Load the module in File and call Request there with one more argument, the
%   result. Reply is `=` and the result, or `!` and the text of an error. A file
%   that does not load whole is an error, and so is a build whose arithmetic is wrong.
%
%   In Request, `bits(Pieces)` stands for the bitset made of 1,024-bit Pieces,
%   lowest first; reading one long literal would take quadratic time. And
%   `plain(Term)` stands for Term, unsearched. A result must read as JSON once
%   written: integers and lists of them, or a string that already holds JSON.
serve(File, Request, Reply) :-
    catch(without_load_errors(answer(File, Request, Reply)), Error, failure(Error, Reply)).

answer(File0, Request, Reply) :-
    (   nb_current(bridge_checked, true)
    ->  true
    ;   check_arithmetic,
        nb_setval(bridge_checked, true)
    ),
    atom_string(File, File0),
    without_load_errors(use_module(File, [])),
    module_property(Module, file(File)),
    unpacked(Request, Goal),
    (   call(Module:Goal, Result)
    ->  format(string(Reply), "=~w", [Result])
    ;   Reply = "!the goal failed"
    ).

failure(Error, Reply) :-
    (   Error = error(Formal, _)
    ->  true
    ;   Formal = Error
    ),
    (   phrase(prolog:error_message(Formal), [Format-Arguments])
    ->  format(string(Reply), "!~@", [format(Format, Arguments)])
    ;   format(string(Reply), "!~W", [Formal, [quoted(true), max_depth(8)]])
    ).

unpacked(Term0, Term) :-
    (   atomic(Term0)
    ->  Term = Term0
    ;   Term0 = [_|_]
    ->  maplist(unpacked, Term0, Term)
    ;   Term0 = plain(Plain)
    ->  Term = Plain
    ;   Term0 = bits(Pieces)
    ->  joined(Pieces, 1024, Term)
    ;   compound_name_arguments(Term0, Name, Arguments0),
        maplist(unpacked, Arguments0, Arguments),
        compound_name_arguments(Term, Name, Arguments)
    ).

joined(Pieces, Width, Set) :-
    (   Pieces = [Only]
    ->  Set = Only
    ;   paired(Pieces, Width, Pairs),
        Double is 2 * Width,
        joined(Pairs, Double, Set)
    ).

paired(Pieces, Width, Pairs) :-
    (   Pieces = [Low,High|More]
    ->  Pair is Low \/ (High << Width),
        Pairs = [Pair|Rest],
        paired(More, Width, Rest)
    ;   Pairs = Pieces
    ).

%!  progress(+Steps:nonneg) is det.
%
%   Tell Python of more steps done. They are saved up and sent 500 at a time.
progress(Steps) :-
    (   nb_current(bridge_steps, Saved)
    ->  Total is Saved + Steps
    ;   Total = Steps
    ),
    (   Total >= 500
    ->  nb_setval(bridge_steps, 0),
        format(user_output, "+~d~n", [Total]),
        flush_output(user_output)
    ;   nb_setval(bridge_steps, Total)
    ).
