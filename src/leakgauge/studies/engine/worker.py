"""A worker process: reads pickled calls from standard input and answers on standard output."""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import Any, BinaryIO

from leakgauge.errors import InputError
from leakgauge.loading import load_object


def _listen(requests: BinaryIO, calls: "queue.SimpleQueue[Any]") -> None:
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        # The pipe closes when the parent ends, however it ends.
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A learner that prints, or reads, must not touch the pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    while True:
        reference, arguments = calls.get()
        modules, failure = len(sys.modules), None
        try:
            load_object(reference)(*pickle.loads(arguments))
        except Exception as error:
            is_input = isinstance(error, InputError)
            message = str(error) if is_input else f"{type(error).__name__}: {error}"
            failure = (is_input, message, traceback.format_exc())
        if len(sys.modules) > modules:
            gc.freeze()  # later collections skip what the libraries loaded
        pickle.dump(failure, answers)
        answers.flush()


if __name__ == "__main__":
    main()
