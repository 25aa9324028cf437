from forecue.models.anticipator.manifest import DEFAULT
from forecue.training import fitting
from forecue.training.fitting import Fit, fitted
from tests.models.anticipator.procedures import traces


def test_fits_in_other_processes_give_the_same_models_in_the_same_order(monkeypatch):
    brief = DEFAULT.model_copy(update={"updates": 20, "link_updates": 2})
    fits = [Fit(traces([["a", "b", "c"], ["a", "c"]] * 2), brief, seed, "cpu") for seed in range(3)]
    monkeypatch.setattr(fitting, "_processes", lambda fits: 2)
    reports = []
    apart = [model.digest for model in fitted(fits, lambda *report: reports.append(report))]
    assert apart == [fit().digest for fit in fits]
    assert len(set(apart)) == 3
    assert reports[-1] == (3, 3)
