:- module(lfit_loading,
          [ without_load_errors/1,      % :Goal
            message_text/2              % +Term, -Text
          ]).

:- meta_predicate without_load_errors(0).
:- thread_local load_error/3.

/** <module> Refuse to answer from a file that did not load whole

When a clause cannot be read or a directive raises an error, SWI-Prolog prints
a message and goes on with the rest of the file. An answer from what is left
would look like any other.
*/

%!  without_load_errors(:Goal) is semidet.
%
%   Call Goal once.
%
%   @error load_error(File, Line, Message) for the first error in any file that
%   Goal loaded. It takes the place of Goal's own failure or error, which is
%   likely to be a consequence.
without_load_errors(Goal) :-
    retractall(load_error(_, _, _)),
    (   catch(Goal, Error, (raise_load_error, throw(Error)))
    ->  raise_load_error
    ;   raise_load_error,
        fail
    ).

raise_load_error :-
    (   load_error(File, Line, Message)
    ->  retractall(load_error(_, _, _)),
        throw(error(load_error(File, Line, Message), _))
    ;   true
    ).

%!  message_text(+Term, -Text:string) is det.
%
%   Text is Prolog's message for Term, on one line and without a backtrace.
message_text(Term, Text) :-
    (   Term = error(resource_error(_), _)
    ->  Text = "Prolog ran out of memory, as it does in an endless recursion"
    ;   (   Term = error(Formal, _)
        ->  Bare = error(Formal, _)
        ;   Bare = Term
        ),
        phrase(prolog:translate_message(Bare), Lines),
        with_output_to(string(Raw), print_message_lines(current_output, '', Lines)),
        normalize_space(string(Text), Raw)
    ).

:- multifile user:message_hook/3, prolog:error_message//1.

user:message_hook(Term, Kind, _) :-
    spoils_file(Kind, Term),
    prolog_load_context(source, Path),
    file_base_name(Path, File),
    error_line(Term, Line),
    message_text(Term, Message),
    assertz(load_error(File, Line, Message)),
    fail.

spoils_file(error, _).
spoils_file(warning, goal_failed(_, _)).
spoils_file(warning, io_warning(_, _)).

error_line(Term, Line) :-
    (   Term = error(syntax_error(_), Place),
        nonvar(Place),
        arg(2, Place, Line)
    ->  true
    ;   source_location(_, Line)
    ->  true
    ;   Line = 0
    ).

prolog:error_message(load_error(File, Line, Message)) -->
    [ '~w did not load whole. Line ~d: ~s'-[File, Line, Message] ].
