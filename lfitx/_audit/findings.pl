% The findings of an lfitx audit. This file loads alone, or beside program.pl.
%
% Give it facts value(Row, Column, RawValue), with missing(value) for an empty cell. Then ask
%   affected(Row, Attribute, Group, Effect)   for the rows that a confirmed bias rule affects,
%   affected_by(Row, Number)                  for the number of that rule, or
%   in_group(Row, Attribute, Group)           for the members of a group.
%
% An effect or a gap is the group's figure less the reference's. With the unit `share`, -0.25 is
% 25 points less often. With the unit `amount` it is in the outcome's own units. Low and High end
% a 95% interval. A figure that is undefined is missing(value).
%
% conclusion/4 and group_conclusion/5 say what the tests amount to: found, 'not found' or untested.
% verdict/2 gives one test alone, over the table as a whole, so a bias rule can hold beside it.
:- if(current_prolog_flag(dialect, swi)).
:- encoding(utf8).
:- endif.
:- dynamic(value/3).
:- multifile(value/3).

affected(Row, Attribute, Group, Effect) :-
    bias_rule(Number, Attribute, Group, _, Effect),
    affected_by(Row, Number).

affected_by(Row, Number) :-
    bias_rule(Number, Attribute, Group, Conditions, _),
    in_group(Row, Attribute, Group),
    cells_meet(Conditions, Row).

in_group(Row, Attribute, Group) :-
    group_condition(Attribute, Group, Condition),
    cell_meets(Condition, Row).

cells_meet([], _).
cells_meet([Condition|Conditions], Row) :-
    cell_meets(Condition, Row),
    cells_meet(Conditions, Row).

cell_meets(equals(Column, Value), Row) :-
    cell_value(Row, Column, Found),
    cell_equals(Found, Value).
cell_meets(differs(Column, Value), Row) :-
    cell_value(Row, Column, Found),
    \+ cell_equals(Found, Value).
% Low < X =< High, where `open` is no bound.
cell_meets(within(Column, Low, High), Row) :-
    cell_value(Row, Column, X),
    X \== missing(value),
    ( number(X) -> true ; throw(error(type_error(number, value(Row, Column, X)), _)) ),
    ( Low == open -> true ; X > Low ),
    ( High == open -> true ; X =< High ).

cell_value(Row, Column, Value) :-
    ( ground(Row) -> once(value(Row, Column, Value)) ; value(Row, Column, Value) ).

cell_equals(A, B) :-
    ( number(A), number(B) -> A =:= B ; A == B ).
