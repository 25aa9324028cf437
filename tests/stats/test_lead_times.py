from math import inf

from forecue.procedure.summary import Advisory
from forecue.procedure.traces import Step, Trace
from forecue.stats.lead_times import Prompt, Prompted, foresight, prompts_of, raw_prompts


def advisory(kind, time_s, until_s, *, met):
    return Advisory(
        concept="shock",
        text="",
        why="",
        source="model",
        probability=None,
        kind=kind,
        time_s=time_s,
        until_s=until_s,
        lead_s=until_s - time_s if met else None,
    )


def test_prepare_and_give_are_one_prompt_timed_from_the_first():
    both = [advisory("prepare", 10, 50, met=True), advisory("due", 40, 50, met=True)]
    assert prompts_of(both) == [Prompt("shock", 10, 50, 40)]


def test_lead_time_runs_from_the_advisory_that_still_stood():
    both = [advisory("due", 10, 30, met=False), advisory("prepare", 20, 50, met=True)]
    assert prompts_of(both) == [Prompt("shock", 10, 50, 30)]


def test_advice_given_again_after_it_closed_is_another_prompt():
    closed = [advisory("prepare", 0, 10, met=False), advisory("prepare", 20, 30, met=True)]
    prompts = prompts_of([*closed, advisory("prepare", 30, None, met=False)])
    assert [prompt.lead_s for prompt in prompts] == [None, 10, None]


def test_a_raw_prompt_stands_while_the_model_is_sure():
    actions = ["a", "b", "c", "d", "shock", "e"]
    trace = Trace("s", tuple(Step(action, 10 * at) for at, action in enumerate(actions)))
    assert list(raw_prompts(trace, "shock", [True, False, True, True, True, True])) == [
        Prompt("shock", 0, 10, None),
        Prompt("shock", 20, 40, 20),
        Prompt("shock", 40, inf, None),
    ]


def test_only_the_time_to_prepare_can_be_saved():
    trace = Trace("s", (Step("shock", 60), Step("shock", 90), Step("shock", 99), Step("call", 70)))
    prompts = [Prompt("shock", 0, 60, 60), Prompt("shock", 80, 90, 10), Prompt("call", 50, 70, 20)]
    sessions = [Prompted(trace, prompts), Prompted(Trace("t", ()), [Prompt("call", 0, 5, None)])]
    both = foresight(sessions, ["shock", "call"], {"shock": 20})
    assert (both.mean_s, both.capped_mean_s) == (30, (20 + 10 + 0) / 3)
    assert (both.foreseen.value, both.false_per_session.value) == (0.75, 0.5)
    assert foresight(sessions, ["call"], {"shock": 20}).capped_mean_s is None
