:- module(lfit_decimals,
          [ decimal_number/2,           % +Text, -Number
            as_written/2,               % +Number, -Exact
            float_text/2,               % +Float, -Text
            cut_between/3               % +Low, +High, -Cut
          ]).
:- use_module(library(dcg/basics), [digits//1]).
:- use_module(library(lists), [append/3]).

/** <module> Numbers as people write them

A cell's 0.1 is the decimal one tenth, and not the float beside it. Cuts and
weights are worked out on those decimals, as exact fractions.
*/

%!  decimal_number(+Text:text, -Number:number) is semidet.
%
%   Text is a plain decimal such as `-3`, `.5` or `1e-5`. Prolog's own syntax
%   would refuse two of those, and would accept `0x1A`. A whole Number is an
%   integer, so that `1.0` and `1` are one category.
decimal_number(Text, Number) :-
    atom_codes(Text, Codes),
    phrase(decimal(Digits, Exponent), Codes),
    (   Exponent =:= 0
    ->  Number = Digits
    ;   catch(decimal_float(Digits, Exponent, Float), error(syntax_error(_), _), fail),
        (   Float =:= float_integer_part(Float),
            abs(Float) < 2 ** 53
        ->  Number is integer(Float)
        ;   Number = Float
        )
    ).

%   The number is Digits times ten to the Exponent.
decimal(Digits, Exponent) -->
    sign(Sign),
    digits(Whole),
    ( "." -> digits(Fraction) ; { Fraction = [] } ),
    { append(Whole, Fraction, [First|Rest]) },
    (   ( "e" ; "E" )
    ->  sign(Way), digits([D|Ds]), { number_codes(Power, [D|Ds]) }
    ;   { Way = 1, Power = 0 }
    ),
    !,
    { number_codes(Size, [First|Rest]),
      length(Fraction, Places),
      Digits is Sign * Size,
      Exponent is Way * Power - Places
    }.

sign(Sign) -->
    (   "-"
    ->  { Sign = -1 }
    ;   ( "+" -> [] ; [] ),
        { Sign = 1 }
    ).

decimal_float(Digits, Exponent, Float) :-
    format(codes(Codes), "~d.0e~d", [Digits, Exponent]),
    number_codes(Float, Codes).

%!  as_written(+Number:number, -Exact:rational) is det.
%
%   Exact is the shortest decimal that reads back as Number.
as_written(Number, Exact) :-
    (   float(Number)
    ->  shortest(Number, Digits, Exponent),
        power_of_ten(Exponent, Scale),
        Exact is Digits * Scale
    ;   Exact = Number
    ).

shortest(Float, Digits, Exponent) :-
    between(0, 16, Places),
    format(codes(Codes), "~*e", [Places, Float]),
    phrase(decimal(Digits, Exponent), Codes),
    catch(decimal_float(Digits, Exponent, Same), error(syntax_error(_), _), fail),
    Same =:= Float,
    !.

power_of_ten(Exponent, Power) :-
    Power is 10 ^ max(Exponent, 0) rdiv 10 ^ max(-Exponent, 0).

%!  float_text(+Float:float, -Text:atom) is det.
%
%   Text is the shortest that reads back as Float, in any Prolog and in JSON.
float_text(Float, Text) :-
    shortest(Float, Digits, Exponent),
    (   ( Float =:= 0 ; abs(Float) >= 1.0e-4, abs(Float) < 1.0e16 )
    ->  Places is max(-Exponent, 1),
        format(atom(Text), "~*f", [Places, Float])
    ;   Size is abs(Digits),
        atom_length(Size, Length),
        Places is max(Length - 1, 1),
        format(atom(Text), "~*e", [Places, Float])
    ).

%!  cut_between(+Low:float, +High:float, -Cut:float) is det.
%
%   Cut parts two neighboring values. It is their midpoint if that has at most
%   seven digits, and else the shortest decimal in the middle half of the gap.
cut_between(Low, High, Cut) :-
    as_written(Low, Start),
    as_written(High, Stop),
    Middle is (Start + Stop) rdiv 2,
    (   rounded(Middle, 7, _, Cut),
        Cut =:= float(Middle),
        Low < Cut, Cut < High
    ->  true
    ;   between(1, 17, Digits),
        rounded(Middle, Digits, Near, Cut),
        Low =< Cut, Cut < High,
        abs(Near - Middle) =< (Stop - Start) rdiv 4
    ->  true
    ;   Cut = Low
    ).

%   Keep Count significant digits, and round a half to the even digit.
rounded(Exact, Count, Near, Float) :-
    magnitude(Exact, Magnitude),
    Exponent is Magnitude - Count + 1,
    power_of_ten(Exponent, Scale),
    Scaled is Exact rdiv Scale,
    Up is floor(Scaled + 1 rdiv 2),
    (   Up - Scaled =:= 1 rdiv 2
    ->  Digits is Up - Up mod 2
    ;   Digits = Up
    ),
    Near is Digits * Scale,
    decimal_float(Digits, Exponent, Float).

magnitude(Exact, Magnitude) :-
    Top is numerator(abs(Exact)),
    Bottom is denominator(Exact),
    atom_length(Top, Above),
    atom_length(Bottom, Below),
    Most is Above - Below,
    power_of_ten(Most, Power),
    (   abs(Exact) >= Power
    ->  Magnitude = Most
    ;   Magnitude is Most - 1
    ).
