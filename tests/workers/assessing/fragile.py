"""A step whose pages say what is to go wrong, and real pages that cost far too much."""

import os
import signal
import time

from tests.web import LEAFLET

LONG_BASE = f'<base href="https://a.example/{"a" * 4000}/">' + "".join(f'<a href="{n}">x</a>' for n in range(50_000))
LONG_BASE += LEAFLET


def obey(assessor, entries):
    for entry in entries:
        match entry.document.body:
            case b"crash":
                os.kill(os.getpid(), signal.SIGKILL)
            case b"hang":
                time.sleep(600)
            case b"swell":
                bytearray(2**30)
            case b"ramble":
                yield "a" * 2**26
        yield entry.document.body.decode(), os.getpid()
