from forecue.debrief.analysis import debriefed
from forecue.formats.corpus import read_corpus
from forecue.procedure.traces import Step
from forecue.replay.recognition.scores import Score
from forecue.replay.recognition.talk import judge_talk, score_talk
from tests.needs import ROOT
from tests.procedure.room import Room


def test_each_dose_counts_and_any_other_step_only_the_first_time():
    room = Room()
    for concept, at in ("shock", 10), ("shock", 140), ("ecg", 20), ("ecg", 300), ("vf", 5):
        room.report(concept, at)
    truth = [Step("shock", 30), Step("shock", 200), Step("ecg", 20), Step("ecg", 500)]
    assert Score.of(judge_talk(room.summary, truth)) == Score(hits=2, invented=1, missed=1)


def test_talk_that_the_reader_was_not_trained_on_stays_understood():
    runs = []
    for session in read_corpus(ROOT / "corpus" / "calibration"):
        room = Room(session.scenario, session.guideline)
        for line in session.lines:
            room.apply(line.heard)
        runs.append((session, debriefed(session.name, room.events)))
    scores = score_talk(runs)
    assert min(scores.all_concepts.f1, scores.drugs_and_shocks.f1) >= 0.83
    assert scores.median_questions <= 5
