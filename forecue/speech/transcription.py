"""From a recording to the events that say what was heard."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from forecue.procedure.events import SpeechHeard
from forecue.speech.audio import check_audio, read_audio
from forecue.speech.recognizers import Recognizer
from forecue.speech.samples import RATE
from forecue.speech.utterances import Segmenter, Utterance

_STOPPED = "Stopped %d s into the recording, which is unchanged. Run it again to hear all of it."


def transcribe_file(
    path: Path, recognizer: Recognizer, progress: Callable[[float, float | None], None]
) -> Iterator[SpeechHeard]:
    """Yield each utterance in order. ``progress`` gets the seconds done and the seconds in all."""
    total_s = check_audio(path)
    segmenter = Segmenter()
    done = 0
    try:
        for block in read_audio(path):
            yield from recognize(segmenter.feed(block), recognizer)
            if (done + len(block)) // RATE > done // RATE:
                progress(done / RATE, total_s)
            done += len(block)
        yield from recognize(segmenter.flush(), recognizer)
    except KeyboardInterrupt:
        logging.getLogger(__name__).warning(_STOPPED, done // RATE)
        raise
    progress(done / RATE, done / RATE)


def recognize(utterances: Iterable[Utterance], recognizer: Recognizer) -> Iterator[SpeechHeard]:
    """Yield an event for each utterance that has words in it."""
    for utterance in utterances:
        if text := recognizer.transcribe(utterance.samples):
            yield SpeechHeard(time_s=utterance.start_s, end_s=utterance.end_s, text=text)
