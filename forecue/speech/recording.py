"""A session's sound, saved for the debrief in a WAV file that is whole after every write."""

import os
import struct
from pathlib import Path

from forecue.errors import FileError
from forecue.private_files import private_folder
from forecue.speech.samples import RATE, Samples, pcm16, silence

_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")
_FIXED_PART = slice(8, 40)
_WIDTH = 2
_OWNER_ONLY = 0o600


def _header(length: int) -> bytes:
    """Past 4 GiB (37 hours), the sizes stay at the value that means "read to the end"."""
    sizes = (_HEADER.size - 8 + length * _WIDTH, length * _WIDTH)
    riff, data = (min(size, 0xFFFF_FFFF) for size in sizes)
    mono_pcm = (16, 1, 1, RATE, RATE * _WIDTH, _WIDTH, 8 * _WIDTH)
    return _HEADER.pack(b"RIFF", riff, b"WAVE", b"fmt ", *mono_pcm, b"data", data)


class Recording:
    """Creates the file, or goes on with one from an earlier run. Time zero is the session's."""

    def __init__(self, path: Path) -> None:
        try:
            private_folder(path.parent)
            path.touch(_OWNER_ONLY)
            with path.open("rb") as file:
                header = file.read(_HEADER.size)
            if header and header[_FIXED_PART] != _header(0)[_FIXED_PART]:
                raise FileError(path, "forecue did not record this file. Choose another name.")
            path.chmod(_OWNER_ONLY)
            self._file = path.open("r+b")
            self._length = max(0, path.stat().st_size - _HEADER.size) // _WIDTH
            self.extend_to(0)
        except OSError as error:
            cause = f"cannot save the sound here ({error.strerror}). Choose another folder."
            raise FileError(path, cause) from None

    @property
    def duration_s(self) -> float:
        return self._length / RATE

    def extend_to(self, time_s: float) -> None:
        """Fill with silence up to this time, if the recording ends before it."""
        self._length = max(self._length, round(time_s * RATE))
        self._file.truncate(_HEADER.size + self._length * _WIDTH)
        self.write(silence(0))

    def write(self, samples: Samples) -> None:
        # The sound goes first, so that a crash never leaves a header that promises too much.
        self._file.seek(_HEADER.size + self._length * _WIDTH)
        self._file.write(pcm16(samples))
        self._file.flush()
        self._length += len(samples)
        self._file.seek(0)
        self._file.write(_header(self._length))
        self._file.flush()

    def close(self) -> None:
        with self._file:
            os.fsync(self._file)
