# The English that marks what is said of a concept. The patterns are those of a pack's phrases.
# A longer phrase hides those inside it.

# The base form is a command, and the other forms say that it is done. Irregular ones are spelled.
verbs: [give giving gave given, push, start, begin beginning began begun, restart, resume, continue,
  commence, recommence, initiate, run running ran, hang hanging hung, put putting,
  pop popping popped, place, apply applying applied, attach, connect, stick sticking stuck,
  slap slapping slapped, hook, insert, site, establish, obtain, secure, pass, drill, administer,
  inject, infuse, bolus, deliver, repeat, titrate, squeeze, spray, jab jabbing jabbed, nebulise,
  nebulize, add, check, recheck, assess, reassess, analyse, analyze, measure, test, examine,
  inspect, review, feel feeling felt, palpate, listen, auscultate, look, shine shining shone, cycle,
  recycle, take taking took taken, do doing done, perform, send sending sent, turn, switch,
  increase, crank, call, page, bleep, phone, ring ringing rang rung,
  dial dialling dialled dialing dialed, summon, activate, shout, alert, press, pull, hit hitting,
  shock, defibrillate, zap zapping zapped, charge, precharge, recharge, pace, fire, ventilate,
  assist, intubate, cannulate, compress, pump, open, raise, lift, lay laying laid, suction, roll,
  swap swapping swapped, throw throwing threw, use, load, treat, reverse, confirm, finish, flush,
  swallow, prick, pour, slam slamming slammed, whack, top topping topped]

# Someone asks for it.
request: [can|could you|someone|somebody|we|i|anyone|anybody, would|will you|someone|somebody,
  can|could 1 of you, may i have, could|can he|she have|get, do you mind, why do not you|we, let us,
  go ahead (and), i|we need|want, i|we would like, i am going to need,
  he|she|patient|this (really|now) needs, needs ~ (to), need|needs to, time for|to,
  he|she can have|get, you can, we can, we|you should|must, we|you have (got) to, make sure,
  see|check|confirm|verify if|whether|that, find out, be good to, feel free, carry on, keep (on),
  go on|for|with|again, same again, follow that|it|up with, try, do not forget, who can,
  is|are needed|due|required|indicated (now) $, let him|her have, ^ repeating, he|she is due,
  you are on, tell me what|the|his|her|how, can i ask you, need someone|somebody|you,
  want someone|somebody|you, is someone|somebody|anyone free to]
command: [get, have a|another (quick|good|little) look|listen|feel, stop|pause|hold for|to,
  ^ back to, lie, jump, grab a quick, proceed,
  grab ~ pressure|bp|sugar|glucose|fingerstick|rhythm|pulse, bang, drop, see, straight back, go to,
  bag|tube him|her|them, read]
please: [please, for me $, would|will|could|can you $]
urge: [stat, now, asap, immediately, urgently, quickly, straight|right away, go $]
intent: [i|we will, am|are going|about to, let me]
later: [next cycle|time|round|step, later, afterwards, shortly, soon, eventually, tomorrow, is next,
  in <n> minute|minutes|hour|hours, is|are due in|at, after $]

prepare: [^ have the|a|an|some|another, go and get, get ... together, unopened,
  draw*|drew|pull*|mix*|make|making|made|set|setting|warm|line ... up, draw, drawing, drawn, ready,
  prepar*, prep|prepped|prepping, prime|primed|priming, spike|spiked|spiking a|an|the|some|another,
  spiked, dilut*, reconstitut*, mix|mixing|mixed, assembl*, stand|standing by, standby, fetch*,
  bring*, brought in|over|the|a|some, grab|grabbed|grabbing,
  find|finding me|a|an|some|another|us|the, locate, handy, to|on|at hand, nearby, close by,
  keep ... close|near, available, within reach, waiting, at|by the|his|her bedside|head|bed,
  on the side|tray|table, for later|afterwards|when, just in case, in case $,
  if need|needed|necessary, if we need|want, lay|laid|set|dig|break out, get set, be set,
  get|getting|got|take|pull ... ... out, leave ... ... out on, get ... set, set for,
  pull an|a|some|another amp|amps|vial,
  from|off|of the|that (<n>|top|second|drug|crash|code|med|anaphylaxis) cart|trolley|drawer|cupboard|cabinet|fridge|shelf|wall|box|warmer|pyxis|omnicell|store*|room|wrapper|packet,
  from pharmacy|stores, crack* open, unwrap*, unpack*,
  open (a|another|up) set|pack|packet|box|vial|amp|ampoule, coming up in, coming up $,
  is|are coming at|in, in <n> seconds, <n> seconds to|until|till, clamped, get in|into position,
  lined up, hang|hold on to it|them, hold them|it $, is|are here, got|have ... ... here $,
  so it is there, clear for, in a syringe, in my|your hand, for the next cycle|round|check|loop,
  dial in, kit|tray|equipment|cylinder|supplies, for the transfer, i|we will need|want,
  going to need|want, wait for my, on my word|say|mark, sit tight, you are next|up, to keep]

done: [we gave|did|shocked, in progress, under way, underway, ongoing, is|are continuous, going, flowing, misting,
  achieved, went in|into|through (at), gone in|into|through|out|up, ^ did a|an|another,
  had another listen|look|feel, is|has (just) gone $, on board, having,
  had a (quick|good) listen|look|feel, came|come back|up|down, is|are back, reads, reading, shows,
  showing, did, got, getting, hear, received, been made, pausing|stopping to|for, receiving,
  successful*, capturing, working, sorted, drunk, complete*, i can feel|hear|see,
  bagging|bagged|tubing|tubed, just|now had, is|has|have (been) run|put|hit, i (just) put|hit,
  on his|her first|second|third]
# These count only after the concept,
in_place: [in, on, is|are|all|both|now|and (all|both|now|back|nearly) in|on|up|through|away,
  is|are good, in place|situ|position, wide open, is|are open, call is|has (gone) out]
# and these only before it.
state: [i|we have|am|are, that|this|there|it|here is, he|she|patient is|has, i|we]
just: [just, another, now, as we speak, second|seconds|moment|moments ago, from me]
# It may be on the timeline already.
recap: [we gave|did|shocked, went into, has|have (already|only|also) had, he|she is (already|only|also) had,
  <n> shocks|doses|rounds, we have (only|already) given|done|delivered <n>, already,
  that|it|this was, went in at, still, was|were given|delivered|started|done, for the record]

not: [converted|shocked|got him|her out of,
  ^ did|could|can|is|are|was|has|does|should|would not, no call for, no (need), no need to|for,
  no longer, not, never, nobody, none, nothing, neither, nor, without, yet to,
  is|are|come|now out of, unable to, failed to, negative for, instead of, rather than, ruled out,
  lost|missed, pulled ~ iv|line|cannula|tube out, too early|soon|late for|to, no point]
refuse: [hold|holding|held (off|back) (on|with), withhold*|withheld, stop|stopping|stopped, skip*,
  cancel*, quit, abandon*, hang fire, forget, scratch, scrap, omit, avoid*, leave, ditch, dump*,
  disarm*, abort*, belay, cease, halt, clamp, park, pause|pausing|paused, discontinu*, wait on|with,
  defer*, delay*, enough, refus*|declin*, nix, remov*, turn*|switch*|take ... off,
  put that|the|it ... down|back|away $]
# Only after the concept.
unwanted: [can|will wait, fail*, contraindicated, unnecessary, pointless, is|are off|out $, on hold,
  blown, blew, tissued, infiltrated, come|came|fallen|fell|pulled out|off, unsuccessful, resolved,
  disconnected, to be done|given, ruled out, outstanding]
# Not done, rather than not wanted.
not_yet: [yet, has|have|had|is|are|am not, nobody, still]

# At the start of a clause, these open a question.
ask: [what|why|how|who|where|which|whose, at what,
  when is|was|did|does|do|are|were|should|will|can|would,
  is|are|was|has|does|did|should|shall|would|could, any, want,
  is|are|was|has|does|did|should|would|could not i|we|you|he|she|it|they|that|this|there,
  were|will|can|might|am (not) i|we|you|he|she|it|they|there|that|this|the|his|her|a|an|any,
  have|do (not) i|we|you|they, do steroids|antihistamines|fluids,
  do the|his|her|these ... need|go|look|work|have|feel|sound]
# A condition makes its whole sentence hypothetical,
if: [if, to summarise|summarize|recap, in summary, unless, whether, suppos*, assuming, provided, otherwise, in the event, as long as]
# and a time or a purpose makes its own clause so.
when: [when|whenever, once, until|till|til, before, after, since, in case, as soon as, ahead of,
  despite, during, between, because of, due to]
since: [since, despite, before, because of, due to, until]
maybe: [is (not) for cpr|resus*, might|may|maybe|perhaps|possibl*|potential*, could|would,
  can cause|give|lead|make|be|go|turn|end|drop|help|do, consider*, think*|thought|talk* about|of,
  wonder*, risk|chance|danger of|for, watch* (out) for, look* out for, worried|concerned,
  not sure|certain, do not know, option*, plan is|has|says, role, rule out, query, expect*,
  algorithm|protocol|guideline* say|says, hope*|hoping, likely to, causes|treatment for|of,
  side effect*, trying|tried|attempting|struggling|difficult|hard|easy|happy to,
  works|lasts|wears|takes, remember, remind*, let me know, in theory,
  someone|people|patients with|on|who, tends|tended, heading for|towards|into]

past: [initial*|original*|presenting, post vf|cardiac|arrest|rosc|pea,
  did|had|was|were ... for <n> minutes,
  previous*|prior|formerly, history, yesterday|overnight|earlier|preop*|historically, ago,
  used to, minutes|hours|days|weeks|months|years back,
  last time|night|week|month|year|admission|visit|shift|weekend|reaction|episode|arrest,
  in the summer|winter|spring|autumn|fall,
  last summer|winter|spring|autumn|fall|christmas|monday|tuesday|wednesday|thursday|friday|saturday|sunday,
  his|her|the|our last, this morning|week|month|year, as a child|kid|teenager|baby, in the past,
  in <1900-2100>,
  in january|february|march|april|june|july|august|september|october|november|december, before $,
  on monday|tuesday|wednesday|thursday|friday|saturday|sunday|arrival|admission|scene, en route,
  pre op|hospital, in (the) ambulance|field|community|theatre|clinic|surgery|pregnancy|childhood,
  died, admitted, so far, recap, paramedics|medics|crew|ems|gp|dentist|bystander*, total|altogether,
  was|were at, twice, once $, baseline, spent,
  he|she|they was|were|had|needed|used|required|took|got, they gave|called|bagged|shocked|did,
  made him|her, after|before|during his|her, for a|<n> week|weeks|day|days|month|months|year|years,
  was|were going|about to, at breakfast|lunch|dinner|handover|lunchtime|teatime|midnight|noon]
habit: [at home, usually|normally|regularly|often|sometimes|daily|nightly|always, long term, known,
  prescribed, is|has carried, chart|notes say|says,
  he|she|who (also) takes|uses|carries|keeps|checks|gets|wears|smokes, times a day, tablets for,
  inhaler for, every day|morning|night|summer|week, home oxygen|med*|list|neb*,
  on his|her chart|list,
  for (his|her) asthma|copd|af|diabetes|eczema|arthritis|allergies|hay|hayfever]
# Before a drug, or a list of them,
allergy: [allergic|allergy|allergies|anaphylaxis|intolerant|sensitive|reacting|reacted to,
  a|allergic|anaphylactic|bad|severe reaction to, ^ (known|drug) allergy|allergies, triggered by,
  allergy|allergies is|are|include*, rash|hives with|from]
# straight after one,
trigger: [allergy, is|was|be the trigger|culprit, is contraindicated]
# and straight before one that must not be given at all.
barred: [can|must not have]

# These mean nothing, and hide the markers inside them.
nothing: [no change|problem|worries|doubt|wait|different|better|improvement|response|good|effect,
  not only|bad, not to worry, in|on|into|through the|his|her|a|an|my|that|this|him|<n>|both|it,
  if you can|could|would|will|please, if you do not mind, if possible, if everyone|everybody is,
  starting now, with the last, if (you|we) (are) all clear, when you can|get,
  when you are ready|safe|clear|able, when ready|safe|clear, when everyone|everybody is,
  as soon as you|possible, at once, once more|again, thank you, you know, hang|hold on $,
  hold it there, stop there, hands off, for now, well done, giving set, i think|believe|reckon,
  looks|looking|sounds like, start kit, iv|io|slow|fast push|bolus, push dose,
  fluid|saline|a|the bolus, a|the|pressure bag, out of the way, back to back, this time, as well,
  before anything (else), same as before, when everyone|everybody is off|clear|away, what we have,
  ^ stop do]
