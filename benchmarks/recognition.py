"""Scores recognition and advice on wording that the rules were not written from.

python -m benchmarks.recognition                  held-out utterances and sessions, as text
python -m benchmarks.recognition --voiced FOLDER  the sessions as FOLDER/<name>.wav
python -m benchmarks.recognition --egoems FOLDER  the four EgoEMS recordings and keysteps.csv
"""

import argparse
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from forecue.api.replaying import read_inputs
from forecue.api.runtime import Runtime
from forecue.engine.in_memory import run
from forecue.formats.columns import DEFAULT_COLUMNS
from forecue.formats.logs import read_traces
from forecue.formats.utterances import read_labelled_utterances
from forecue.models.anticipator.packs import PackModels
from forecue.packs.loading import load_bundled
from forecue.packs.medicine import vocabulary
from forecue.procedure.events import Mention, StartRequested
from forecue.procedure.summary import summarise
from forecue.procedure.traces import Step
from forecue.replay.recognition import scores as recognition
from tests.needs import ROOT
from tests.scripts import Judgement, scripts

HELD_OUT = Path(__file__).parent / "data"
MODELS = PackModels(Path(mkdtemp()))

KEYSTEPS = {
    "check_responsiveness": "responsiveness",
    "check_pulse": "pulse_check",
    "check_breathing": "breathing_check",
    "request_assistance": "call_help",
    "request_aed": "request_aed",
    "chest_compressions": "compressions",
    "ventilate_patient": "rescue_breaths",
    "attach_defib_pads": "pads",
    "clear_for_analysis": "rhythm_check",
    "clear_for_shock": "stand_clear",
    "administer_shock_aed": "shock",
}
# Model-labelled from the makers' transcripts: which rounds of these two somebody announces.
# Every other keystep above is spoken each time.
SPOKEN_ROUNDS = {
    "GX010318": {"compressions": {0, 1, 2}, "rescue_breaths": {0, 1}},
    "GX010319": {"compressions": {0, 1, 2}, "rescue_breaths": {0, 1, 2}},
    "GX010336": {"compressions": set(), "rescue_breaths": set()},
    "GX010364": {"compressions": {0}, "rescue_breaths": {0, 1}},
}


class Classifier:
    """Linear SVMs over word and letter n-grams: one for each concept, and one for its status."""

    def __init__(self, lines):
        self.concepts = sorted(vocabulary("core"))
        self.features = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+|\?"),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True),
        )
        x = self.features.fit_transform([line.text for line in lines])
        named = [dict(line.labels) for line in lines]
        self.spotters = [LinearSVC().fit(x, [c in each for each in named]) for c in self.concepts]
        single = [i for i, line in enumerate(lines) if len(line.labels) == 1]
        self.status = LinearSVC(C=0.5).fit(x[single], [lines[i].labels[0][1] for i in single])

    def __call__(self, text):
        x = self.features.transform([text])
        margins = np.concatenate([spotter.decision_function(x) for spotter in self.spotters])
        status = self.status.predict(x)[0]
        return [
            Mention(concept=self.concepts[i], status=status) for i in np.where(margins > -0.2)[0]
        ]


def describe(outcomes):
    score = recognition.Score.of(outcomes)
    return f"F1 {score.f1:.3f}, precision {score.precision:.3f}, recall {score.recall:.3f}"


def utterances():
    rules = recognition.line_reader(None)
    learned = Classifier(read_labelled_utterances(ROOT / "tests/data/utterances.tsv"))
    readers = {
        "rules": rules,
        "classifier": learned,
        "classifier where the rules find nothing": lambda text: rules(text) or learned(text),
    }
    for path in sorted(HELD_OUT.glob("utterances*.tsv")):
        lines = read_labelled_utterances(path)
        print(f"{path.name}, {len(lines)} utterances")
        for name, read in readers.items():
            outcomes = recognition.judge_utterances(read, lines)
            false_done = recognition.false_done_lines(outcomes) / len(lines)
            print(f"  {name}: {describe(outcomes)}; a false done in {false_done:.1%} of lines")


def replayed(path, scenario):
    inputs = read_inputs(Runtime(), path, scenario, DEFAULT_COLUMNS)
    return summarise(path.stem, run(StartRequested(scenario=scenario), inputs, MODELS(scenario)))


def sessions(folder, voiced):
    outcomes, advice = [], Judgement(slack_s=2 if voiced else 0)
    for script in scripts(folder):
        path = voiced / f"{script.path.stem}.wav" if voiced else script.path
        summary = replayed(path, load_bundled(script.scenario, script.guideline))
        truth = [Step(*act) for act in script.truth]
        outcomes += recognition.judge_session(summary.trace(), truth, vocabulary("core"))
        advice.add(script, summary.model_dump())
    print(f"Sessions {'spoken in noise' if voiced else 'as text'}: {describe(outcomes)}")
    print(f"  doses and shocks foreseen: {sum(advice.foreseen)} of {len(advice.foreseen)}")
    print(f"  advisories followed: {sum(advice.followed)} of {len(advice.followed)}")
    print(f"  unsafe: {len(advice.unsafe)}", *advice.unsafe, sep="\n    ")


def egoems(folder):
    """Precision is against every keystep, and recall against those that are spoken."""
    against_all, against_spoken = [], []
    for truth in read_traces(folder / "keysteps.csv"):
        [path] = [p for p in folder.glob(f"{truth.session}.*") if p.suffix != ".json"]
        heard = replayed(path, load_bundled("cardiac-arrest")).trace()
        steps = [Step(KEYSTEPS[s.action], s.start_s) for s in truth.steps if s.action in KEYSTEPS]
        rounds = SPOKEN_ROUNDS[truth.session]
        spoken = [
            step
            for at, step in enumerate(steps)
            if step.action not in rounds
            or sum(each.action == step.action for each in steps[:at]) in rounds[step.action]
        ]
        scored = {*KEYSTEPS.values(), *vocabulary("core")} - {"bag_mask"}  # counted as breaths
        against_all += recognition.judge_session(heard, steps, scored)
        against_spoken += recognition.judge_session(heard, spoken, scored)
    every, said = recognition.Score.of(against_all), recognition.Score.of(against_spoken)
    print(f"Precision {every.precision:.3f} ({every.hits} of {every.hits + every.invented})")
    print(f"Recall of spoken steps {said.recall:.3f} ({said.hits} of {said.hits + said.missed})")
    print("Shocks:", recognition.Score.of(o for o in against_all if o.concept == "shock"))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--sessions", type=Path, default=HELD_OUT / "sessions")
    parser.add_argument("--voiced", type=Path)
    parser.add_argument("--egoems", type=Path)
    arguments = parser.parse_args()
    if arguments.egoems:
        return egoems(arguments.egoems)
    if not arguments.voiced:
        utterances()
    return sessions(arguments.sessions, arguments.voiced)


if __name__ == "__main__":
    main()
