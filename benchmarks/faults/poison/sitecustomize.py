"""On a daemon's PYTHONPATH, this makes certain pages crash or hang whoever assesses them."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path

if {"serve", "veracity.workers.services.supervisor", "veracity.workers.assessing.process"} & set(sys.orig_argv):
    from veracity.corpus.errors import Unreadable
    from veracity.corpus.records import Assessment, Document, LinkContext
    from veracity.scoring.assess import Assessor

    _assess = Assessor.assess

    def _poisoned(
        self: Assessor, documents: Sequence[Document], contexts: Sequence[LinkContext] = ()
    ) -> list[Assessment | Unreadable]:
        if Path(os.environ["POISON_WHILE_EXISTS"]).exists():
            for document in documents:
                if (document.url or "").endswith("/crashes"):
                    os.kill(os.getpid(), signal.SIGKILL)
                if (document.url or "").endswith("/hangs"):
                    time.sleep(3600)
        return _assess(self, documents, contexts)

    Assessor.assess = _poisoned  # type: ignore[method-assign]
