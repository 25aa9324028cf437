"""The errors that forecue reports to its users."""

from pathlib import Path


class ForecueError(Exception):
    """A fault that the user can mend. Its message names the cause and what to do next."""


class FileError(ForecueError):
    """A file that cannot be used, with the line at fault where there is one."""

    def __init__(self, path: Path | str, cause: str, *, line: int | None = None) -> None:
        place = path if line is None else f"{path}, line {line}"
        super().__init__(f"{place}: {cause}")
