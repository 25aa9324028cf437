from tests.streams.broker import cluster  # noqa: F401
