"""A sound source for a Listener that gives what it is handed, as fast as it is taken."""

import time
from queue import Empty, Queue

import numpy as np

from forecue.speech.microphone import Sound

BLOCK = 320


class ScriptedSource:
    def __init__(self):
        self.is_open = False
        self._blocks = Queue()

    def give(self, samples):
        """Return once the listener has captured all of it."""
        for block in np.split(samples, range(BLOCK, len(samples), BLOCK)):
            self._blocks.put(Sound(block, time.monotonic()))
        self._blocks.join()

    def open(self):
        self.is_open = True

    def close(self):
        self.is_open = False

    def read(self):
        try:
            yield self._blocks.get(timeout=0.02)
        except Empty:
            return
        self._blocks.task_done()
