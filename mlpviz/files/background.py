"""Library calls that cannot be cut into slices."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from mlpviz.engine.base import Job, T


def in_background(call: Callable[[], T]) -> Job[T]:
    """Wait for `call` on a thread. If the job is dropped, the call runs out and its result is discarded."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    while True:
        thread.join(0.005)
        if not thread.is_alive():
            return future.result()
        yield
