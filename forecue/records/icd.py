"""The ICD tables that come with forecue: names, the hierarchy, and ICD-9 against ICD-10.

They are works of the US government, and are read on first use. docs/records.md has their sources.
"""

import gzip
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from pathlib import Path

from forecue.records.histories import Triple

DATA = Path(__file__).parent / "data"
DIAGNOSIS_SYSTEMS = "ICD9", "ICD10"

Bounds = tuple[str, str, str]  # of a range: its system, first category and last

_NESTED = "ICD9:", "ICD10:", "ICD9PROC:", "ICD10PCS:"  # a longer code is a narrower one
# Categories that are filed out of their order. C99 is in the chapter of neoplasms and in no block.
_FILED_AS = {"C4A": "C43", "M1A": "M10", "Z3A": "Z36", "C7A": "C99", "C7B": "C99", "D3A": "C99"}


def dotted(system: str, compact: str) -> str:
    """Spell a code that has no dot: ``ICD9:428.0`` for ICD9 and 4280."""
    at = _category_length(system, compact)
    dot = "." if compact[at:] and system != "ICD10PCS" else ""
    return f"{system}:{compact[:at]}{dot}{compact[at:]}"


def _category_length(system: str, code: str) -> int:
    return 2 if system == "ICD9PROC" else 4 if system == "ICD9" and code.startswith("E") else 3


def is_nested(code: str) -> bool:
    return code.startswith(_NESTED)


def prefixes(code: str) -> list[str]:
    """Return the wider codes, nearest first: 428.2 and 428 for 428.22."""
    if not is_nested(code) or "-" in code:
        return []
    system, _, rest = code.partition(":")
    compact = rest.replace(".", "")
    lengths = range(len(compact) - 1, _category_length(system, compact) - 1, -1)
    # An X only pads an ICD-10 code out to its seventh character.
    padding = "X" if system == "ICD10" else "."
    return [dotted(system, compact[:n]) for n in lengths if n <= 3 or compact[n - 1] != padding]


def category(code: str) -> str:
    return [code, *prefixes(code)][-1]


def in_range(code: str, span: str) -> bool:
    """Whether a code's category is in a range such as ``ICD9:420-429``."""
    return bool(_holding(code, [_bounds(span)]))


def _bounds(span: str) -> Bounds:
    system, _, ends = span.partition(":")
    first, _, last = ends.partition("-")
    return system, first, last


def _holding(code: str, ranges: Iterable[Bounds]) -> list[Bounds]:
    system, _, own = category(code).partition(":")
    own = _FILED_AS.get(own, own)
    return [r for r in ranges if r[1] <= own <= r[2] and r[0] == system and len(r[1]) == len(own)]


def ancestors(code: str) -> list[str]:
    """Return a code's prefixes, then its blocks, then its chapter."""
    return [*prefixes(code), *_ranges_over(category(code))] if is_nested(code) else []


def hierarchy(codes: Iterable[str]) -> list[Triple]:
    """Return the ``is_a`` edges from each ICD code up to its chapter. Other codes have none."""
    edges = {edge for code in set(codes) for edge in pairwise([code, *ancestors(code)])}
    return [Triple(narrow, "is_a", wide) for narrow, wide in sorted(edges)]


def counterparts(code: str) -> tuple[str, ...]:
    """Return the ICD-10 codes for an ICD-9 diagnosis, or the reverse.

    A category, or a code newer than the mappings, gets the categories that its kin lead to.
    """
    return tuple((_nearest("icd_pairs.tsv.gz", code) or "").split())


def describe(code: str) -> str | None:
    """Return the name of an ICD code or range, or else that of its nearest prefix."""
    return _nearest("icd_names.tsv.gz", code)


def exists(code: str) -> bool:
    return code in _table("icd_names.tsv.gz") or code in _table("icd_pairs.tsv.gz")


def _nearest(name: str, code: str) -> str | None:
    if not is_nested(code):
        return None
    table = _table(name)
    return next((table[each] for each in (code, *prefixes(code)) if each in table), None)


@cache
def _ranges_over(code: str) -> tuple[str, ...]:
    """Narrowest first: the range that starts last and, among those, the one that ends first."""
    spans = sorted(_holding(code, _ranges()), key=lambda bounds: bounds[1], reverse=True)
    return tuple(f"{system}:{first}-{last}" for system, first, last in spans)


@cache
def _ranges() -> list[Bounds]:
    return [_bounds(code) for code in _table("icd_names.tsv.gz") if "-" in code]


@cache
def _table(name: str) -> dict[str, str]:
    cells = gzip.decompress((DATA / name).read_bytes()).decode().replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))
