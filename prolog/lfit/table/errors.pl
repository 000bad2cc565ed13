:- module(lfit_errors,
          [ refuse/1                    % +Why
          ]).

/** <module> What library(lfit) says of a table or an option that it cannot use */

%!  refuse(+Why) is det.
%
%   Throw `error(lfit(Why), _)`, which prints as a sentence that names the cause.
refuse(Why) :-
    throw(error(lfit(Why), _)).

:- multifile prolog:error_message//1, prolog:message//1.

prolog:error_message(lfit(Why)) -->
    reason(Why).

prolog:message(lfit(left_out(Name))) -->
    [ 'Left out ~q: every row has its own value, as with an id. '-[Name],
      'To use it, add the option keep([~q]).'-[Name] ].
prolog:message(lfit(no_outcome(Name))) -->
    [ 'The target ~q is empty in some rows. The rules take that for an outcome.'-[Name] ].

reason(not_text(File, Encoding)) -->
    [ '~w is not text in the encoding ~w. Save it as CSV in UTF-8, '-[File, Encoding],
      'or add an option such as encoding(iso_latin_1).' ].
reason(open_quote(File)) -->
    [ '~w has a double quote that is not closed, or a space before a quoted cell.'-[File] ].
reason(no_rows) -->
    [ 'The table has no rows, or none with a weight above zero.' ].
reason(header(File, Names)) -->
    [ 'The first line of ~w must give each column a name of its own, but has ~q.'-[File, Names] ].
reason(ragged(File, Row, Found, Wanted)) -->
    [ 'Row ~d of ~w has ~d cells, but its first line names ~d columns.'-[Row, File, Found, Wanted] ].
reason(total_row(File, Word)) -->
    [ 'The last row of ~w starts with ~q, so it looks like a sum. Delete it.'-[File, Word] ].
reason(no_column(Name, Names)) -->
    [ 'There is no column ~q. The columns are ~q.'-[Name, Names] ].
reason(no_features) -->
    [ 'No column is left to learn from, besides the target.' ].
reason(cell(Name, Value)) -->
    [ 'A name is an atom, and a cell is an atom, a number or missing(value). ',
      'But ~q holds ~q.'-[Name, Value] ].
reason(stray_text(Name, Text)) -->
    [ 'Column ~q looks like numbers, but holds ~q. '-[Name, Text],
      'Write plain numbers with a decimal point, or add keep([~q]) to read it as text.'-[Name] ].
reason(not_numbers(Name, Value)) -->
    [ 'Column ~q is to be cut into bins, but holds ~q.'-[Name, Value] ].
reason(bins(Name, Given)) -->
    [ 'The bins of ~q must be a list of rising numbers or a count above 1, not ~q.'-[Name, Given] ].
reason(unseen(Name, Value)) -->
    [ 'Column ~q holds ~q, which the program in discretizer/1 never saw.'-[Name, Value] ].
reason(measured_target(Name)) -->
    [ 'The target ~q holds measurements. Give its cuts, as in bins([~q=[10, 20]]).'-[Name, Name] ].
reason(one_outcome(Name)) -->
    [ 'The target ~q has only one value. Learning needs at least two.'-[Name] ].
reason(weight(Name, Value)) -->
    [ 'Every row needs a weight of zero or more, but ~q holds ~q.'-[Name, Value] ].
reason(option(Option, Algorithm)) -->
    [ 'The option ~q does not apply to the algorithm ~q.'-[Option, Algorithm] ].
reason(lacks_column(Name)) -->
    [ 'The table lacks the column ~q, which the rules of the loaded program test.'-[Name] ].
