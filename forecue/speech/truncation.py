"""Tell whether an audio file ends before its header says it does. FFmpeg reads on in silence."""

import os
import struct
from typing import BinaryIO

import av
from av.container import InputContainer

# A writer that cannot seek back leaves a length of about 2 or 4 GiB in a WAV header.
_STREAMING_LENGTHS = range(0x7FFF_0000, 0x8001_0000), range(0xFFFF_0000, 0x1_0000_0000)
_LARGEST_OGG_PAGE = 65_307
_TOLERANCE_S = 0.5


def is_cut_off(container: InputContainer, file: BinaryIO) -> bool:
    """Read through the container without decoding it. ``file`` is a second handle on it."""
    match container.format.name.split(",")[0]:
        case "wav":
            return _wav_is_short(file)
        case "ogg":
            return _ogg_ends_inside_a_page(file)
        case "mp3":
            return _mp3_states_its_length(file) and _packets_end_early(container)
        case "flac" | "mov" | "matroska" | "aiff" | "flv":
            return _packets_end_early(container)
        case _:
            return False


def _wav_is_short(file: BinaryIO) -> bool:
    if file.read(12)[:4] != b"RIFF":
        return False
    while len(header := file.read(8)) == 8:
        name, length = struct.unpack("<4sI", header)
        if name == b"data":
            promised = not any(length in lengths for lengths in _STREAMING_LENGTHS)
            return promised and bool(file.tell() + length > file.seek(0, os.SEEK_END))
        file.seek(length + length % 2, os.SEEK_CUR)
    return True


def _ogg_ends_inside_a_page(file: BinaryIO) -> bool:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _LARGEST_OGG_PAGE))
    page = file.read().rpartition(b"OggS\0")[2]
    # After those five bytes: 21 more of header, a count of segments, their lengths, the segments.
    return len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])


def _mp3_states_its_length(file: BinaryIO) -> bool:
    """Without one of these tags, FFmpeg's duration is a guess from the first frames' bit rate."""
    id3 = file.read(10)
    tag_length = sum(byte << 7 * place for place, byte in enumerate(reversed(id3[6:])))
    file.seek(10 + tag_length if id3.startswith(b"ID3") else 0)
    first_frame = file.read(64)
    return any(tag in first_frame for tag in (b"Xing", b"Info", b"VBRI"))


def _packets_end_early(container: InputContainer) -> bool:
    if container.duration is None:
        return False
    end_s = 0.0
    for packet in container.demux():
        if packet.pts is not None and packet.time_base is not None:
            end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
    return end_s < container.duration / av.time_base - _TOLERANCE_S
