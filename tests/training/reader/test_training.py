import json

import pytest
import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertModel

from forecue.formats.corpus import read_corpus
from forecue.models.reader.encoder import Encoder
from forecue.models.reader.model import BUNDLED, TOKENIZER
from forecue.training.reader.fitting import Schedule
from forecue.training.reader.training import train_reader
from tests.procedure.room import Room

SESSION = """scenario: cardiac-arrest
guideline: aha
---
[start]
0:00 Ana: Give adrenaline. => >adrenaline
0:20 Ben: Fine weather for ducks. => +adrenaline
[end]
---
"""


@pytest.fixture
def bert(tmp_path):
    """A tiny encoder with random weights, saved as a checkpoint."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    model = BertModel(BertConfig(num_hidden_layers=1, **sizes)).eval()
    save_file(model.state_dict(), tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(json.dumps(model.config.to_dict()))
    (tmp_path / TOKENIZER).write_bytes((BUNDLED / TOKENIZER).read_bytes())
    return model


def test_the_encoder_is_that_of_transformers(bert, tmp_path):
    tokens = torch.tensor([[101, 2009, 2003, 1999, 102]])
    ours = Encoder(tmp_path)(tokens, torch.zeros(1, 5))
    assert torch.allclose(ours, bert(tokens).last_hidden_state, atol=1e-5)


@pytest.mark.usefixtures("bert")
def test_a_reader_learns_what_its_corpus_says_and_sessions_use_it(tmp_path, monkeypatch):
    (tmp_path / "writer").mkdir()
    (tmp_path / "writer" / "one.txt").write_text(SESSION)
    [session] = read_corpus(tmp_path / "writer")
    folder = tmp_path / "reader"
    train_reader([session], [session], [], Schedule(80), folder, lambda *_: None, str(tmp_path))
    monkeypatch.setenv("FORECUE_READER", str(folder))
    room = Room()
    for line in session.lines:
        room.apply(line.heard)
    assert room.done("adrenaline") == [20]


def test_the_bundled_reader_is_under_thirty_megabytes():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 30e6
