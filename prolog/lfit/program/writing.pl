:- module(lfit_writing,
          [ program_text/2              % +Program, -Text
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(pairs), [pairs_keys_values/3, pairs_values/2]).
:- use_module(library(readutil), [read_file_to_string/3]).
:- use_module('../table/attributes', [attribute_labels/2]).
:- use_module(terms, [json//1, portable//1]).

/** <module> Write a program as program.pl

This is the file that lfitx/_io/export/prolog.py writes, and both take its fixed
parts from the folder `export`.
*/

%!  program_text(+Program:dict, -Text:string) is det.
%
%   Text has the rules as clauses and as data, the attributes, and the code that
%   predicts. It needs no library.
program_text(Program, Text) :-
    with_output_to(string(Text), write_program(Program)).

write_program(Program) :-
    promise(Program.kind, Promise),
    format("% A logic program from lfitx.~n% ~w~n", [Promise]),
    fixed_part('preamble.pl'),
    nl,
    fact(program_kind(Program.kind)),
    fact(program_credit(all)),
    nl,
    Target-_ = Program.target,
    Rules = Program.rules,
    forall(nth1(Number, Rules, Rule), rule_clause(Number, Target, Rule)),
    format("~n% program_rule(Number, Target, Value, Conditions, ~w)~n",
           ['Support, Weight, Confidence, Vote']),
    forall(nth1(Number, Rules, Rule), rule_fact(Number, Target, Rule)),
    format("~n% The attributes, as they were fitted.~n"),
    forall(attribute_fact(Program, Fact), fact(Fact)),
    nl,
    fixed_part('runtime.pl'),
    description(Program),
    definitions(Program.background).

promise(exact, 'Exact: no rule matches a training state that lacks its outcome.').
promise(partial, 'PARTIAL: rules are missing, so some rows may be unexplained.').
promise(approximate, 'APPROXIMATE: its rules may be wrong for some rows.').

fixed_part(Name) :-
    module_property(lfit_writing, file(Here)),
    file_directory_name(Here, Folder),
    atomic_list_concat([Folder, '..', export, Name], /, File),
    read_file_to_string(File, Text, [encoding(utf8)]),
    write(Text).

fact(Term) :-
    once(phrase(portable(Term), Codes)),
    format("~s.~n", [Codes]).

rule_clause(Number, Target, Rule) :-
    (   Rule.confidence == undefined
    ->  Precision = undefined
    ;   format(atom(Precision), "~3f", [Rule.confidence])
    ),
    format("% Rule ~d: support ~d, weight ~15g, precision ~w, vote ~d~n",
           [Number, Rule.support, Rule.weight, Precision, Rule.vote]),
    goal_on_row(outcome(Target, Rule.outcome)),
    format(" :-~n    row(Row)"),
    Body = Rule.body,
    forall(member(Condition, Body), ( format(",~n    "), goal_on_row(Condition) )),
    format(".~n").

goal_on_row(Term) :-
    Term =.. [Name|Arguments],
    format("~w(Row", [Name]),
    forall(( member(Argument, Arguments), once(phrase(portable(Argument), Codes)) ),
           format(", ~s", [Codes])),
    write(')').

rule_fact(Number, Target, Rule) :-
    fact(program_rule(Number, Target, Rule.outcome, Rule.body, Rule.support, Rule.weight,
                      Rule.confidence, Rule.vote)).

attribute_fact(Program, feature(Name)) :-
    member(Name-_, Program.features).
attribute_fact(Program, preference(Target, Values)) :-
    Target-_ = Program.target,
    attribute_labels(Program.target, Labels),
    pairs_keys_values(Weighed, Program.training.totals, Labels),
    sort(1, @>=, Weighed, Heaviest),
    pairs_values(Heaviest, Values).
attribute_fact(Program, cuts(Name, Cuts)) :-
    append(Program.features, [Program.target], Attributes),
    member(Name-intervals(Cuts, _), Attributes).
attribute_fact(Program, category(Name, Value)) :-
    member(Name-Domain, Program.features),
    ( Domain = categories(Values) ; Domain = intervals(_, Values) ),
    member(Value, Values).
attribute_fact(Program, category(Target, Label)) :-
    Target-_ = Program.target,
    attribute_labels(Program.target, Labels),
    member(Label, Labels).
attribute_fact(Program, derived(Target, bins(Target, Cuts, Labels))) :-
    Target-intervals(Cuts, _) = Program.target,
    attribute_labels(Target-intervals(Cuts, []), Labels).

%   What lfitx.read_rules needs besides the rules, in the form of model.json.
description(Program) :-
    Target-_ = Program.target,
    Training = Program.training,
    maplist(attribute_object, [Program.target|Program.features], [Head|Features]),
    Summary = object([name-Target, rows-Training.rows, conflicting_rows-Training.conflicting_rows,
                      totals-Training.totals]),
    Background = Program.background,
    (   Background == none
    ->  More = []
    ;   More = [background-object([text-Background.text, features-Background.features,
                                   reads-object([])])]
    ),
    Details = object([algorithm-Program.algorithm, credit-all]),
    once(phrase(json(object([format-2, kind-Program.kind, details-Details, features-Features,
                             targets-[Head], training-[Summary]|More])),
                Codes)),
    format("~n% The attributes again, for lfitx.read_rules. Leave this line whole.~n"),
    format("%lfitx ~s~n", [Codes]).

attribute_object(Name-Domain, object([name-Name|Pairs])) :-
    domain_pairs(Domain, Pairs).

domain_pairs(categories(Values), [type-categories, values-Values]).
domain_pairs(intervals(Cuts, Missing), [type-intervals, cuts-Cuts, missing-truth(Bool)]) :-
    (   Missing == []
    ->  Bool = false
    ;   Bool = true
    ).

definitions(Background) :-
    (   Background == none
    ->  true
    ;   format("~n% The background knowledge that the program was learned with. ~w~n",
               ['It is the user\'s own code.']),
        format(":- discontiguous(value/3).~n"),
        Features = Background.features,
        forall(member(Name, Features), fact(background_feature(Name))),
        format("~n~w~n", [Background.text])
    ).
