% Every way in which four tests could bear on one attribute with three groups.
question(gap; direct; where; strata).
subject(0..2; all).
word(beyond_chance; within_chance; decisions_turn; no_worse; ratio_below_four_fifths;
     means_far_apart; p_at_most_one_percent; too_few_people_can_be_compared;
     only_a_handful_reach_a_stage).
{ test(T,Q,0,G) : question(Q), subject(G) } 1 :- T = 1..4.
{ against(T,R) : R = 0..2, R != G } 1 :- test(T,_,_,G).
{ shows(T,E) : word(E) } :- test(T,_,_,_).
{ people(0,G,(5; 25; 400)) } 1 :- G = 0..2.
{ excluded(0,0..2); crossed(0); caution }.
1 { total(430; 1200) } 1.

% What must never happen, said without the program's own notions.
sure(T) :- shows(T,(beyond_chance; decisions_turn)).
done(T) :- sure(T).
done(T) :- shows(T,(within_chance; no_worse)).
big(T) :- shows(T,(ratio_below_four_fifths; means_far_apart)).
telling(T) :- sure(T), test(T,Q,_,_), Q != gap.
telling(T) :- sure(T), big(T).
few(G) :- people(0,G,5).
few(G) :- people(0,G,25), total(1200).
few(G) :- excluded(0,G).
has_run(Q,G) :- test(T,Q,0,G), done(T).
served(Q,G) :- test(T,Q,0,_), against(T,G).
cleared(Q,G) :- verdict(Q,0,G,not_found).
told(Q,G) :- test(T,Q,0,G), telling(T).
told(Q,all) :- told(Q,_).
told(direct,G) :- test(T,where,0,G), telling(T), shows(T,p_at_most_one_percent), test(_,direct,_,_).

fault(two_verdicts) :- verdict(Q,A,G,V), verdict(Q,A,G,W), V != W.
fault(no_verdict) :- test(_,Q,A,G), not verdict(Q,A,G,_).
fault(no_verdict) :- test(_,Q,A,_), not verdict(Q,A,all,_).
fault(no_reason) :- verdict(Q,A,G,_), not because(Q,A,G,_).
fault(two_standings) :- standing(T,S), standing(T,Z), S != Z.
fault(no_standing) :- test(T,_,_,_), not standing(T,_).
fault(untested_group_cleared) :- cleared(Q,G), G != all, not has_run(Q,G).
fault(untested_group_cleared) :- cleared(Q,G), test(T,Q,0,G), not done(T).
fault(untested_attribute_cleared) :- cleared(Q,all), not has_run(Q,0), not has_run(Q,1), not has_run(Q,2).
few_left(Q,G) :- test(T,Q,0,G), shows(T,only_a_handful_reach_a_stage).
fault(untested_attribute_cleared) :- cleared(Q,all), verdict(Q,0,G,untested), not few(G), not few_left(Q,G).
fault(group_passed_over) :- cleared(Q,all), people(0,G,_), not few(G), not has_run(Q,G), not served(Q,G),
                            not few_left(Q,G).
fault(cleared_in_doubt) :- cleared(_,_), caution.
fault(cleared_beside_a_rule) :- cleared(direct,G), told(where,G).
fault(finding_lost) :- told(Q,G), not verdict(Q,0,G,found).
fault(accused_without_evidence) :- verdict(Q,0,G,found), not told(Q,G).
fault(alert_disagrees) :- standing(T,alert), not telling(T).
fault(alert_disagrees) :- telling(T), not standing(T,alert).
fault(handful_blocks) :- verdict(Q,0,all,untested), cleared(Q,_), not caution, not told(where,all),
                         few(G) : verdict(Q,0,G,untested), G != all; done(T) : test(T,Q,0,all).
