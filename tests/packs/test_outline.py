from pathlib import Path

import pytest

from forecue.packs.loading import bundled, load_bundled, parse_pack
from forecue.packs.outline import Line, outline

PACK = """\
id: ours
title: Ours
source: Our own guideline
guidelines: {ward: erc}
patient: {age: 6, weight: 20}
states:
  tight: {any: [wheeze, silent_chest], unless: [anaphylaxis]}
checklist:
  - {concept: steroid, routes: [IV], after: [wheeze], text: Gives a steroid}
treatments:
  - concept: steroid
    drug: hydrocortisone
    for_children: true
    needs: [tight]
    dose: {amount: {aha: 2, erc: 2, ward: 4}, unit: mg, per: kg, route: IV}
    cap: 100
rules:
  - {of: [hydrocortisone], most_doses: 1, critical: true, why: one is enough}
key_times:
  - {concept: steroid, after: [wheeze], within_s: 600}
"""


@pytest.mark.parametrize(
    ("title", "name", "what", "when"),
    [
        ("The case", "Patient", "6 years old, 20 kg", "Unless the session"),
        ("Doses", "Hydrocortisone", "4 mg/kg IV, at most 100 mg", "for a child, with tight"),
        ("Rules", "Hydrocortisone", "None after dose 1: one is enough", "A critical error."),
        ("States", "Tight", "Wheeze or silent chest or exhaustion", "Unless anaphylaxis"),
        ("Key times", "Steroid", "Within 10 min", "From wheeze"),
    ],
)
def test_each_field_of_a_pack_is_put_in_words(title, name, what, when):
    described = outline(parse_pack(PACK, Path("ours.yaml"))["ward"])
    [line] = (each.lines[0] for each in described.sections if each.title == title)
    assert (line.name, line.what) == (name, what)
    assert when in line.when
    assert described.checklist == [Line("Gives a steroid", "", "After wheeze, only IV")]


@pytest.mark.parametrize("name", bundled())
def test_an_outline_shows_no_id_and_no_empty_line(name):
    lines = [line for each in outline(load_bundled(name)).sections for line in each.lines]
    assert [line for line in lines if "_" in str(line) or not (line.name and line.what)] == []
