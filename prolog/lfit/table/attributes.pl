:- module(lfit_attributes,
          [ categories/3,               % +Name, +Values, -Attribute
            intervals/4,                % +Name, +Values, +Cuts, -Attribute
            attribute_codes/3,          % +Attribute, +Values, -Codes
            attribute_conditions/2,     % +Attribute, -Conditions
            attribute_labels/2          % +Attribute, -Labels
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [append/3, member/2, nextto/3, nth0/3]).
:- use_module(decimals, [float_text/2]).
:- use_module(errors, [refuse/1]).

/** <module> Attributes: how a column's cells become a few numbered values

An attribute is `Name-categories(Values)`, or `Name-intervals(Cuts, Missing)`.
Each interval includes its upper cut. Missing is `[missing(value)]` if the column
has an empty cell, and otherwise `[]`. A value's _code_ is its position from 0,
and the missing value comes last.
*/

%!  categories(+Name, +Values:list, -Attribute) is det.
%
%   In Attribute, each of a column's Values stands for itself.
categories(Name, Values, Name-categories(Distinct)) :-
    sort(Values, Distinct).

%!  intervals(+Name, +Values:list, +Cuts:list(float), -Attribute) is det.
%
%   Attribute cuts a column of Values at Cuts.
intervals(Name, Values, Cuts, Name-intervals(Cuts, Missing)) :-
    findall(missing(value), memberchk(missing(value), Values), Missing).

%!  attribute_codes(+Attribute, +Values:list, -Codes:list(nonneg)) is det.
%
%   Codes has the code of each cell in Values.
attribute_codes(Name-Domain, Values, Codes) :-
    (   Domain = categories(Known)
    ->  findall(Value-Code, nth0(Code, Known, Value), Pairs),
        list_to_assoc(Pairs, Index),
        maplist(category_code(Name, Index), Values, Codes)
    ;   maplist(interval_code(Name, Domain), Values, Codes)
    ).

category_code(Name, Index, Value, Code) :-
    (   get_assoc(Value, Index, Found)
    ->  Code = Found
    ;   refuse(unseen(Name, Value))
    ).

interval_code(Name, intervals(Cuts, Missing), Value, Code) :-
    (   number(Value)
    ->  Number is float(Value),
        cuts_below(Cuts, Number, 0, Code)
    ;   Missing == [Value]
    ->  length([_|Cuts], Code)
    ;   Value == missing(value)
    ->  refuse(unseen(Name, Value))
    ;   refuse(not_numbers(Name, Value))
    ).

cuts_below(Cuts, Number, Count0, Count) :-
    (   Cuts = [Cut|Higher],
        Cut < Number
    ->  Count1 is Count0 + 1,
        cuts_below(Higher, Number, Count1, Count)
    ;   Count = Count0
    ).

%!  attribute_conditions(+Attribute, -Conditions:list) is det.
%
%   Conditions has, for each code, the condition that it alone meets.
attribute_conditions(Attribute, Conditions) :-
    findall(Condition, condition(Attribute, Condition), Conditions).

condition(Name-categories(Values), equals(Name, Value)) :-
    member(Value, Values).
condition(Name-intervals(Cuts, _), within(Name, Low, High)) :-
    append([open|Cuts], [open], Edges),
    nextto(Low, High, Edges).
condition(Name-intervals(_, [Missing]), equals(Name, Missing)).

%!  attribute_labels(+Attribute, -Labels:list) is det.
%
%   Labels has what each code stands for: a value, or an atom such as '(29.5, 41]'.
attribute_labels(Attribute, Labels) :-
    attribute_conditions(Attribute, Conditions),
    maplist(label, Conditions, Labels).

label(equals(_, Value), Value).
label(within(_, Low, High), Label) :-
    end_text(Low, '-inf', Left),
    end_text(High, inf, Right),
    (   High == open
    ->  format(atom(Label), "(~w, ~w)", [Left, Right])
    ;   format(atom(Label), "(~w, ~w]", [Left, Right])
    ).

end_text(End, Open, Text) :-
    (   End == open
    ->  Text = Open
    ;   float_text(End, Full),
        atomic_list_concat([Mantissa|Exponent], e, Full),
        once(( atom_concat(Short, '.0', Mantissa) ; Short = Mantissa )),
        atomic_list_concat([Short|Exponent], e, Text)
    ).
