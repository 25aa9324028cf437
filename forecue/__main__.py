"""The ``forecue`` process: it runs the command line, and ends cleanly however it is stopped."""

import gc
import os
import signal
import sys
from types import FrameType

_RETRY_S = 0.05


class _Stop:
    """Turns Ctrl-C and SIGTERM into ``KeyboardInterrupt``, so that every ``with`` block closes."""

    def __init__(self) -> None:
        self.signal: int | None = None

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.signal = number
        if not _is_loading_an_extension(frame):
            raise KeyboardInterrupt
        # Interrupted there, torch aborts the process, and others report a failed import.
        self._again()

    def on_unraisable(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that lands in a finaliser, and the command would run on."""
        if unraisable.exc_type is KeyboardInterrupt:
            self._again()
        elif not self.signal:  # after a stop, half-built objects are to be expected
            sys.__unraisablehook__(unraisable)

    def _again(self) -> None:
        from _thread import start_new_thread  # `threading` may be the very import under way
        from time import sleep

        def later(number: int) -> None:
            sleep(_RETRY_S)
            os.kill(os.getpid(), number)

        start_new_thread(later, (self.signal or signal.SIGINT,))


def _is_loading_an_extension(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_qualname.startswith("ExtensionFileLoader."):
        frame = frame.f_back
    return frame is not None and sys.platform != "win32"  # there, `os.kill` gives no second try


def main() -> None:
    stop = _Stop()
    # A shell starts a background job with Ctrl-C ignored, which must stay so.
    heeded = [n for n in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(n) != signal.SIG_IGN]
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115 (started with `>&-`)
    sys.unraisablehook = stop.on_unraisable
    try:
        try:
            for number in heeded:
                signal.signal(number, stop)
            from forecue.cli import app

            app.main()
        finally:
            for number in heeded:  # all is closed, and Python's own exit needs no traceback
                signal.signal(number, signal.SIG_DFL)
            gc.freeze()  # or the exit would walk every imported module, to free nothing
            _flush_output()
    except BaseException as error:
        finished = isinstance(error, SystemExit) and not error.code  # as `watch` does on Ctrl-C
        if stop.signal is None or finished:
            raise
        print("forecue: stopped before the end.", file=sys.stderr)
        sys.exit(128 + stop.signal)


def _flush_output() -> None:
    """Do now what Python does at its exit, where a fault would be shown as an exception."""
    try:
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        quiet = isinstance(error, BrokenPipeError)  # the reader, such as `head`, has had enough
        sys.exit(1 if quiet else f"forecue: the output cannot be written: {error.strerror}.")


if __name__ == "__main__":
    main()
