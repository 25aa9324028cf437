import pytest

from forecue.models.anticipator.training import train
from forecue.procedure.traces import Step, Trace
from forecue.training.graph_report import lay_out
from tests.cli.researcher import SMALL, Page, forecue, refusal

ACTIONS = ["wash", "pay $5 or $\\frac", "<script>#0b6fa4", "吸引"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    steps = tuple(Step(action, time) for time, action in enumerate(ACTIONS))
    traces = [Trace("a", steps), Trace("b", steps), Trace("c", steps[:3])]
    trained = train(traces, SMALL.model_copy(update={"updates": 1}))
    path = tmp_path_factory.mktemp("graph") / "own.safetensors"
    trained.save(path)
    return trained, path


def test_actions_stand_in_their_order_with_their_counts(model):
    layout = lay_out(model[0], None, most=60, links=2)
    assert layout.actions == ACTIONS
    observed = {(edge.before, edge.after): edge.weight for edge in layout.observed}
    assert observed == {(0, 1): 3, (1, 2): 3, (2, 3): 2}
    assert len(layout.predicted) == 2
    assert not {(edge.before, edge.after) for edge in layout.predicted} & observed.keys()


def test_the_rarest_actions_give_way(model):
    layout = lay_out(model[0], None, most=3, links=0)
    assert (layout.actions, layout.omitted) == (ACTIONS[:3], 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["g.svg", "g.html"])
def test_labels_stay_text_in_both_graphs(model, tmp_path, name):
    forecue("scenario", "graph", "--model", model[1], "--links", 0, "-o", tmp_path / name)
    page = Page(tmp_path / name)
    assert page.stands_alone
    assert [page.texts.count(action) for action in ACTIONS] == [2] * 4


@pytest.mark.parametrize(("name", "opening"), [("g.png", b"\x89PNG"), ("g.PDF", b"%PDF")])
def test_the_ending_names_the_format(model, tmp_path, name, opening):
    forecue("scenario", "graph", "--model", model[1], "-o", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_a_packs_graph_says_that_it_comes_from_no_recording(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    forecue("scenario", "graph", "hypoglycaemia", "--max-actions", 6)
    assert "not from recordings" in " ".join(Page(tmp_path / "hypoglycaemia-graph.svg").texts)


def test_a_graph_needs_a_scenario_or_a_model():
    assert "--model" in refusal("scenario", "graph")
