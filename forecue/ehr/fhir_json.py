"""The resources in a file of FHIR JSON, and safe ways into them whatever their shape."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from forecue.ehr.streaming import json_lines, json_values
from forecue.tables.files import suffix_of

ONE_A_LINE = ".ndjson", ".jsonl"

Json = dict[str, Any]


class Resource(NamedTuple):
    path: Path
    url: str  # within its bundle
    json: Json


class _Page(NamedTuple):
    path: Path
    matches: int
    has_next: bool


class Pages:
    """Counts the entries of bundles that are a search's results, to tell when some are missing."""

    def __init__(self) -> None:
        self._by_total: dict[int, list[_Page]] = defaultdict(list)  # 0 where none is given

    def add(self, path: Path, bundle: Json, matches: int) -> None:
        relations = {text(link, "relation") for link in each(bundle, "link")}
        total = int(given) if (given := text(bundle, "total")[:12]).isdecimal() else 0
        if total > matches or relations & {"next", "previous", "prev"}:
            self._by_total[total].append(_Page(path, matches, "next" in relations))

    def missing(self) -> Iterator[str]:
        """Yield a sentence for each search that lacks pages."""
        # Some servers give the total on one page only, so the others may belong to any search.
        uncounted = self._by_total.pop(0, [])
        for total, own in self._by_total.items():
            if (here := sum(page.matches for page in (*own, *uncounted))) < total:
                verb = "is" if here == 1 else "are"
                name = own[0].path.name
                yield f"{name} is a page of a search: {here:,} of {total:,} entries {verb} here."
        if uncounted and not self._by_total and all(page.has_next for page in uncounted):
            yield f"{uncounted[-1].path.name} is a page of a search, and its next page is missing."


def resources(path: Path, pages: Pages | None = None) -> Iterator[tuple[int, Resource]]:
    """Yield each resource with its line."""
    values = json_lines(path) if suffix_of(path) in ONE_A_LINE else json_values(path, "entry")
    streamed = 0  # a top bundle's entries come before the rest of it
    for line, value in values:
        streamed += _is_match(value)
        waiting = [value]
        while waiting:
            node, url = waiting.pop(), ""
            if isinstance(node, dict) and "resourceType" not in node:
                node, url = node.get("resource"), text(node, "fullUrl")
            if not isinstance(node, dict):
                yield line, Resource(path, "", {})
            elif node.get("resourceType") == "Bundle":
                entries = each(node, "entry")
                waiting += reversed(entries)
                matches = sum(map(_is_match, entries))
                if node is value:
                    matches, streamed = matches + streamed, 0
                if pages:
                    pages.add(path, node, matches)
            else:
                yield line, Resource(path, url, node)


def _is_match(entry: object) -> bool:
    """Whether this is an entry that a bundle's total counts."""
    is_entry = isinstance(entry, dict) and "resourceType" not in entry
    return is_entry and text(entry, "search.mode") in ("", "match")


def text(node: object, path: str) -> str:
    """Return the text or number at a path, or nothing where the resource has another shape."""
    for key in path.split(".") if "." in path else (path,):
        if not isinstance(node, dict):
            return ""
        node = node.get(key)
    return "" if node is None or isinstance(node, dict | list) else str(node)


def child(node: object, key: str) -> Json:
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, dict) else {}


def each(node: object, key: str) -> list[object]:
    found = node.get(key) if isinstance(node, dict) else None
    return found if isinstance(found, list) else []


def words(concept: object) -> list[str]:
    """Return all that a concept says: its codes, their names and its text."""
    if isinstance(concept, str):  # before R4 a status was a plain word
        return [concept]
    said = (text(coding, key) for coding in each(concept, "coding") for key in ("code", "display"))
    return list(filter(None, (*said, text(concept, "text"))))
