from tests.store.databases import log, url  # noqa: F401
