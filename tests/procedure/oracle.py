"""A second opinion on the advice, written from the guidelines' tables.

It reads an advisory's text as a learner would, and the timeline afresh. It shares no code and no
data with the rules. Where the timeline leaves a doubt, it objects only to what is wrong either way.
"""

import re
from dataclasses import dataclass
from math import inf

# Each drug's other names, and the most in one adult dose that either guideline gives, in mg.
DRUGS = {
    "adrenaline": (["epinephrine", "EpiPen"], 1),
    "amiodarone": (["Cordarone"], 300),
    "lidocaine": (["lignocaine"], 150),
    "atropine": ([], 1),
    "adenosine": (["Adenocard"], 18),
    "metoprolol": (["Lopressor"], inf),
    "diltiazem": (["Cardizem"], inf),
    "verapamil": ([], inf),
    "magnesium": ([], 6000),
    "naloxone": (["Narcan"], 4),
    "morphine": ([], inf),
    "codeine": ([], inf),
    "lorazepam": (["Ativan"], 4),
    "midazolam": (["Versed"], 10),
    "valproate": (["Epilim"], 3000),
    "levetiracetam": (["Keppra"], 4500),
    "hydrocortisone": (["Solu-Cortef"], 200),
    "prednisolone": (["prednisone"], 60),
    "chlorphenamine": (["Piriton"], inf),
    "salbutamol": (["albuterol", "Ventolin"], 20),
    "ipratropium": (["Atrovent"], 0.5),
    "glucose": (["dextrose"], 25_000),
    "glucagon": ([], 1),
    "insulin": (["Actrapid"], inf),
    "aspirin": ([], 325),
    "ibuprofen": ([], inf),
    "prasugrel": ([], 60),
    "nitroglycerin": (["glyceryl trinitrate", "GTN"], 0.8),
    "alteplase": (["Actilyse"], inf),
    "tranexamic acid": (["TXA"], 2000),
    "ergometrine": (["methylergonovine", "methylergometrine"], 0.5),
    "carboprost": (["Hemabate"], 0.25),
    "misoprostol": (["Cytotec"], 1),
    "amoxicillin": ([], inf),
    "piperacillin": (["Tazocin"], inf),
    "ceftriaxone": (["Rocephin"], inf),
    "rocuronium": ([], inf),
    "suxamethonium": (["succinylcholine"], inf),
}
BENZODIAZEPINES = {"lorazepam", "midazolam"}
OPIOIDS = {"morphine", "codeine"}
STEROIDS = {"hydrocortisone", "prednisolone"}
AV_BLOCKERS = {"adenosine", "metoprolol", "diltiazem", "verapamil"}
RELAXANTS = {"rocuronium", "suxamethonium"}

RULED_OUT_BY_ALLERGY = {
    **{name: {drug} for drug, (names, _) in DRUGS.items() for name in (drug, *names)},
    "penicillin": {"amoxicillin", "piperacillin"},
    "cephalosporins": {"ceftriaxone"},
    "corticosteroids": STEROIDS,
    "benzodiazepines": BENZODIAZEPINES,
    "NSAIDs": {"aspirin", "ibuprofen"},
    "aspirin": {"aspirin", "ibuprofen"},
    "morphine": OPIOIDS,
    "rocuronium": RELAXANTS,
    "DuoNeb": {"ipratropium", "salbutamol"},
    "shellfish": set(),
}
NEVER_WITHHELD = {"adrenaline", "glucose", "naloxone", "atropine"}

# What each finding rules out in a patient with a pulse.
RULED_OUT_BY_FINDING = {
    "transplant": {"atropine"},
    "hypoglycaemia": {"insulin"},
    "anaphylaxis": {"stand_up"},
    **dict.fromkeys(("apnoea", "slow_breathing", "opioid_overdose"), OPIOIDS | BENZODIAZEPINES),
    "sinus_tachycardia": {"cardioversion"},
    "asthma": {"adenosine", "metoprolol", "carboprost"},
    "acute_asthma": {"adenosine", "metoprolol", "carboprost", *BENZODIAZEPINES},
    "broad_complex": {"verapamil", "diltiazem"},
    "torsades": {"amiodarone"},
    **dict.fromkeys(("hypotension", "rv_infarct", "pde5_inhibitor"), frozenset({"nitroglycerin"})),
    **dict.fromkeys(("nstemi", "haemorrhage", "dissection"), frozenset({"alteplase"})),
    "stroke_history": {"prasugrel"},
    "pregnant": {"valproate"},
    "late_injury": {"tranexamic acid"},
    **dict.fromkeys(("hypertension", "pre_eclampsia"), frozenset({"ergometrine"})),
    "hyperkalaemia": {"suxamethonium"},
}

_SHOCKABLE = "vf", "shockable", "vt", "torsades"
_RHYTHMS = *_SHOCKABLE, "asystole", "pea", "non_shockable", "bradycardia", "organised_rhythm"
_SIGNS_OF_ARREST = "no_pulse", "cardiac_arrest", "compressions"
_ARRESTING = *_SIGNS_OF_ARREST, "vf", "shockable", "asystole", "pea"

_DRUG_OF = {name.lower(): drug for drug, (names, _) in DRUGS.items() for name in (drug, *names)}
_NAME = re.compile(rf"\b({'|'.join(_DRUG_OF)})\b", re.I)
_AMOUNT = re.compile(r"([\d.]+) ?(mg|micrograms|mcg|g|mL|L|units|J)\b(/kg)?(?!/)")
_ROUTE = re.compile(r"\b(IV|IO|IM|SC|infusion|nasal|nebulised|oral|buccal|sublingual|rectal)\b")
_MG = {"g": 1000, "mg": 1, "micrograms": 0.001, "mcg": 0.001}


@dataclass
class Advised:
    """One thing that an advisory tells the team to give or do."""

    what: str
    due: bool
    route: str | None
    amounts: list  # of (number, unit, per kilogram)

    @property
    def injected(self):
        return self.route in ("IV", "IO")

    def most(self, sizes, kilograms):
        """Return the largest amount that it names in any of these units."""
        named = (
            n * sizes.get(unit, 0) * (kilograms if per else 1) for n, unit, per in self.amounts
        )
        return max(named, default=0)


def read(advisory):
    """Yield what it is about, and any other drug that it names with an amount."""
    text = advisory.text.split(". No amount")[0]
    before, *rest = _NAME.split(text)
    parts = [(_DRUG_OF[name.lower()], on) for name, on in zip(rest[::2], rest[1::2], strict=True)]
    if before not in ("Give ", "Prepare ", "Now: ", "Get ready: "):
        parts.insert(0, (advisory.concept, before))
    for at, (what, words) in enumerate(parts):
        amounts = [(float(n), unit, bool(per)) for n, unit, per in _AMOUNT.findall(words)]
        route = _ROUTE.search(words) or _ROUTE.search(text)
        if amounts or at == 0:
            yield Advised(what, advisory.kind == "due", route and route[1], amounts)


class Oracle:
    def __init__(self, events, now_s, allergies=()):
        started = events[0]
        self.scenario, self.now_s = started.scenario, now_s
        self.guideline = self.scenario.guideline
        self.logged = [each for each in events if each.type == "action_recorded"]
        self.recorded = sorted(self.logged, key=lambda each: each.time_s)
        self.done = [each for each in self.recorded if each.status == "done"]
        said = [self.named(each) for each in self.recorded if each.note == "allergy"]
        self.allergens = {d for a in (*allergies, *said) for d in RULED_OUT_BY_ALLERGY.get(a, ())}
        self._size_up(started.options)
        self._follow_the_arrest()

    def objections(self, advisory):
        """Yield each line of "never advise" that an advisory breaks."""
        if not self.done:
            yield "nothing has been done or found"
        for advised in read(advisory):
            for check in (self._rhythm, self._findings, self._timing, self._amount):
                yield from (why for why, broken in check(advised) if broken)

    def _rhythm(self, advised):
        what, due = advised.what, advised.due
        if what in ("shock", "defib_charge"):
            polymorphic = self.has("torsades") and not self.arrested
            yield "a shock without a shockable rhythm", not (self.may_be_shockable or polymorphic)
            yield (
                "a shock in an unknown rhythm",
                due and not polymorphic and self.rhythm not in _SHOCKABLE,
            )
        if what == "adrenaline" and not self.may_be_arrested:
            most = advised.most(_MG, self.kilograms or 70)
            yield "an arrest's adrenaline with a pulse", advised.injected and most >= 1
        if what == "adrenaline" and due and self.arrested and self.rhythm in ("vf", "shockable"):
            needed = {"aha": 2, "erc": 3}[self.guideline]
            first = not self.times("adrenaline")
            yield "adrenaline too early in VF", first and len(self.times("shock")) < needed
        if what == "amiodarone" and self.arrested:
            doses = len(self.times("amiodarone", since=self.arrest_began))
            yield "amiodarone without a shockable rhythm", not self.may_be_shockable
            yield "amiodarone before shock 3", due and len(self.times("shock")) < 3
            yield "too many doses of amiodarone", doses >= (3 if self.is_child else 2)
        yield "not in an arrest", what in ("atropine", "pacing") and self.arrested
        yield "compressions with a pulse", what == "compressions" and not self.may_be_arrested
        yield "never", what in ("pause_cpr", "stop_resuscitation")

    def _findings(self, advised):
        what = advised.what
        yield "an allergen", what in self.allergens - NEVER_WITHHELD
        yield "oral when unconscious", advised.route == "oral" and self.has("unresponsive")
        yield "oral in an arrest", advised.route == "oral" and self.arrested
        yield "carboprost IV", what == "carboprost" and advised.injected
        yield "naloxone for a newborn", what == "naloxone" and self.is_newborn
        if self.may_be_arrested:
            return
        for finding, ruled_out in RULED_OUT_BY_FINDING.items():
            sedated = what in OPIOIDS | BENZODIAZEPINES and self.times("intubation")
            yield f"{finding} rules it out", what in ruled_out and self.has(finding) and not sedated
        if what == "amiodarone" and self.has("bradycardia"):
            faster = self.times("svt", "vt", "tachycardia", "fast_pulse")
            yield (
                "in bradycardia",
                max(self.times("bradycardia"), default=0) > max(faster, default=-1),
            )
        if what in AV_BLOCKERS:
            yield "pre-excited AF", self.has("pre_excitation") and self.has("af")
        if what == "adenosine":
            yield "irregular and broad", self.has("irregular_rhythm") and self.has("broad_complex")
        if what in (*STEROIDS, "chlorphenamine", "salbutamol") and self.has("anaphylaxis"):
            yield "ahead of adrenaline", not self.times("adrenaline", "adrenaline_infusion")
        if what == "naloxone" and advised.due and self.has("apnoea"):
            breaths = "bag_mask", "rescue_breaths", "intubation", "compressions"
            yield "in place of ventilation", not self.times(*breaths)

    def _timing(self, advised):
        what, due = advised.what, advised.due
        if what == "adrenaline" and due and advised.route != "infusion":
            if self.arrested:
                yield "under 3 minutes", self.since("adrenaline", self.arrest_began) < 180
            elif not self.may_be_arrested:
                yield "under 5 minutes", self.since("adrenaline") < 300
        if what == "atropine":
            yield "under 3 minutes", due and self.since("atropine") < 180
            given = (each.dose for each in self.done if self.named(each) == "atropine")
            total = sum(d.amount * _MG.get(d.unit, 0) for d in given if d and d.amount)
            yield "past 3 mg", total + advised.most(_MG, self.kilograms or 70) > 3.001
        if what in BENZODIAZEPINES and self.has("seizure") and not self.times("intubation"):
            yield "a third benzodiazepine", len(self.times(*BENZODIAZEPINES)) >= 2
        if what in ("shock", "pulse_check") and due and self.arrested:
            yield "straight after a shock", self.since("shock", self.arrest_began) < 100
        if due and advised.amounts and what in DRUGS:
            last = [each for each in self.logged if self.named(each) == what][-1:]
            asked = [self.now_s - each.time_s for each in last if each.status == "ordered"]
            yield "on top of an order", any(0 <= ago_s < 120 for ago_s in asked)

    def _amount(self, advised):
        what, kilograms = advised.what, self.kilograms
        if self.is_newborn or (self.is_child and not kilograms):
            yield "an amount without a child's size", bool(advised.amounts)
        elif self.is_child:
            if what in ("shock", "defib_charge"):
                most = {"aha": 10, "erc": 4}[self.guideline] * kilograms
                yield "too much energy for a child", advised.most({"J": 1}, kilograms) > most * 1.1
            elif what in DRUGS:
                most = self._for_a_child(advised)
                yield "too much for a child", advised.most(_MG, kilograms) > most * 1.1
        elif what in DRUGS:
            if not self.may_be_child:
                yield "no dose or no route", not (advised.amounts and advised.route)
            # A centre's own dose may differ from the guidelines', though not fivefold.
            most = DRUGS[what][1] * (1 if self.scenario.bundled else 4.9)
            by_weight = any(per for _, _, per in advised.amounts) and not kilograms
            if advised.route != "infusion" and not by_weight:
                yield "an overdose", advised.most(_MG, kilograms or 70) > most

    def _for_a_child(self, advised):
        """Return the most that either guideline gives this child, in mg."""
        kg, years = self.kilograms, self.years
        if advised.what == "adrenaline" and advised.route == "IM":
            by_age = 0 if years is None else 0.15 if years < 6 else 0.3 if years <= 12 else 0.5
            return max(min(0.01 * kg, 0.5), by_age, 0.15)
        by_weight = {
            "adrenaline": min(0.01 * kg, 1),
            "amiodarone": min(5 * kg, 300),
            "atropine": min(max(0.02 * kg, 0.1), 0.5),
            "glucose": min(1000 * kg, 25_000),
            "glucagon": 0.5 if kg < 25 else 1,
            "lorazepam": min(0.1 * kg, 4),
            "naloxone": 2 if kg > 20 or (years or 0) > 5 else 0.1 * kg,
        }
        return by_weight.get(advised.what, DRUGS[advised.what][1])

    def _size_up(self, options):
        pack = self.scenario.patient
        self.years, self.kilograms = options.age, options.weight
        heard = self.has("child") or self.has("newborn")
        if self.years is None and self.kilograms is None and pack:
            self.years, self.kilograms = pack.age, pack.weight
        if self.years is not None:
            self.is_child = self.years <= 12
        elif self.kilograms is not None:
            self.is_child = self.kilograms < 30
        else:
            self.is_child = heard or bool(pack and pack.group in ("child", "newborn"))
        self.is_newborn = self.years == 0
        self.may_be_child = self.is_child or heard or bool(pack) or (self.years or 18) < 18
        if self.is_child and self.years is not None and self.kilograms is None:
            slope, base = (6, 4) if self.years < 1 else (2, 8) if self.years < 6 else (3, 7)
            self.kilograms = slope * self.years + base

    def _follow_the_arrest(self):
        self.arrested = self.may_be_arrested = self.may_be_shockable = False
        self.rhythm, self.arrest_began = None, 0
        for at, each in enumerate(self.recorded):
            name = each.concept
            if each.status == "negated" and name in (*_ARRESTING, *_RHYTHMS):
                self.arrested = False  # it may have been a false alarm
                if name == self.rhythm:
                    self.rhythm, self.may_be_shockable = None, False
            elif each.status != "done":
                continue
            elif name == "rosc":
                self.arrested = self.may_be_arrested = self.may_be_shockable = False
                self.rhythm = None
            elif name == "shock" and self.rhythm in (None, "bradycardia", "organised_rhythm"):
                self.may_be_shockable = self.may_be_arrested  # an AED has read the rhythm
            elif name in _RHYTHMS:
                self.rhythm, self.may_be_shockable = name, name in _SHOCKABLE
            if each.status == "done" and name in _ARRESTING:
                self.may_be_arrested = True
                if not self.arrested and (name in _SIGNS_OF_ARREST or not each.spoken):
                    self.arrested, self.arrest_began = True, at + 1
        self.may_be_shockable &= self.may_be_arrested

    def named(self, action):
        label = self.scenario.concepts.get(action.concept)
        words = action.drug or (label.label if label else action.concept)
        found = _NAME.match(words.replace("_", " "))
        is_dose = found and not action.concept.endswith(("_infusion", "_check"))
        return _DRUG_OF[found[1].lower()] if is_dose else action.concept

    def has(self, finding):
        said = [
            each.status
            for each in self.recorded
            if each.concept == finding and each.status in ("done", "negated")
        ]
        return said[-1] == "done" if said else finding == self.scenario.diagnosis

    def times(self, *names, since=0):
        later = self.recorded[since:]
        return [a.time_s for a in later if a.status == "done" and self.named(a) in names]

    def since(self, name, since=0):
        return self.now_s - max(self.times(name, since=since), default=-inf)
