"""Read the sound of an audio or video file, a little at a time."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path

import av
from av.container import InputContainer

from forecue.errors import FileError
from forecue.procedure.values import MAX_SESSION_S
from forecue.speech.samples import RATE, MonoConverter, Samples, silence
from forecue.speech.truncation import is_cut_off

AUDIO_SUFFIXES = frozenset(
    {".aac", ".aif", ".aiff", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".wma"}
    | {".3gp", ".avi", ".m4v", ".mka", ".mkv", ".mov", ".mp4", ".mpg", ".mts", ".webm", ".wmv"}
    | {".aifc", ".amr", ".flv", ".m2ts", ".m4b", ".mpeg", ".ogv", ".ts"}
)

# FFmpeg picks a reader by content, and some readers (playlists) open other files and URLs.
_THIS_FILE_ONLY = {
    "format_whitelist": "aac,aiff,amr,asf,avi,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,wav",
    "protocol_whitelist": "none",
}
_TIMESTAMP_JITTER = RATE // 10
_MOST_DAMAGED_PACKETS = 25
_LEAST_RATE = 4000  # a lower one holds no speech, and a small file would resample to gigabytes
_LONGEST_GAP_S = 3600
_TOO_LONG = "the recording runs for more than a week. Split it."
_DAMAGED = "the sound is damaged. Copy or export it again."


def check_audio(path: Path) -> float | None:
    """Raise ``FileError`` unless the file has sound to hear. Return its seconds, if it says."""
    with _open(path) as container, path.open("rb") as file:
        if is_cut_off(container, file):
            raise FileError(path, "the recording is cut off. Copy or export it again.")
        duration_s = container.duration / av.time_base if container.duration else None
    if duration_s and duration_s > MAX_SESSION_S:
        raise FileError(path, _TOO_LONG)
    with closing(read_audio(path)) as blocks:
        if not any(len(block) for block in blocks):
            raise FileError(path, "the recording holds no sound. Record or export it again.")
    return duration_s


def read_audio(path: Path) -> Generator[Samples, None, None]:
    """Yield the first sound track in short blocks, with silence where the track has gaps."""
    with _open(path) as container:
        origin_s = (container.start_time or 0) / av.time_base
        position = 0
        for _, frames in groupby(_decode(path, container), key=_kind):
            converter = MonoConverter()
            for frame in frames:
                due = position if frame.time is None else round((frame.time - origin_s) * RATE)
                if max(due, position) > (MAX_SESSION_S - 1) * RATE:
                    raise FileError(path, _TOO_LONG)
                if due - position > _LONGEST_GAP_S * RATE:
                    raise FileError(path, "the sound stops for over an hour. Export it again.")
                if frame.sample_rate < _LEAST_RATE:
                    cause = f"its rate, {frame.sample_rate} Hz, is too low. Export it at 16 kHz."
                    raise FileError(path, cause)
                if due - position > _TIMESTAMP_JITTER:
                    yield from (silence(min(RATE, due - at)) for at in range(position, due, RATE))
                    position = due
                block = converter.convert(frame)
                position += len(block)
                yield block
            block = converter.convert(None)
            position += len(block)
            yield block


def _kind(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.format.name, frame.layout.name


def _decode(path: Path, container: InputContainer) -> Iterator[av.AudioFrame]:
    """Skip a few damaged packets, as a player does: a stray tag in an MP3 is one."""
    damaged = 0
    # A phone may add a track of spatial sound, for which FFmpeg has no decoder.
    track = next((each for each in container.streams.audio if each.codec_context), None)
    if track is None:
        raise FileError(path, "its sound is in a form that is not read. Export it as WAV or M4A.")
    for packet in container.demux(track):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            damaged += 1
            if damaged > _MOST_DAMAGED_PACKETS:
                raise FileError(path, _DAMAGED) from None


@contextmanager
def _open(path: Path) -> Iterator[InputContainer]:
    try:
        # Given a name, FFmpeg would read a prefix such as "concat:" as a protocol.
        with path.open("rb") as file:
            if not file.peek(1):
                raise FileError(path, "the file is empty. Record or export it again.")
            with av.open(file, "r", container_options=_THIS_FILE_ONLY) as container:
                if not container.streams.audio:
                    raise FileError(path, "the file has no sound track. Export it with its sound.")
                yield container
    except av.FFmpegError:
        raise FileError(
            path,
            "this is not a recording that forecue can read, or it is cut off. "
            "Use WAV, FLAC, MP3, Opus, M4A or a video.",
        ) from None
    except OSError as error:
        raise FileError(path, f"cannot read the file ({error.strerror}). Check the path.") from None
