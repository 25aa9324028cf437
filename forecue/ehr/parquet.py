"""Parquet files as rows of text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path
from typing import Any

from forecue.ehr.streaming import MAX_EXPANSION, size_limit
from forecue.errors import FileError
from forecue.tables.files import too_large

_BATCH_ROWS = 50_000
_LEAST_ROW_BYTES = 20  # as text, against which the limit on a file's content is set


def header(path: Path) -> list[str]:
    with _opened(path) as file:
        return list(file.schema_arrow.names)


def rows(path: Path, places: Sequence[int]) -> Iterator[tuple[str, ...]]:
    """Yield the cells of the columns at ``places``. Place -1 is blank; a list gives its first."""
    names = header(path)
    wanted = sorted({names[at] for at in places if at >= 0})
    with _opened(path, wanted) as file:
        facts = file.metadata
        size = sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups))
        if max(size, facts.num_rows * _LEAST_ROW_BYTES) > size_limit(path):
            raise too_large(path, f"{MAX_EXPANSION} times its own size when unpacked")
        for batch in file.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False):
            cells = {name: _as_text(batch[name]) for name in wanted}
            columns = (cells[names[at]] if at >= 0 else repeat("", len(batch)) for at in places)
            yield from zip(*columns, strict=True)


def _as_text(column: Any) -> list[str]:
    """Each distinct value is converted once, and its rows share the string."""
    import pyarrow as pa

    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        return [str(items[0] or "") if items else "" for items in column.to_pylist()]
    coded = column.dictionary_encode()
    texts = [(text or "").strip() for text in coded.dictionary.cast(pa.string()).to_pylist()]
    texts.append("")
    return [texts[-1 if at is None else at] for at in coded.indices.to_pylist()]


@contextmanager
def _opened(path: Path, coded: list[str] | None = None) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as stream:
            flat = {each.path for each in pq.ParquetFile(stream).schema}
            yield pq.ParquetFile(stream, read_dictionary=[n for n in coded or () if n in flat])
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        cause = "the file is cut off, damaged or not Parquet. Export or copy it again."
        raise FileError(path, cause) from None
