"""forecue listens to a medical simulation, ticks the checklist and says what to prepare next.

The names here are its Python API, which docs/python.md describes. They load on first use.
"""

from importlib import import_module

TYPE_CHECKING = False  # type checkers know this name, and `typing` is slow to import
if TYPE_CHECKING:
    from forecue.api.evaluation.agreement import evaluate_icc as evaluate_icc
    from forecue.api.evaluation.next_step import evaluate_anticipation as evaluate_anticipation
    from forecue.api.evaluation.risk import evaluate_risk as evaluate_risk
    from forecue.api.patients import score_patient as score_patient
    from forecue.api.privacy import erase_patient as erase_patient
    from forecue.api.privacy import erase_sessions as erase_sessions
    from forecue.api.privacy import expired_sessions as expired_sessions
    from forecue.api.privacy import export_sessions as export_sessions
    from forecue.api.privacy import prune as prune
    from forecue.api.privacy import pseudonym as pseudonym
    from forecue.api.privacy import readmit_patient as readmit_patient
    from forecue.api.privacy import retention_days as retention_days
    from forecue.api.privacy import set_retention_days as set_retention_days
    from forecue.api.sessions import OpenSession as OpenSession
    from forecue.api.sessions import list_sessions as list_sessions
    from forecue.api.sessions import open_session as open_session
    from forecue.api.sessions import read_session as read_session
    from forecue.api.sessions import replay_file as replay_file
    from forecue.errors import ForecueError as ForecueError
    from forecue.packs.loading import load_scenario as load_scenario
else:
    _NAMES = {
        "api.evaluation.agreement": "evaluate_icc",
        "api.evaluation.next_step": "evaluate_anticipation",
        "api.evaluation.risk": "evaluate_risk",
        "api.patients": "score_patient",
        "api.privacy": "erase_patient erase_sessions expired_sessions export_sessions prune "
        "pseudonym readmit_patient retention_days set_retention_days",
        "api.sessions": "OpenSession list_sessions open_session read_session replay_file",
        "errors": "ForecueError",
        "packs.loading": "load_scenario",
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}
    __all__ = list(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'forecue' has no attribute {name!r}")
        return getattr(import_module(f"forecue.{_MODULES[name]}"), name)

    def __dir__():
        return __all__
