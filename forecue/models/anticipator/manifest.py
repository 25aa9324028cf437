"""How an anticipator is built, and what its file says about it."""

from pydantic import BaseModel, ConfigDict, Field

from forecue.models.files import ModelFiles

FORMAT = 4  # raise it with any change to the settings, the cues or the arrays


class AnticipatorSettings(BaseModel):
    """The sizes and the training schedule of an anticipator."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # The graph network.
    dimension: int = Field(default=32, ge=2)
    layers: int = Field(default=6, ge=0)
    node2vec: bool = True
    p: float = Field(default=1.0, gt=0)  # high: a walk seldom turns back
    q: float = Field(default=0.5, gt=0)  # low: a walk moves away from where it was

    # Link prediction. An epoch leaves out each procedure once.
    link_epochs: int = Field(default=8, ge=0)
    link_batch: int = Field(default=8, ge=1)
    link_updates: int | None = Field(default=40, ge=1)  # a cap, so that big logs train quickly
    link_rate: float = Field(default=1e-2, gt=0)

    # Fine-tuning. An epoch sees as many histories as the sessions hold.
    epochs: int = Field(default=60, ge=1)
    batch: int = Field(default=64, ge=1)
    updates: int | None = Field(default=600, ge=1)
    rate: float = Field(default=5e-4, gt=0)
    decay: float = Field(default=1.0, ge=0)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    members: int = Field(default=4, ge=1)  # networks, each stopped on sessions of its own

    # Beyond the paper.
    scorer: int = Field(default=24, ge=0)  # hidden units that weigh the cues; 0 is the paper's head
    refit: float = Field(default=1.2, ge=0)  # a rerun on all sessions; 1 is as many updates
    visited: bool = True  # False shows the head the current node alone
    paths: int = Field(default=4, ge=1)  # continuations followed; 1 is the paper's recursion
    unheard: float = Field(default=0.03, ge=0, lt=1)  # weight of histories with steps taken out
    inherited: float = Field(default=20, gt=0)  # sessions that an earlier model counts for

    @property
    def small(self) -> bool:
        """Whether it trains faster on one thread than on several."""
        return self.dimension <= 128


DEFAULT = AnticipatorSettings()
"""The graph network together with the scorer of cues."""

IPG = AnticipatorSettings(scorer=0, paths=1, rate=1e-2, decay=0, dropout=0.3, unheard=0, refit=0)
"""The paper's method, at a size that trains in seconds."""

PAPER = AnticipatorSettings(
    dimension=1024,
    link_epochs=120,
    link_batch=1,
    link_updates=None,
    link_rate=1e-4,
    epochs=30,
    batch=32,
    updates=None,
    rate=1e-3,
    decay=0,
    members=1,
    scorer=0,
    unheard=0,
    refit=0,
    paths=1,
)
"""The paper's method at the sizes of its section 4.4."""

PRESETS = {"default": DEFAULT, "ipg": IPG, "paper": PAPER}


class Manifest(BaseModel):
    """What a model is and where it came from."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT
    settings: AnticipatorSettings
    labels: tuple[str, ...] = Field(min_length=1)
    sessions: tuple[str, ...]  # trained on, so never to be scored on
    seed: int = 0
    origin: str = ""
    parent: str | None = None  # the digest of the model that it started from


FILES = ModelFiles("anticipator", "an anticipator", Manifest, FORMAT)
