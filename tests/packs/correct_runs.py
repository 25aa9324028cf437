"""What a good team does in each bundled pack, as a log of reported actions.

A line is a time and a label. "{a|b}" differs by guideline, and "-" denies a finding. A dose is an
order and, 15 s later, its confirmation: "*" marks one that the pack must call for, "+" any other.
"""

import re
from typing import NamedTuple

from tests.procedure.room import Room

CONFIRMED_AFTER_S = 15


def by_guideline(text, guideline):
    return re.sub(r"{(.*?)\|(.*?)}", r"\1" if guideline == "aha" else r"\2", text)


class Line(NamedTuple):
    time_s: float
    label: str
    status: str = "done"
    called_for: bool = False


class Run(NamedTuple):
    pack: str
    script: str
    options: dict = {}  # noqa: RUF012

    def lines(self, guideline):
        lines, script = [], by_guideline(self.script, guideline)
        for at, mark, label in re.findall(r"(\d+) ([*+-]?)([^;\n]+)", script):
            if mark in ("*", "+"):
                lines.append(Line(int(at), label, "ordered", called_for=mark == "*"))
                lines.append(Line(int(at) + CONFIRMED_AFTER_S, label))
            else:
                lines.append(Line(int(at), label, "negated" if mark else "done"))
        return sorted(lines, key=lambda line: line.time_s)

    def play(self, guideline, lines=None):
        room = Room(self.pack, guideline, **self.options)
        for line in self.lines(guideline) if lines is None else lines:
            room.report(line.label, line.time_s, line.status)
        return room

    def told(self, guideline):
        """Return all that falls due, if nothing more is done."""
        advisories = self.play(guideline).wait(1000).summary.advisories
        return "\n".join(each.text for each in advisories if each.kind == "due")


def vf(first, later, adrenaline, amiodarone):
    return f"""
        10 responsiveness; 15 no_pulse; 17 compressions; 20 call_help; 22 bag_mask; 28 pads
        40 vf; 42 *shock {first} J; 57 compressions; 90 iv_access
        177 rhythm_check; 178 vf; 180 *shock {later} J; 195 compressions
        {{200|338}} *adrenaline {adrenaline} IV
        315 rhythm_check; 316 vf; 318 *shock {later} J; 333 compressions
        340 *amiodarone {amiodarone} IV; {{420|558}} *adrenaline {adrenaline} IV
        453 rhythm_check; 454 vf; 456 *shock {later} J; 471 compressions
        591 rhythm_check; 592 organised_rhythm; 595 pulse_check; 597 rosc; 620 BP 110/70
    """


RUNS = {
    "vf": Run("cardiac-arrest", vf(200, 200, "1 mg", "300 mg")),
    "asystole": Run(
        "cardiac-arrest",
        """10 no_pulse; 12 compressions; 20 call_help; 25 pads; 40 asystole; 42 compressions
        45 *adrenaline 1 mg IV; 160 rhythm_check; 161 asystole; 163 compressions
        265 *adrenaline 1 mg IV; 281 rhythm_check; 285 pulse_check; 287 rosc""",
    ),
    "child in vf": Run(
        "paediatric-arrest", vf("{40|80}", 80, "200 micrograms", "100 mg"), {"weight": 20}
    ),
    "slow infant": Run(
        "paediatric-arrest",
        """10 heart rate 50; 20 bag_mask; 30 call_help; 55 heart rate 45; 60 compressions; 70 pads
        85 rhythm_check; 86 bradycardia; 90 iv_access; 100 heart rate 40
        105 *adrenaline 80 micrograms IO; 200 pulse_check; 202 rosc; 205 heart rate 130
        230 hypoglycaemia; 240 *glucose {4|1.6} g IV""",
        {"age": 0.7, "weight": 8},
    ),
    "anaphylaxis": Run(
        "anaphylaxis",
        """10 rash; 20 BP 75/40; 22 wheeze; 25 anaphylaxis; 28 *adrenaline 0.5 mg IM
        35 stop_trigger; 45 oxygen; 50 call_help; 70 iv_access; 80 *saline {1000|500} mL IV
        150 wheeze; 170 *salbutamol 5 mg nebulised; 340 BP 80/45; 345 *adrenaline 0.5 mg IM
        480 BP 110/70; 490 -wheeze; 520 +cetirizine 10 mg oral; 560 tryptase""",
    ),
    "bradycardia": Run(
        "bradycardia",
        """10 heart rate 35; 15 bradycardia; 25 BP 78/40; 30 *atropine {1|0.5} mg IV; 70 pads
        230 heart rate 34; 235 BP 80/42; 240 *atropine {1|0.5} mg IV; 330 pacing
        350 confirm_capture; 380 BP 110/70""",
    ),
    "hypoglycaemia": Run(
        "hypoglycaemia",
        """10 unresponsive; 30 glucose_check; 31 hypoglycaemia; 40 *dextrose {25|20} g IV
        640 glucose_check; 641 hypoglycaemia; 650 *dextrose {25|20} g IV; 800 -unresponsive
        820 glucose_check; 821 -hypoglycaemia; 900 carbohydrate""",
    ),
    "opioid overdose": Run(
        "opioid-overdose",
        """10 unresponsive; 20 respiratory rate 4; 25 open_airway; 30 bag_mask; 35 call_help
        40 *naloxone 100 micrograms IV; 175 respiratory rate 6; 180 bag_mask
        185 *naloxone 100 micrograms IV; 260 respiratory rate 14; 270 -unresponsive""",
    ),
    "stable svt": Run(
        "tachycardia",
        """10 heart rate 185; 30 BP 118/76; 60 ecg; 70 svt; 110 vagal_manoeuvre; 140 svt
        170 *adenosine 6 mg IV; 230 svt; 260 *adenosine 12 mg IV; 300 organised_rhythm
        305 heart rate 88; 340 BP 122/80""",
    ),
    "svt in asthma": Run(
        "tachycardia",
        """5 asthma; 10 heart rate 185; 30 BP 118/76; 60 ecg; 70 svt; 110 vagal_manoeuvre
        200 *{diltiazem 15|verapamil 5} mg IV; 400 organised_rhythm; 405 heart rate 88""",
    ),
    "stable af": Run(
        "tachycardia",
        """10 heart rate 160; 30 BP 128/76; 60 ecg; 70 af; 200 *metoprolol 5 mg IV
        500 heart rate 105""",
    ),
    "stable vt": Run(
        "tachycardia",
        """10 heart rate 170; 30 BP 118/76; 60 ecg; 70 vt; 100 pads
        180 *amiodarone {150|300} mg IV; 400 vt; 700 organised_rhythm; 705 heart rate 80""",
    ),
    "unstable vt": Run(
        "tachycardia",
        """10 heart rate 190; 20 vt; 30 BP 72/40; 45 pads; 60 +midazolam 2 mg IV; 90 sync_on
        100 *cardioversion 120 J; 125 vt; 150 *cardioversion 150 J; 175 vt
        200 *cardioversion 200 J; 225 vt; 240 *amiodarone {150|300} mg IV
        500 organised_rhythm; 505 heart rate 85; 520 BP 88/50; 640 BP 105/60""",
    ),
    "torsades": Run(
        "tachycardia",
        """10 BP 70/40; 15 torsades; 25 *shock 200 J; 45 organised_rhythm
        60 *magnesium 2 g IV; 120 BP 105/60""",
    ),
    "septic shock": Run(
        "sepsis",
        """10 fever; 20 sats 89; 35 oxygen; 45 BP 82/45; 60 sepsis; 90 iv_access
        110 *saline {2100|500} mL IV; 150 lactate 4.6; 170 blood_cultures
        260 *piperacillin tazobactam 4.5 g IV; 300 urine_output; 450 BP 84/46
        480 *saline 500 mL IV; 800 BP 82/44; 860 *noradrenaline; 1100 BP 105/60""",
        {"weight": 70},
    ),
    "stemi": Run(
        "acute-coronary-syndrome",
        """10 chest_pain; 40 BP 138/85; 50 sats 96; 120 ecg; 130 stemi; 170 *aspirin 300 mg oral
        200 cath_lab; 240 *GTN 0.4 mg sublingual; 300 *ticagrelor 180 mg oral
        380 +morphine 2 mg IV; 540 BP 128/80; 550 chest_pain; 570 *GTN 0.4 mg sublingual
        700 -chest_pain""",
    ),
    "asthma": Run(
        "asthma",
        """10 wheeze; 20 sats 89; 35 oxygen; 60 *salbutamol 5 mg nebulised
        130 *ipratropium 0.5 mg nebulised; 240 *prednisolone 40 mg oral; 500 wheeze
        520 silent_chest; 540 call_help; 560 *salbutamol 5 mg nebulised
        640 *magnesium 2 g IV; 1100 -silent_chest; 1110 -wheeze; 1120 sats 95""",
    ),
    "status epilepticus": Run(
        "seizure",
        """10 seizure; 20 time_seizure; 40 oxygen; 90 glucose_check; 150 iv_access
        290 *lorazepam 4 mg IV; 600 seizure; 610 *lorazepam 4 mg IV; 850 seizure
        880 *levetiracetam 4200 mg IV; 1200 -seizure""",
        {"weight": 70},
    ),
    "eclampsia": Run(
        "seizure",
        """10 seizure; 15 pregnant; 30 oxygen; 50 eclampsia; 70 *magnesium 4 g IV
        100 glucose_check; 170 -seizure""",
    ),
    "trauma": Run(
        "trauma-haemorrhage",
        """10 haemorrhage; 30 tourniquet; 60 BP 74/40; 90 iv_access; 110 massive_transfusion
        170 *red cells 2 units IV; 230 *tranexamic acid 1 g IV; 480 BP 80/45
        520 *red cells 2 units IV; 560 theatre; 620 *calcium chloride 1 g IV; 760 BP 95/55""",
    ),
    "uterine atony": Run(
        "postpartum-haemorrhage",
        """10 haemorrhage; 20 call_help; 25 uterine_atony; 30 uterine_massage; 60 BP 85/50
        90 *oxytocin {10 units IM|5 units IV}; 130 *saline 1000 mL IV
        220 *tranexamic acid 1 g IV; 300 *{methylergonovine 0.2|ergometrine 0.5} mg IM
        420 BP 80/45; 480 *red cells 2 units IV; 520 *carboprost 250 micrograms IM
        720 *misoprostol 800 micrograms sublingual; 840 -haemorrhage; 850 -uterine_atony
        870 BP 105/60""",
    ),
}
