% To reason over all states, and not over a table, state either of these:
%   any_state(Row)             Row takes every value in each feature's domain/2, except where you
%                              give it a value/3 fact.
%   same_but(Row,Other,Column) Both take every state, and agree on all that Column cannot change.
% Narrow a row to some numbers with in_range(Row,Feature,Low,High), which includes both ends. They
% are whole numbers, #inf or #sup. Do not compare a value with a number: a bin is a string.
% Then forbid whatever would satisfy your claim. No answer set means that the claim is proved.
% A domain holds the values that training saw. Add unseen(Row,Feature) to let it have another.
#defined same_but/3. #defined unseen/2. #defined incomplete/1. #defined computed/1.
#defined feature/1. #defined reads/2. #defined rank/3. #defined in_range/4. #defined spans/4.

any_state(Row) :- same_but(Row,_,_).
any_state(Row) :- same_but(_,Row,_).
any_state(Row) :- in_range(Row,_,_,_).
row(Row) :- any_state(Row).

% A joined hash lists only the combinations that training saw, though ordinary numbers give others.
may_lack(Row,A) :- any_state(Row), incomplete(A).
may_lack(Row,A) :- unseen(Row,A).
{ value(Row,A,V) : domain(A,V) } <= 1 :- any_state(Row), feature(A).
:- any_state(Row), feature(A), not may_lack(Row,A), not value(Row,A,V) : domain(A,V).

% Background knowledge may compute a feature from any column. A misspelt column leaves every
% feature free, so that it gives a counterexample and not a false proof.
moves(A,Column) :- reads(A,Column).
moves(A,Column) :- same_but(_,_,Column), computed(A).
unknown_column(Column) :- same_but(_,_,Column), not reads(_,Column).
held(Row,Other,A) :- same_but(Row,Other,Column), feature(A), not moves(A,Column),
                     not unknown_column(Column).
:- held(Row,Other,A), value(Row,A,V), domain(A,V), not value(Other,A,V).
:- held(Row,Other,A), value(Other,A,V), domain(A,V), not value(Row,A,V).

% level(Row,Attribute,Rank) orders the values of a feature, or the predictions of a target.
level(Row,A,N) :- any_state(Row), value(Row,A,V), feature(A), rank(A,V,N).
level(Row,T,N) :- any_state(Row), predict(Row,T,V), rank(T,V,N).

% A range on a feature that has no numbers narrows nothing, so it too gives no false proof.
unknown_column(A) :- in_range(_,A,_,_), #false : feature(A), spans(A,_,_,_).
:- in_range(Row,A,Low,High), not unknown_column(A),
   not value(Row,A,V) : spans(A,V,Least,Most), Least <= High, Low <= Most.

% A string sorts after every number, so value(Row,A,X), X < 25 would match no bin and prove
% anything. The row therefore also has its bin's least and greatest numbers, and its round ones.
round_number(-99..99). round_number((10..99) * 10**(1..7)).
stand_in(Row,A,(Least;Most)) :- any_state(Row), value(Row,A,V), spans(A,V,Least,Most), V >= "".
stand_in(Row,A,N) :- any_state(Row), value(Row,A,V), spans(A,V,Least,Most),
                     round_number(N), Least < N, N < Most.
value(Row,A,N) :- stand_in(Row,A,N).

unknown_value(Row,A,V) :- any_state(Row), value(Row,A,V), not domain(A,V), not stand_in(Row,A,V).

#show value(Row,A,V) : any_state(Row), value(Row,A,V), not stand_in(Row,A,V).
#show unknown_column/1.
#show unknown_value/3.
