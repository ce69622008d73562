"""Assesses a document in a process of its own, so that one that crashes or hangs takes nothing else with it."""

import multiprocessing
import os
import signal
from multiprocessing.connection import Connection

from veracity.corpus.errors import Unreadable
from veracity.corpus.records import Assessment, Document
from veracity.scoring.assess import Assessor
from veracity.workers.processes import die_with_parent

# Once could be bad luck, such as a kill from outside.
_TRIES = 2


class Crashed(Unreadable):
    """The document killed or hung the process that read it."""


def assess_apart(assessor: Assessor, document: Document, timeout: float) -> Assessment | Unreadable:
    context = multiprocessing.get_context("fork")
    for _ in range(_TRIES):
        receiving, sending = context.Pipe(duplex=False)
        child = context.Process(target=_assess, args=(assessor, document, sending, os.getpid()))
        child.start()
        sending.close()
        try:
            if not receiving.poll(timeout):
                return Crashed(f"reading it took over {timeout:g} s")
            result: Assessment | Unreadable = receiving.recv()
            return result
        except (EOFError, OSError):
            continue
        finally:
            receiving.close()
            child.kill()
            child.join()
    return Crashed("reading it crashes the worker")


def _assess(assessor: Assessor, document: Document, result: Connection, parent: int) -> None:
    die_with_parent(parent)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    result.send(assessor.assess([document])[0])
