"""The English words that mark what is said of a concept: asked for, done, denied, supposed."""

from enum import Enum, auto
from functools import cache

from forecue.procedure.recognition.phrases import PhraseIndex


class Marker(Enum):
    REQUEST = auto()  # can you, let's, he needs
    COMMAND = auto()  # give, start
    URGE = auto()  # please, stat
    INTENT = auto()  # I'll, we're going to
    LATER = auto()  # next cycle
    PREPARE = auto()  # draw up, ready
    DONE = auto()  # giving, gave
    IN_PLACE = auto()  # is in, is on: only after the concept
    STATE = auto()  # I've got, that's: only before the concept
    JUST = auto()  # just now
    RECAP = auto()  # has had, already
    NOT = auto()
    REFUSE = auto()  # hold, skip
    UNWANTED = auto()  # can wait, failed: only after the concept
    NOT_YET = auto()
    ASK = auto()  # opens a question, at the start of a clause
    IF = auto()  # a condition, which makes its whole sentence hypothetical
    WHEN = auto()  # a time or a purpose, which makes only its own clause so
    MAYBE = auto()
    PAST = auto()
    ALLERGY = auto()
    NOTHING = auto()  # hides the markers inside it: "no change", "in the"


# Each verb as: base, -ing form, past forms. Those that end in + are regular.
_VERBS = """
    give,giving,gave,given push+ start+ begin,beginning,began,begun restart+ resume+ continue+
    commence+ initiate+ run,running,ran hang,hanging,hung put,putting pop,popping,popped place+
    apply,applying,applied attach+ connect+ stick,sticking,stuck slap,slapping,slapped hook+
    insert+ site+ establish+ obtain+ secure+ pass+ drill+ administer+ inject+ infuse+ bolus+
    deliver+ repeat+ titrate+ squeeze+ spray+ jab,jabbing,jabbed nebulise+ nebulize+ add+
    check+ recheck+ assess+ reassess+ analyse+ analyze+ measure+ test+ examine+ inspect+ review+
    feel,feeling,felt palpate+ listen+ auscultate+ look+ shine,shining,shone cycle+ recycle+
    take,taking,took,taken do,doing,done perform+ send,sending,sent turn+ switch+ increase+ crank+
    call+ page+ bleep+ phone+ ring,ringing,rang,rung dial,dialling,dialled,dialing,dialed summon+
    activate+ shout+ alert+ press+ pull+ hit,hitting shock+ defibrillate+ zap,zapping,zapped
    charge+ precharge+ recharge+ pace+ ventilate+ assist+ intubate+
    cannulate+ compress+ pump+ open+ raise+ lift+ lay,laying,laid suction+ roll+ swap,swapping,swapped
    throw,throwing,threw use+ load+ treat+ reverse+ confirm+ complete+ finish+ flush+ swallow+
"""
_SOMEONE = "you|someone|somebody|we|i|anyone|anybody"
_SUBJECT = (
    "i|we|you|he|she|it|they|there|that|this|these|those|the|his|her|our|a|an|any|anyone|anybody|"
    "someone|somebody|everyone|both"
)
_AGO = "minute|minutes|hour|hours|day|days|week|weeks|month|months|year|years"
_PHRASES: dict[Marker, str] = {
    Marker.REQUEST: f"""
        can|could {_SOMEONE}; would|will you|someone|somebody; can|could 1 of you; may i have;
        do you mind; why do not you|we; let us; go ahead (and); i|we need|want; i|we would like;
        i am going to need; he|she|patient|this (really|now) needs; needs ~ (to); need|needs to;
        it (is) time for|to; time for|to; he|she can have|get; you can; we can; we|you should|must;
        we|you have (got) to; make sure; see if|whether; check if|whether; be good to; feel free;
        carry on; keep (on); go on|for|with|again; same again; follow that|it|up with; try;
        do not forget; is|are needed|due|required|indicated; who can; you are on
    """,
    Marker.COMMAND: """
        get; have a|another (quick|good|little) look|listen|feel; stop|pause|hold for|to; lie;
        grab a quick; get me a fresh; jump; throw; whack; bang; drop; see; straight back; back on;
        bag|tube him|her|them
    """,
    Marker.URGE: "please; stat; now; asap; immediately; urgently; quickly; straight|right away",
    Marker.INTENT: "i|we will; am|are going|about to; let me",
    Marker.LATER: f"""
        next cycle|time|round|check|step; later; afterwards; shortly; soon; eventually; tomorrow;
        in <n> {_AGO}|seconds; in a minute|moment|bit|second; will need|want; is|are due in|at; is next
    """,
    Marker.PREPARE: """
        draw*|drew|pull*|mix*|make|making|made|set|setting ... up; draw; drawing; drawn; ready;
        prepar*; prep|prepped|prepping; prime|primed|priming; spike|spiked; dilut*; reconstitut*;
        mix|mixing; stand|standing by; standby; fetch*; bring*; brought; grab|grabbed|grabbing;
        find|finding; locate; handy; to|on|at hand; nearby; close by; keep ... close|near; available;
        within reach; at the bedside; waiting; for later|afterwards; just in case; lay|laid|set out;
        get|getting|got|take|pull ... out; get ... out of|from; get ... (down) off|from the; get set;
        pull an|a|some|another amp|amps|vial|bag|ampoule; pull ... from; crack* open; unwrap*;
        open (a|another|up) set|pack|packet|box|vial|amp|ampoule; coming up in; clamped; in position;
        hang|hold on to it|them; hold them|it $; be set; lined up; is|are here; clear for;
        for the next cycle|round; in a syringe; in my hand; dial in; kit|tray|equipment
    """,
    Marker.DONE: """
        in progress; under way; underway; ongoing; going; flowing; misting; achieved; went in;
        gone in|through|out|up; on board; having; had a (quick|good) listen|look|feel; came|come back;
        is|are back; reads; reading; shows; showing; says; did; got; getting; hear; received;
        bagging|bagged|tubing|tubed; just had;
        receiving; successful*; capturing; working; sorted; drunk; i can feel|hear|see
    """,
    Marker.IN_PLACE: """
        in; on; is|are|all|both|now|and (all|both|now|back) in|on|up|through|out|away|at; is|are good;
        in place|situ; wide open; is|are open; <n> in $
    """,
    Marker.STATE: "i|we have|am|are; that|this|there|it|here is; he|she|patient is|has; i|we",
    Marker.JUST: "just; right now; as we speak; a second|moment ago; from me; now",
    Marker.RECAP: """
        has|have (already) had; he|she is (already) had; already; that|it|this was; went in at; still;
        was|were given|delivered|started|done
    """,
    Marker.NOT: """
        no (need); no need to|for; not; never; nobody; none; nothing; neither; nor; without; yet to; out of; unable to;
        failed to; negative for; instead of; rather than; ruled out; lost|missed; no longer
    """,
    Marker.REFUSE: """
        hold|holding|held (off|back) (on|with); withhold*|withheld; stop|stopping|stopped; skip*; cancel*;
        forget; scratch; scrap; omit; avoid*; leave; ditch; dump*; disarm*; abort*; belay; cease;
        pause|pausing|paused; discontinu*; wait on|with; defer*; delay*; enough; refus*|declin*; nix;
        turn*|switch*|take ... off; remov*
    """,
    Marker.UNWANTED: """
        can|will wait; fail*; contraindicated; unnecessary; pointless; is|are off; on hold; blown; blew;
        tissued; infiltrated; come|came|fallen|fell|pulled out|off; unsuccessful; resolved; is|has gone $;
        disconnected; to be done|given; ruled out; outstanding
    """,
    Marker.NOT_YET: "yet; has|have|had|is|are|am not; nobody; still",
    Marker.ASK: f"""
        what|why|how|who|where|which|whose; when is|was|did|does|do|are|were|should|will|can|would;
        is|are|was|were|has|does|did|should|shall|would|will|can|could|might|am (not) {_SUBJECT};
        have|do (not) i|we|you|they; is|are|was|were|has|does|did|should|shall|would|could; any; want
    """,
    Marker.IF: """
        if; unless; whether; suppos*; assuming; provided; otherwise; in the event; as long as
    """,
    Marker.WHEN: """
        when|whenever; once; until|till|til; before; after; since; in case; as soon as; ahead of;
        so that; despite; during; between; because of; due to
    """,
    Marker.MAYBE: """
        might|may|maybe|perhaps|possibl*|potential*; could|would; can cause|give|lead|make|be|go|turn;
        consider*; think*|thought|talk* about|of; wonder*; risk|chance|danger of|for; watch* (out) for;
        look* out for; worried|concerned; not sure|certain; do not know; option*; plan is; role;
        algorithm|protocol|guideline* (says); dose of ... is; rule out; query; expect*; hope*|hoping;
        trying|tried|attempting|struggling|difficult|hard|easy to; likely to; causes|treatment for|of;
        works|lasts|wears|takes; side effect*; remember; remind; tell me; let me know; in theory
    """,
    Marker.PAST: f"""
        at home; usually|normally|regularly|often|sometimes|daily|nightly|previous*|prior|formerly;
        history; yesterday|overnight|earlier|preop*|historically; ago; {_AGO} back; used to; long term;
        last time|night|week|month|year|admission|summer|winter|spring|autumn|fall|christmas|visit|shift;
        his|her|the|our last; this morning; as a child|kid|teenager; in the past; in <1900-2100>;
        in january|february|march|april|june|july|august|september|october|november|december;
        on monday|tuesday|wednesday|thursday|friday|saturday|sunday|arrival|admission|scene;
        he|she|who (also) takes|uses|carries|keeps|checks|gets|wears|smokes; every day|morning|night|summer;
        times a day; prescribed; home oxygen|med*|list|neb*; in the ambulance|field|community; en route;
        in theatre|clinic|surgery; pre op|hospital; paramedics|medics|crew|ems|gp|dentist|bystander*;
        died; admitted; known; tablets for; for his|her asthma|copd|af|diabetes|eczema|arthritis|allergies;
        for asthma|copd|eczema|arthritis|hay|hayfever; inhaler for; so far; total|altogether; recap;
        was|were at; he|she|they was|were|had|needed|used|required; they gave|called|bagged|shocked|did;
        after|before|during his|her; on his|her chart|list; twice; baseline
    """,
    Marker.ALLERGY: """
        allergic to; allergy; reaction|reacting|reacted|anaphylaxis|intolerant|sensitive to;
        is|was|be the trigger|culprit; triggered by; rash|hives with|from
    """,
    Marker.NOTHING: """
        no change|problem|worries|doubt|wait|different|better|improvement|response|good|effect;
        not only|bad|to worry; in|on|into|through the|his|her|a|an|my|that|this|him|<n>|both;
        if you can|could|would|will|please; if you do not mind; if possible; when you can|are|get;
        when ready|safe|clear; when everyone|everybody is; as soon as you|possible; at once; once more|again;
        thank you; you know; hang|hold on $; hold it there; stop there; hands off; for now; well done;
        ready or not; giving set; i think|believe|reckon; looks|looking|sounds like; start kit;
        iv|io|slow|fast push|bolus; fluid|saline|a|the bolus; a|the|pressure bag; out of the way;
        is|are ready when; has had the maximum; back to back; this time; as well; how about that
    """,
}


@cache
def markers() -> PhraseIndex[Marker]:
    phrases = [
        (phrase, marker)
        for marker, listed in _PHRASES.items()
        for phrase in listed.split(";")
        if phrase.strip()
    ]
    for verb in _VERBS.split():
        base, *inflected = _forms(verb)
        phrases += [(base, Marker.COMMAND), ("|".join(inflected), Marker.DONE)]
    return PhraseIndex(phrases)


def _forms(verb: str) -> list[str]:
    if not verb.endswith("+"):
        return verb.split(",")
    stem = verb[:-1].removesuffix("e")
    return [verb[:-1], f"{stem}ing", f"{stem}ed"]
