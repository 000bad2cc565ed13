value(Row, burden, Burden) :-
    value(Row, debt, Debt), value(Row, income, Income), Burden is Debt / Income.
