"""Running the researcher's commands in-process, on small logs and small models."""

import json
from html.parser import HTMLParser

import pytest
from typer.testing import CliRunner

from forecue.cli.app import app
from forecue.errors import ForecueError
from forecue.models.anticipator.manifest import DEFAULT

SMALL = DEFAULT.model_copy(
    update={"dimension": 8, "layers": 1, "link_epochs": 1, "members": 1, "updates": 80}
    | {"node2vec": False, "rate": 0.02, "epochs": 200}
)


def forecue(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def as_json(*arguments):
    return json.loads(forecue(*arguments, "--json").stdout, parse_constant=pytest.fail)


def refusal(*arguments):
    with pytest.raises(ForecueError) as error:
        forecue(*arguments)
    return str(error.value)


def write_log(path, sessions):
    """Write ``{session: [(time, action), ...]}``."""
    rows = (f"{name},{time},{action}" for name, steps in sessions.items() for time, action in steps)
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(["session,start_s,action", *rows]) + "\n")
    return path


def drills(actions, count, first=0):
    """Sessions of the same actions. In session i they are 10 + i seconds apart."""
    return {
        f"drill{i}": [((10 + i) * at, action) for at, action in enumerate(actions)]
        for i in range(first, first + count)
    }


class Page(HTMLParser):
    """What a browser would find in an HTML or SVG file."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.ids, self.texts = [], [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name.endswith(("href", "src"))]
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_data(self, data):
        self.texts.append(data.strip())

    @property
    def stands_alone(self):
        inner = all(link[0] == "#" and link[1:] in self.ids for link in self.links)
        return inner and "script" not in self.tags and len(set(self.ids)) == len(self.ids)
