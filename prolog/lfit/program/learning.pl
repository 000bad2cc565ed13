:- module(lfit_learning,
          [ learn_program/4,            % +Table, +Target, +Options, -Program
            learn/4                     % +Algorithm, +Cells, +Target, -Rules
          ]).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [maplist/2, maplist/3, maplist/4, partition/4]).
:- use_module(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- use_module(library(lists), [member/2, nth0/3, selectchk/3]).
:- use_module(library(option), [option/2, option/3]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../table/attributes', [attribute_codes/3, attribute_labels/2, categories/3]).
:- use_module('../table/cells', [cell_columns/2, table_cells/4, table_option/1]).
:- use_module('../table/errors', [refuse/1]).
:- use_module('../table/fitting', [training_table/4]).
:- use_module('../table/lists', [transposed/2]).
:- use_module(induction, [induce/4]).

/** <module> Learn a program from a table */

%!  learn_program(+Table, +Target:atom, +Options:list, -Program:dict) is det.
%
%   Program explains the column Target from the other columns of Table, which is
%   a CSV file, a file of facts or a list of cells. Pass it to load_program/1 or
%   save_program/2. The options are those of table_cells/3, and these:
%
%     - algorithm(+Name)
%       `pride`, the default, finds enough minimal rules to explain every row.
%       `gula` finds all of them. `compact` finds a few that vote.
%     - weight(+Column)
%       How much each row counts. A row of weight 0 is left out.
%     - discretizer(+Method)
%       How numbers are cut: `caim`, the default, or `none`. With another program
%       here, its attributes are used again, as aip/3 needs.
%     - bins(+Bins)
%       The fewest bins that CAIM may make, or a list of `Column=Count` and
%       `Column=Cuts`. A target that holds measurements needs its cuts.
%     - keep(+Columns)
%       Use these although they look like ids, or like numbers with stray text.
%     - max_body(+Count)
%     - min_support(+Rows)
%       Limits on each rule. An exact program that they leave incomplete is `partial`.
%     - max_rules(+Count)
%       For `compact`, by default 20.
%
%   @error lfit(Why) if the table or an option cannot be used.
learn_program(Source, Target, Options, Program) :-
    must_be(atom, Target),
    must_be(list(compound), Options),
    partition(table_option, Options, TableOptions, Others),
    maplist(check_option, Others),
    option(algorithm(Algorithm), Options, pride),
    (   Algorithm \== compact,
        option(max_rules(Most), Options)
    ->  refuse(option(max_rules(Most), Algorithm))
    ;   true
    ),
    table_cells(Source, TableOptions, Cells, Defined),
    cell_columns(Cells, Columns),
    training_table(Columns, Target, Options, Table),
    induce(Table, Options, Kind, Rules),
    training(Table, Training),
    background(Options, Defined, Background),
    Program = program{kind:Kind, algorithm:Algorithm, features:Table.features, target:Table.target,
                      rules:Rules, training:Training, background:Background}.

check_option(Option) :-
    (   option_type(Option, Type)
    ->  arg(1, Option, Value),
        must_be(Type, Value)
    ;   domain_error(learn_option, Option)
    ).

option_type(algorithm(_), oneof([pride, gula, compact])).
option_type(weight(_), atom).
option_type(discretizer(Method), Type) :-
    (   is_dict(Method, program)
    ->  Type = dict
    ;   Type = oneof([caim, none])
    ).
option_type(bins(Bins), Type) :-
    (   is_list(Bins)
    ->  maplist(subsumes_term(_=_), Bins),
        Type = ground
    ;   Type = positive_integer
    ).
option_type(keep(_), list(atom)).
option_type(max_body(_), positive_integer).
option_type(min_support(_), nonneg).
option_type(max_rules(_), positive_integer).

%   A row is in conflict if its state was seen with two outcomes.
training(Table, training{rows:Rows, conflicting_rows:Conflicting, totals:Totals}) :-
    length(Table.outcomes, Rows),
    transposed(Table.codes, States),
    pairs_keys_values(Examples, States, Table.outcomes),
    keysort(Examples, Sorted),
    group_pairs_by_key(Sorted, Groups),
    aggregate_all(sum(Count),
                  ( member(_-Seen, Groups), sort(Seen, [_,_|_]), length(Seen, Count) ),
                  Conflicting),
    attribute_labels(Table.target, Labels),
    pairs_keys_values(Weighed, Table.outcomes, Table.weights),
    findall(Total,
            ( nth0(Code, Labels, _),
              aggregate_all(sum(Weight), member(Code-Weight, Weighed), Units),
              Total is float(Units rdiv Table.scale)
            ),
            Totals).

%   The program ends with the background knowledge, so that it runs on raw rows.
background(Options, Defined, Background) :-
    findall(Text,
            ( member(background(File), Options), read_file_to_string(File, Text, [encoding(utf8)]) ),
            Texts),
    (   Texts == []
    ->  Background = none
    ;   atomic_list_concat(Texts, '\n', Joined),
        Background = background{text:Joined, features:Defined}
    ).

%!  learn(+Algorithm, +Cells:list, +Target, -Rules:list) is det.
%
%   Rules lists `rule(Target=Value, Conditions, Support)`, where a condition
%   is `Attribute=Value`. Algorithm is `pride` or `gula`. Every value of Cells is
%   taken as it is, and may be any ground term.
%
%   @error existence_error(value, Row-Attribute) unless each row has exactly
%   one value for each attribute.
learn(Algorithm, Cells, Target, Rules) :-
    must_be(oneof([pride, gula]), Algorithm),
    must_be(ground, Cells),
    cell_columns(Cells, Columns0),
    (   selectchk(Target-Labels, Columns0, Columns)
    ->  true
    ;   ignore(memberchk(value(Row, _, _), Cells)),
        existence_error(value, Row-Target)
    ),
    maplist(as_it_is, [Target-Labels|Columns], [Head|Features], [Outcomes|Codes]),
    findall(1, member(_, Labels), Weights),
    induce(table{features:Features, codes:Codes, target:Head, outcomes:Outcomes,
                 weights:Weights, scale:1},
           [algorithm(Algorithm)], _, Found),
    maplist(plain_rule(Target), Found, Unsorted),
    msort(Unsorted, Rules).

as_it_is(Name-Values, Attribute, Codes) :-
    categories(Name, Values, Attribute),
    attribute_codes(Attribute, Values, Codes).

plain_rule(Target, Rule, rule(Target=Rule.outcome, Body, Rule.support)) :-
    findall(Name=Value, member(equals(Name, Value), Rule.body), Body).
