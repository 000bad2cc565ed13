%
% Give it facts value(Row, Attribute, RawValue), with missing(value) for an empty cell. Then ask
%   outcome(Row, Target, Value)   once for each rule that matches the row, or
%   predict(Row, Target, Value)   for the winner of those rules' vote.
% within(Row, Attribute, Low, High) means Low < X =< High, where `open` is no bound.
% GNU Prolog needs a larger stack for thousands of rules: start it with GLOBALSZ=1000000.

:- if(current_prolog_flag(dialect, swi)).
:- encoding(utf8).
:- endif.
:- dynamic(value/3).
:- multifile(value/3).
% These may have no clauses, and a call to an undeclared predicate would be an error.
:- dynamic(outcome/3).
:- dynamic(program_rule/8).
:- dynamic(feature/1).
:- dynamic(category/2).
:- dynamic(cuts/2).
:- dynamic(derived/2).
:- dynamic(counts/3).
:- dynamic(background_feature/1).
