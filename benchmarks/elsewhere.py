"""Serving a bot from another process, so that its work does not make callgauge late."""

import multiprocessing
from contextlib import contextmanager


@contextmanager
def served_elsewhere(serve, *arguments):
    """Run `serve(*arguments, addresses)`, and give the address that it puts in that queue."""
    context = multiprocessing.get_context("spawn")
    addresses = context.Queue()
    process = context.Process(target=serve, args=(*arguments, addresses))
    process.start()
    try:
        yield addresses.get(timeout=60)
    finally:
        process.terminate()
        process.join()
