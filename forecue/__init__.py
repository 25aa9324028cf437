"""forecue listens to a medical simulation, ticks the checklist and says what to prepare next.

The names here are its Python API, which docs/python.md describes. They load on first use.
"""

from importlib import import_module

TYPE_CHECKING = False  # type checkers know this name, and `typing` is slow to import
if TYPE_CHECKING:
    from forecue.api.evaluation import evaluate_anticipation as evaluate_anticipation
    from forecue.api.evaluation import evaluate_icc as evaluate_icc
    from forecue.api.evaluation import evaluate_risk as evaluate_risk
    from forecue.api.patients import score_patient as score_patient
    from forecue.api.sessions import OpenSession as OpenSession
    from forecue.api.sessions import list_sessions as list_sessions
    from forecue.api.sessions import open_session as open_session
    from forecue.api.sessions import read_session as read_session
    from forecue.api.sessions import replay_file as replay_file
    from forecue.errors import ForecueError as ForecueError
    from forecue.packs.loading import load_scenario as load_scenario
else:
    _NAMES = {
        "api.evaluation": ("evaluate_anticipation", "evaluate_icc", "evaluate_risk"),
        "api.patients": ("score_patient",),
        "api.sessions": (
            "OpenSession",
            "list_sessions",
            "open_session",
            "read_session",
            "replay_file",
        ),
        "errors": ("ForecueError",),
        "packs.loading": ("load_scenario",),
    }
    __all__ = [name for names in _NAMES.values() for name in names]

    def __getattr__(name):
        for module, names in _NAMES.items():
            if name in names:
                return getattr(import_module(f"forecue.{module}"), name)
        raise AttributeError(f"module 'forecue' has no attribute {name!r}")

    def __dir__():
        return __all__
