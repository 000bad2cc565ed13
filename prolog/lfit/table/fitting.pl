:- module(lfit_fitting,
          [ training_table/4            % +Columns, +Target, +Options, -Table
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/2, maplist/3, maplist/4,
                               partition/4]).
:- use_module(library(lists), [last/2, member/2, selectchk/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module(attributes, [attribute_codes/3, categories/3, intervals/4]).
:- use_module(caim, [caim/3]).
:- use_module(decimals, [as_written/2, decimal_number/2]).
:- use_module(errors, [refuse/1]).

/** <module> Give each column of a table its part, and fit its attribute */

%!  training_table(+Columns:list(pair), +Target, +Options:list, -Table:dict) is det.
%
%   Table has the fitted `features` and `target`, the `codes` of each feature in
%   each row, and each row's `outcomes` and `weights`. Weights are integers, which
%   are `scale` times the given ones. Options are those of learn_program/4.
training_table(Columns0, Target, Options, Table) :-
    maplist(check_cells, Columns0),
    option(keep(Kept), Options, []),
    option(bins(Bins), Options, []),
    forall(( member(Name, Kept) ; is_list(Bins), member(Name=_, Bins) ),
           take_column(Name, Columns0, _, _)),
    weighed_rows(Columns0, Options, Columns1, Weights, Scale),
    take_column(Target, Columns1, Labels, Columns2),
    (   memberchk(missing(value), Labels)
    ->  print_message(warning, lfit(no_outcome(Target)))
    ;   true
    ),
    usable_columns(Columns2, Kept, Columns),
    target_attribute(Target-Labels, Options, Head),
    attribute_codes(Head, Labels, Outcomes),
    (   sort(Outcomes, [_,_|_])
    ->  pairs_keys_values(Classes, Outcomes, Weights)
    ;   refuse(one_outcome(Target))
    ),
    maplist(feature(Classes, Options), Columns, Features, Codes),
    Table = table{features:Features, codes:Codes, target:Head, outcomes:Outcomes,
                  weights:Weights, scale:Scale}.

check_cells(Name-Values) :-
    forall(( member(Value, Values), \+ ( atom(Name), is_cell(Value) ) ), refuse(cell(Name, Value))).

is_cell(Value) :-
    (   float(Value)
    ->  abs(Value) < inf
    ;   once(( atom(Value) ; integer(Value) ; Value == missing(value) ))
    ).

take_column(Name, Columns, Values, Others) :-
    (   selectchk(Name-Values, Columns, Others)
    ->  true
    ;   pairs_keys(Columns, Names),
        refuse(no_column(Name, Names))
    ).

%   Rows of weight zero are dropped, and the rest are scaled by a power of ten.
weighed_rows(Columns0, Options, Columns, Weights, Scale) :-
    (   option(weight(Name), Options)
    ->  take_column(Name, Columns0, Given, Others),
        forall(( member(Cell, Given), \+ ( number(Cell), Cell >= 0 ) ), refuse(weight(Name, Cell))),
        maplist(weighty_cells(Given), [Name-Given|Others], [_-Positive|Columns]),
        maplist(as_written, Positive, Exact),
        foldl(widen_scale, Exact, 1, Scale),
        findall(Weight, ( member(Each, Exact), Weight is Each * Scale ), Weights)
    ;   Columns = Columns0,
        Scale = 1,
        findall(1, ( Columns = [_-Cells|_], member(_, Cells) ), Weights)
    ),
    (   Weights == []
    ->  refuse(no_rows)
    ;   true
    ).

weighty_cells(Weights, Name-Cells0, Name-Cells) :-
    pairs_keys_values(Rows, Weights, Cells0),
    findall(Cell, ( member(Weight-Cell, Rows), Weight > 0 ), Cells).

widen_scale(Exact, Scale0, Scale) :-
    (   Scale0 mod denominator(Exact) =:= 0
    ->  Scale = Scale0
    ;   Scale1 is 10 * Scale0,
        widen_scale(Exact, Scale1, Scale)
    ).

%   An id, or numbers that were read as text, would let the rules name single rows.
usable_columns(Columns0, Kept, Columns) :-
    forall(( member(Name-Values, Columns0), \+ memberchk(Name, Kept), stray_text(Values, Text) ),
           refuse(stray_text(Name, Text))),
    partition(is_id(Kept), Columns0, Ids, Columns),
    forall(member(Name-_, Ids), print_message(warning, lfit(left_out(Name)))),
    (   Columns == []
    ->  refuse(no_features)
    ;   true
    ).

stray_text(Values, Text) :-
    sort(Values, Distinct),
    partition(looks_numeric, Distinct, Numeric, Others),
    length(Numeric, Many),
    length(Others, Few),
    Many > max(2 * Few, 10),
    once(( member(Text, Distinct), atom(Text), \+ decimal_number(Text, _) )).

looks_numeric(Value) :-
    (   atom(Value)
    ->  split_string(Value, ",. ", "$%+-\x20AC\\xA3\", Parts),
        atomic_list_concat(Parts, Digits),
        decimal_number(Digits, _)
    ;   number(Value)
    ).

is_id(Kept, Name-Values) :-
    \+ memberchk(Name, Kept),
    length(Values, Rows),
    Rows >= 20,
    sort(Values, Distinct),
    length(Distinct, Rows),
    (   maplist(integer, Distinct)
    ->  Distinct = [First|_],
        last(Distinct, Last),
        Last - First < 2 * Rows
    ;   maplist(atom, Distinct)
    ).

target_attribute(Name-Values, Options, Attribute) :-
    (   given_attribute(Name-Values, Options, Given)
    ->  Attribute = Given
    ;   sort(Values, Distinct),
        include(number, Distinct, Numbers),
        length(Numbers, Count),
        Count > 20
    ->  refuse(measured_target(Name))
    ;   categories(Name, Values, Attribute)
    ).

feature(Classes, Options, Name-Values, Attribute, Codes) :-
    exclude(==(missing(value)), Values, Present),
    (   given_attribute(Name-Values, Options, Given)
    ->  Attribute = Given
    ;   \+ option(discretizer(none), Options),
        Present = [_|_],
        maplist(number, Present)
    ->  once(( bins_of(Name, Options, Least) ; Least = 2 )),
        pairs_keys_values(Rows, Values, Classes),
        exclude(subsumes_term(missing(value)-_), Rows, Examples),
        caim(Examples, Least, Cuts),
        intervals(Name, Values, Cuts, Attribute)
    ;   categories(Name, Values, Attribute)
    ),
    attribute_codes(Attribute, Values, Codes).

%   An attribute is given by its cuts, or by another program that has it.
given_attribute(Name-Values, Options, Attribute) :-
    (   bins_of(Name, Options, Numbers),
        is_list(Numbers)
    ->  findall(Cut, ( member(Number, Numbers), Cut is Number + 0.0 ), Cuts),
        intervals(Name, Values, Cuts, Attribute)
    ;   option(discretizer(Program), Options),
        is_dict(Program, program),
        Attribute = Name-_,
        memberchk(Attribute, [Program.target|Program.features])
    ).

bins_of(Name, Options, Bins) :-
    option(bins(Given), Options),
    (   is_list(Given)
    ->  memberchk(Name=Bins, Given)
    ;   Bins = Given
    ),
    (   ( integer(Bins), Bins > 1 ; is_list(Bins), maplist(number, Bins), sort(Bins, Bins) )
    ->  true
    ;   refuse(bins(Name, Bins))
    ).
