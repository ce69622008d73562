"""One run: do harm while the users work, let the work end, and judge it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from benchmarks.faults import verdict
from benchmarks.faults.harms import Harms, NoChance
from benchmarks.faults.known_web import KnownWeb
from benchmarks.faults.rig import Rig, command_on
from benchmarks.faults.traffic import Traffic
from veracity.corpus.ledgers import crawls, segments

_START_SECONDS = 90.0
_RESUMING_SECONDS = 10.0
"""A fault waits this long for the crawling to resume, so that it strikes work and not a restart."""
_ACCEPTING_SECONDS = 1.5
"""For a command that has just started to record its request. Until then it is right to stop at an outage."""
_END_SECONDS = 240.0
_BRIEF_SECONDS = 3.0
_LONG_FREEZE_SECONDS = (11.0, 23.0)
"""From past the lapse of a heartbeat to past the supervisor's patience."""


@dataclass(frozen=True)
class Plan:
    faults: int
    seed: int
    shared: bool = False
    mount: bool = True
    long_outage: float = 0.0
    """Seconds that the first outage of each kind lasts. If it is set, there are long freezes and slow faults."""


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    figures: dict[str, float] = field(default_factory=dict)
    broken: list[str] = field(default_factory=list)


def run(plan: Plan, folder: Path, say: Callable[[str], None] = lambda _: None) -> Report:
    """The logs are left in `folder`."""
    report = Report()
    with ExitStack() as stack:
        web = stack.enter_context(KnownWeb())
        rig = Rig(folder, web, stack, shared=plan.shared, mount=plan.mount)
        stack.callback(rig.keep_logs)
        traffic = Traffic(rig, web)
        harms = Harms(rig, Random(plan.seed), traffic, web)
        for name in _Storm(plan, rig, traffic, harms).rage():
            report.faults[name] += 1
            say(f"{report.faults.total():4} {name}")

        traffic.wants_more = False
        if not traffic.wait_until(lambda: traffic.is_handed_in and _is_idle(rig), _END_SECONDS, 0.25):
            report.broken.append("the work never ended")
            return report
        fetched = [url for url in web.fetched() if "//shop-" in url]
        report.figures = {
            "crawls": len(web.sections),
            "URLs": sum(len(section.outcomes) for section in web.sections),
            "requests": len(web.requests),
            "shop pages fetched again": len(fetched) - len(set(fetched)),
            "longest recovery of a job, in seconds": round(max(harms.recoveries, default=0), 1),
        }
        report.broken += _judge(rig, web, traffic, harms)
    return report


class _Storm:
    def __init__(self, plan: Plan, rig: Rig, traffic: Traffic, harms: Harms) -> None:
        self._plan, self._rig, self._traffic, self._harms = plan, rig, traffic, harms
        self._chance = Random(plan.seed)
        self._has_been_long: set[str] = set()

    def rage(self) -> Iterator[str]:
        """Yields each fault once it is done. They are dealt like cards, so that every kind comes up."""
        harms, done = self._harms, 0
        while True:
            deck = [*harms.sudden, *harms.aimed, *harms.freezes, *harms.outages]
            deck += harms.slow if self._plan.long_outage else ()
            for name in self._chance.sample(deck, len(deck)):
                if done >= self._plan.faults:
                    return
                self._traffic.wait_for_a_request(_RESUMING_SECONDS)
                self._traffic.wait(self._chance.uniform(0, 1.0))
                if not self._traffic.wait_until(self._rig.has_started, _START_SECONDS):
                    raise RuntimeError(f"the services did not come back; see the logs in {self._rig.folder}")
                with suppress(NoChance):
                    for fault in self._strike(name):
                        done += 1
                        yield fault

    def _strike(self, name: str) -> Iterator[str]:
        harms, chance = self._harms, self._chance
        if name in (at_once := harms.sudden | harms.aimed | harms.slow):
            at_once[name]()
            yield name
            return
        seconds, second = chance.uniform(0.5, _BRIEF_SECONDS), chance.choice([*harms.sudden, *[None] * 12])
        if self._plan.long_outage and name in harms.outages and name not in self._has_been_long:
            seconds = self._plan.long_outage
            self._has_been_long.add(name)
        elif self._plan.long_outage and name in harms.freezes and chance.random() < 0.2:
            seconds = chance.uniform(*_LONG_FREEZE_SECONDS)
        if name in harms.outages:
            self._rig.may_start = False
            self._traffic.wait(_ACCEPTING_SECONDS)
        try:
            with (harms.freezes | harms.outages)[name]():
                yield name
                ends_at = time.monotonic() + seconds
                self._traffic.wait(seconds / 3)
                if second:
                    with suppress(NoChance):
                        harms.sudden[second]()
                        yield second
                self._traffic.wait(ends_at - time.monotonic())
        finally:
            self._rig.may_start = True


def _is_idle(rig: Rig) -> bool:
    with rig.runtime.corpus.database.read() as connection:
        return not crawls.in_state(connection, crawls.CrawlState.RUNNING) and not segments.unfinished(connection)


def _judge(rig: Rig, web: KnownWeb, traffic: Traffic, harms: Harms) -> Iterator[str]:
    command = rig.homes[0]
    yield from rig.gave_up
    yield from web.haste()
    yield from (f"{process} was left frozen" for process in harms.left_frozen)
    yield from (f"a job waited {wait:.0f} s" for wait in harms.recoveries if wait > verdict.LONGEST_RECOVERY)
    yield from verdict.urls_astray(command, traffic)
    yield from verdict.unlisted_failures(command, web, harms.cut_segments)
    rig.poison.unlink()
    web.mend_hosts()
    command("retry")
    rig.stop_daemons()
    yield from (f"{process} was left behind" for process in rig.processes())
    yield from verdict.unplanned_damage(command, harms.cut_segments)
    yield from verdict.unlike_undisturbed(command, command_on(rig.folder / "calm", web, CRAWL_DELAY=0), web)
