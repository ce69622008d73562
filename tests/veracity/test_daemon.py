import signal

from tests.command import eventually
from tests.daemon import Daemon, command_for
from tests.web import LEAFLET, Reply, page


def test_accepted_work_outlives_a_kill_and_each_role_can_run_apart(tmp_path, web):
    command = command_for(tmp_path / "home", web)
    web.pages |= {"http://a.example/": page(), "http://hooks.example/": Reply()}
    items = [{"id": "url", "url": "http://a.example/"}, *({"id": n, "text": f"{LEAFLET} {n}"} for n in range(120))]
    with Daemon(command, "web") as alone:
        job_id = alone.submit("/items", items=items, webhook={"url": "http://hooks.example/", "secret": "s" * 16})
        assert alone.get(f"/jobs/{job_id}")["waiting"] == len(items)
        assert alone.http.get("/ready").status_code == 503
        alone.stop(signal.SIGKILL)
    eventually(lambda: not command.processes())

    with Daemon(command, "web", "scheduler") as front:
        with Daemon(command, "worker", "crawler") as back:
            results = front.results(job_id)
            eventually(lambda: "http://hooks.example/" in web.fetched())
            assert front.get("/status")["processes"] == {"scheduler": 1, "worker": 1, "crawler": 1}
            assert back.stop(signal.SIGINT) == 0
        eventually(lambda: front.get("/status")["processes"] == {"scheduler": 1})
        assert front.stop() == 0
    assert command.processes() == []
    assert sorted((str(result["id"]), result["status"]) for result in results) == sorted(
        (str(item["id"]), "scored") for item in items
    )


def test_what_cannot_be_served_is_one_line_and_starts_nothing(command, web):
    port = web.address.rpartition(":")[2]
    assert f"port {port}: address already in use" in command.error("serve", "--port", port)
    assert "'wrker' is not a role" in command.error("serve", "--only", "wrker")
    assert not command.home.exists()


def test_an_empty_token_starts_no_server_and_stops_no_other_command(command):
    command.env["VERACITY_WEB_TOKEN"] = ""
    assert "VERACITY_WEB_TOKEN is empty" in command.error("serve", "--port", 0)
    command("status")
