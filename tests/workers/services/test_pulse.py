import signal
import subprocess
import sys
import time

from tests.command import eventually
from veracity.workers.services.pulse import PulseWatcher

LATE = """
import sys
from pathlib import Path
from veracity.workers.services.pulse import Pulse
pulse = Pulse(Path(sys.argv[1]), -1)
print(flush=True)
for _ in sys.stdin:
    pulse.expect(-1)
    print(flush=True)
"""


def test_a_late_supervisor_is_killed_only_if_it_stays_silent(tmp_path, monkeypatch):
    monkeypatch.setattr("veracity.workers.services.pulse._CONFIRM_SECONDS", 0.05)
    watcher = PulseWatcher(tmp_path)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", LATE, tmp_path], **pipes) as supervisor:
        for _ in range(3):
            supervisor.stdout.readline()
            assert not watcher.kill_if_frozen()
            time.sleep(0.1)
            supervisor.stdin.write(b"\n")
        eventually(watcher.kill_if_frozen)
        assert supervisor.wait() == -signal.SIGKILL
    for _ in range(3):
        time.sleep(0.1)
        assert not watcher.kill_if_frozen(), "the dead one's id may be another's by now"
