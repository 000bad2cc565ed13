% predict(?Row, ?Target, ?Value): the matching rules vote. The preference order
% breaks ties, and its first value is the outcome of a row with no votes.
predict(Row, Target, Value) :-
    row(Row),
    preference(Target, [First|Others]),
    votes(Row, Target, First, Votes),
    elect(Others, Row, Target, First, Votes, Winner),
    Value = Winner.

elect([], _, _, Winner, _, Winner).
elect([Rival|Others], Row, Target, Leader, Most, Winner) :-
    votes(Row, Target, Rival, Votes),
    (   Votes > Most
    ->  elect(Others, Row, Target, Rival, Votes, Winner)
    ;   elect(Others, Row, Target, Leader, Most, Winner)
    ).

% votes(+Row, +Target, +Value, -Total): the votes for one outcome.
votes(Row, Target, Value, Total) :-
    findall(Vote,
            ( program_rule(_, Target, Value, Body, _, _, _, Vote), meets_all(Body, Row) ),
            Votes),
    sum_list(Votes, Total).

% row(?Row): Row has at least one value/3 fact.
row(Row) :-
    (   ground(Row)
    ->  once(stated_row(Row))
    ;   findall(Each, stated_row(Each), Rows0),
        sort(Rows0, Rows),
        member(Row, Rows)
    ).

% The definition of a feature may need its row to be known, so it lists no rows.
stated_row(Row) :-
    (   background_feature(_)
    ->  clause(value(Row, Column, _), true),
        \+ background_feature(Column)
    ;   value(Row, _, _)
    ).

% raw_cell(+Row, +Column, -Raw): where a definition fails, the cell is empty.
raw_cell(Row, Column, Raw) :-
    (   value(Row, Column, Found)
    ->  Raw = Found
    ;   background_feature(Column),
        Raw = missing(value)
    ).

meets_all(Conditions, Row) :-
    forall(member(Condition, Conditions), meets(Condition, Row)).

% meets(+Condition, +Row): a condition of program_rule/8 holds for Row.
meets(equals(Attribute, Value), Row) :- equals(Row, Attribute, Value).
meets(differs(Attribute, Value), Row) :- differs(Row, Attribute, Value).
meets(within(Attribute, Low, High), Row) :- within(Row, Attribute, Low, High).

equals(Row, Attribute, Value) :-
    reading(Row, Attribute, Found),
    same(Found, Value).

% A value that training never saw meets no condition, not even this one.
differs(Row, Attribute, Value) :-
    reading(Row, Attribute, Found),
    \+ same(Found, Value),
    known(Attribute, Found).

% within(+Row, +Attribute, +Low, +High): Low < X =< High, where `open` is no bound.
within(Row, Attribute, Low, High) :-
    measurement(Row, Attribute, Found),
    Found \== missing(value),
    X is float(Found),
    ( Low == open -> true ; X > Low ),
    ( High == open -> true ; X =< High ).

same(A, B) :-
    ( number(A), number(B) -> A =:= B ; A == B ).

known(Attribute, Value) :-
    (   cuts(Attribute, _), number(Value)
    ->  true
    ;   once(( category(Attribute, Known), same(Value, Known) ))
    ).

% reading(+Row, +Attribute, -Value): the raw value, or the label of a group or of
% a binned target. A count that training never saw reads as the nearest it did.
reading(Row, Attribute, Value) :-
    (   derived(Attribute, Recipe)
    ->  code(Recipe, Row, Value)
    ;   cuts(Attribute, _)
    ->  measurement(Row, Attribute, Value)
    ;   raw_cell(Row, Attribute, Raw),
        (   number(Raw), counts(Attribute, Cuts, Counts)
        ->  bin_code(Cuts, Counts, Raw, Value)
        ;   category_term(Raw, Value)
        )
    ).

% A cell of the wrong type would meet no condition and so change the vote unseen.
measurement(Row, Column, X) :-
    raw_cell(Row, Column, X),
    (   ( number(X) ; X == missing(value) )
    ->  true
    ;   throw(error(type_error(number, value(Row, Column, X)), _))
    ).

% A category of 19 digits or more is listed as an atom, which any Prolog can hold.
category_term(Raw, Value) :-
    (   atom(Raw)
    ->  Value = Raw
    ;   integer(Raw), abs(Raw) >= 1000000000000000000
    ->  number_codes(Raw, Digits),
        atom_codes(Value, Digits)
    ;   ( number(Raw) ; Raw == missing(value) ; nonvar(Raw), Raw = code_points(_) )
    ->  Value = Raw
    ;   throw(error(type_error(atom, Raw), _))
    ).

code(bins(Column, Cuts, Codes), Row, Code) :-
    measurement(Row, Column, X),
    (   X == missing(value)
    ->  Code = X
    ;   bin_code(Cuts, Codes, X, Code)
    ).
code(clusters(Columns, Scales, Centroids), Row, Code) :-
    maplist(measurement(Row), Columns, Point),
    (   member(X, Point), \+ number(X)
    ->  Code = missing(value)
    ;   nearest(Centroids, Scales, Point, none, Code)
    ).
code(joined(Recipes), Row, Code) :-
    joined_code(Recipes, Row, '', Code).

bin_code([], [Code], _, Code).
bin_code([Cut|Cuts], [Here|Codes], X, Code) :-
    ( float(X) =< Cut -> Code = Here ; bin_code(Cuts, Codes, X, Code) ).

nearest([], _, _, _-Code, Code).
nearest([Here-Centroid|Centroids], Scales, Point, Best, Code) :-
    distance(Point, Centroid, Scales, 0.0, Distance),
    (   Best = Least-_, Least =< Distance
    ->  nearest(Centroids, Scales, Point, Best, Code)
    ;   nearest(Centroids, Scales, Point, Distance-Here, Code)
    ).

distance([], [], [], Distance, Distance).
distance([X|Point], [C|Centroid], [Scale|Scales], Sum0, Distance) :-
    Gap is (float(X) - C) / Scale,
    Sum is Sum0 + Gap * Gap,
    distance(Point, Centroid, Scales, Sum, Distance).

joined_code([], _, Code, Code).
joined_code([Recipe|Recipes], Row, Code0, Code) :-
    code(Recipe, Row, Part),
    ( Part == missing(value) -> atom_concat(Code0, '?', Code1) ; atom_concat(Code0, Part, Code1) ),
    joined_code(Recipes, Row, Code1, Code).
