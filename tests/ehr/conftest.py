import pytest

from forecue.ehr import RecordOptions, read_records


@pytest.fixture
def records(tmp_path):
    def write_and_open(files, **options):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        path = tmp_path / name if len(files) == 1 else tmp_path
        return read_records(path, RecordOptions(**options))

    return write_and_open


@pytest.fixture
def read(records):
    return lambda files, **options: list(records(files, **options))
