"""A real scheduler and real workers on 127.0.0.1, each worker in a folder of its own."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client

import twinstep
import twinstep.cluster

BIN = Path(sys.executable).parent
TWINSTEP, CLUSTER = str(BIN / "twinstep"), str(BIN / "twinstep-cluster")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RIGHT = f"exec {TWINSTEP} serve\n"
WRONG = f"exec {TWINSTEP} serve --canary water-wall\n"
DEAF = """echo '{"protocol":1,"name":"deaf","kinds":["route"]}'
read case; touch busy; sleep 600 & wait"""
PORT = ["--engine", "sh port", "--kind", "route", "--kind", "contact"]


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class Cluster:
    def __init__(self, client):
        self.client, self.processes, self.count = client, [], 0

    def worker(self, port=None):
        self.count += 1
        home = Path(f"worker-{self.count}").absolute()
        home.mkdir()
        if port:
            (home / "port").write_text(port)
        words = [BIN / "dask", "worker", self.client.scheduler.address, *LOOPBACK, "--no-nanny"]
        words += ["--nthreads", "1", "--name", str(home), "--local-directory", home]
        worker = psutil.Popen(words, cwd=home, **QUIET)
        worker.home = home
        self.processes.append(worker)
        return worker

    def workers(self, *ports):
        started = [self.worker(port) for port in ports]
        until(lambda: all(map(self.address, started)))
        return started

    def address(self, worker):
        workers = self.client.scheduler_info(n_workers=-1)["workers"]
        return next((at for at, it in workers.items() if it["name"] == str(worker.home)), None)

    def start(self, *args, options=()):
        words = [CLUSTER, *options, self.client.scheduler.address, *args, "--json"]
        with Path("log").open("w") as log:
            self.processes.append(psutil.Popen(words, stdout=subprocess.PIPE, stderr=log))
        return self.processes[-1]

    def run(self, *args, options=()):
        return finish(self.start(*args, options=options))


def finish(driver):
    result = json.loads(driver.communicate(timeout=300)[0])
    return driver.returncode, result


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    file = tmp_path_factory.mktemp("scheduler") / "scheduler.json"
    words = [BIN / "dask", "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file]
    with subprocess.Popen(words, **QUIET) as scheduler:
        try:
            with Client(scheduler_file=file, set_as_default=False) as client:
                yield client
        finally:
            scheduler.kill()


@pytest.fixture
def cluster(client):
    cluster = Cluster(client)
    yield cluster
    for process in cluster.processes:
        if process.poll() is None:
            process.kill()
        process.communicate()
    until(lambda: not client.nthreads())


def on_one_machine(*args, port):
    """Its exit status, its JSON and its files. Nothing of it is left in this folder."""
    Path("port").write_text(port)
    done = subprocess.run([TWINSTEP, *args, "--json"], capture_output=True, text=True)
    seen = done.returncode, essence(json.loads(done.stdout.replace(TWINSTEP, "twinstep"))), files()
    shutil.rmtree("out")
    return seen


def essence(result):
    return {name: it for name, it in result.items() if name not in ("seconds", "runs", "warnings")}


def files():
    return {file.name: file.read_text() for file in Path("out").glob("findings/*.json")}


def compared_so_far():
    saved = [json.loads(file.read_text()) for file in Path("out").glob(".slices-*")]
    return sum(tally["compared"] for it in saved for tally in it["run"]["tallies"])


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_check_has_the_counts_and_findings_of_a_local_one_whoever_is_killed(cluster):
    args = ["check", *PORT, "--cases", "3000", "--out", "out", "--shrink-budget", "10m"]
    local = on_one_machine(*args, port=WRONG)
    assert len(local[1]["findings"]) >= 2
    first, _ = cluster.workers(WRONG, WRONG)
    driver = cluster.start(*args)
    until(compared_so_far)
    first.kill()
    cluster.worker(WRONG)
    until(lambda: compared_so_far() > 2000)
    for process in [*driver.children(), driver]:
        process.kill()
    status, result = cluster.run(*args)
    assert essence(result) == local[1]
    assert (status, files()) == (local[0], local[2])
    assert [it for it in result["warnings"] if it.startswith("resumed: ")]
    assert not list(Path("out").glob(".slices-*"))


def test_a_resume_counts_nothing_of_an_engine_that_has_changed(cluster):
    [worker] = cluster.workers(RIGHT)
    args = ["check", "--engine", "sh port", "--kind", "route", "--cases", "6000", "--out", "out"]
    driver = cluster.start(*args)
    until(compared_so_far)
    driver.send_signal(signal.SIGTERM)
    assert finish(driver)[0] == 3
    (worker.home / "port").write_text(f"tee asked | {TWINSTEP} serve; exit 7")
    status, result = cluster.run(*args)
    assert status == 0
    assert "starts over" in result["warnings"][0]
    assert "exit status: 7" in result["warnings"][1]
    assert len((worker.home / "asked").read_text().splitlines()) >= result["compared"]


def test_a_check_is_not_resumed_past_known_cases_that_it_did_not_finish(cluster):
    twinstep.check(canary="water-wall", kinds="route", cases=200, out="known")
    once = f"touch busy; {TWINSTEP} serve < /dev/null; read case; exit 1"
    [worker] = cluster.workers(f"[ -e up ] && {RIGHT}[ -e busy ] && exit 1\n{once}")
    args = ["check", *PORT[:4], "--cases", "20", "--known", "known", "--out", "out"]
    assert cluster.run(*args)[0] != 0
    (worker.home / "up").touch()
    _, result = cluster.run(*args)
    mended = {Path(it) for it in result["mended"] if it.startswith("known/")}
    assert mended == set(Path("known/findings").glob("*.json"))


def test_a_worker_with_another_engine_or_none_is_named_and_does_not_count(cluster):
    first, second, other, bare = cluster.workers(WRONG, WRONG, RIGHT, None)
    args = ["check", "--engine", "sh port", "--kind", "route", "--cases", "3000", "--no-shrink"]

    def named(result):
        warnings = "\n".join(result["warnings"])
        return [it for it in (first, second, other, bare) if f"{cluster.address(it)} " in warnings]

    status, result = cluster.run(*args)
    assert (status, named(result)) == (1, [other, bare])
    assert "differs from the others in the file port, the greeting" in str(result["warnings"])

    # The driver's own copy outvotes any number of others.
    Path("port").write_text(RIGHT)
    status, result = cluster.run(*args)
    assert (status, named(result)) == (0, [first, second, bare])

    Path("port").unlink()
    second.kill()
    status, result = cluster.run(*args)
    assert status == 3
    assert "no engine is that of most workers" in result["shortfalls"][0]


def test_an_engine_ends_with_its_worker_and_what_is_left_is_not_passed(cluster):
    [worker] = cluster.workers(DEAF)
    driver = cluster.start("check", *PORT[:4], "--timeout", "10m", options=["--wait", "4s"])
    until((worker.home / "busy").exists)
    until(lambda: "sleep" in [it.name() for it in worker.children(recursive=True)])
    descendants = worker.children(recursive=True)
    worker.kill()
    until(lambda: not any(map(is_running, descendants)))
    status, result = finish(driver)
    assert status == 3
    assert "there has been no worker that counts for 4s" in result["shortfalls"]


def test_an_engine_that_hangs_ends_with_its_driver(cluster):
    [worker] = cluster.workers(DEAF)
    driver = cluster.start("check", *PORT[:4], "--timeout", "10m")
    until((worker.home / "busy").exists)
    descendants = worker.children(recursive=True)
    driver.kill()
    until(lambda: not any(map(is_running, descendants)))


def test_later_workers_that_outnumber_the_first_end_the_run(cluster):
    cluster.workers(RIGHT)
    driver = cluster.start("fuzz", *PORT, "--out", "out")
    until(Path("out/pool").exists)
    cluster.workers(WRONG, WRONG)
    status, result = finish(driver)
    assert status == 3
    assert result["shortfalls"][0].startswith("most workers now have another engine")


def test_a_case_that_ends_every_agent_is_named(cluster):
    fatal = twinstep.generate("route", 5)[4]
    script = f"""
import json, os, sys
print('{{"protocol":1,"name":"fatal","kinds":["route"]}}', flush=True)
import twinstep
for line in sys.stdin:
    if json.loads(line) == {fatal!r}:
        os.kill(os.getppid(), 9)
    print(json.dumps(twinstep.run(json.loads(line))), flush=True)
"""
    cluster.workers(script)
    # The campaign's time is up long before that case is cornered.
    for command in ["check"], ["fuzz", "--seed", "1", "--for", "0.3s"]:
        status, result = cluster.run(
            *command, "--engine", f"{sys.executable} port", "--cases", "32"
        )
        assert status == 3
        assert result["shortfalls"][0].startswith("gave up on case 4 of route")
        assert "its work was done again" in result["warnings"][0]


def test_workers_share_a_pool_and_one_of_them_shrinks_a_bug(cluster):
    port = f"tee -a asked | {TWINSTEP} serve --canary water-wall\n"
    workers = cluster.workers(port, port)
    driver = cluster.start("fuzz", *PORT[:4], "--for", "1h", "--out", "out", "--seed", "1")
    until(lambda: "found in route" in Path("log").read_text())

    def pool(folder):
        return {file.name for file in folder.glob("**/pool/route/*.json")}

    kept = until(lambda: len(it := pool(Path("out"))) > 20 and it)
    until(lambda: all(kept & pool(Path("out")) <= pool(it.home) for it in workers))
    driver.send_signal(signal.SIGINT)
    status, result = finish(driver)
    finding = result["findings"][0]
    assert (status, finding["untriaged"]) == (1, False)
    asked = [map(json.loads, (it.home / "asked").read_text().split("\n")[:-1]) for it in workers]
    case = {name: it for name, it in finding["case"].items() if name not in ("note", "found_on")}
    assert sum(case in cases for cases in asked) == 1


@pytest.mark.filterwarnings("error")
def test_saved_and_known_cases_travel_with_the_work(cluster):
    cluster.workers(None)
    client, wrong = cluster.client, {"canary": "water-wall", "kinds": "route", "cases": 200}
    local = twinstep.check(out="local", **wrong)
    excused = twinstep.cluster.check(client, known="local", out="out", **wrong)
    assert excused.status == 0
    assert excused.json["known"] == twinstep.check(known="local", out="out", **wrong).json["known"]

    again = twinstep.cluster.check(client, out="local", **{**wrong, "cases": 1, "seed": 3})
    assert {it.file for it in again.findings} == {it.file for it in local.findings}
    night = twinstep.cluster.fuzz(client, out="local", kinds="route", cases=100)
    assert (night.status, night.json["kinds"][0]["cases"]) == (0, 100)
    assert night.text.splitlines()[-1].startswith("PASS")
    twinstep.cluster.check(client, kinds="route", cases=20, out="nights", build="a")
    life = twinstep.cluster.check(client, out="nights", build="b", **wrong).findings[0].json["life"]
    assert (life["last_passed"]["build"], life["first_seen"]["build"]) == ("a", "b")
    with pytest.raises(twinstep.InputError, match="unknown canary"):
        twinstep.cluster.check(client, canary="none-such")


def test_a_local_cluster_runs_a_domain_on_a_build_of_ones_own():
    Path("mine").write_text(f'#!/bin/sh\necho "$1" >> {Path.cwd()}/used\nexec {TWINSTEP} "$@"\n')
    Path("mine").chmod(0o755)
    args = ["check", "--exhaust", "steps", "--shard", "1/4999", "--json", "-j", "2"]
    local = json.loads(subprocess.check_output([TWINSTEP, *args]))
    result = json.loads(subprocess.check_output([CLUSTER, "--program", "./mine", "local", *args]))
    assert essence(result) == essence(local)
    assert Path("used").read_text().split() == ["drive", "work", "work"]
    assert "on a cluster" in result["runs"][0]["plan"]
    assert not list(Path(result["report"]).parent.glob(".slices-*"))


def test_a_scheduler_that_is_not_there_takes_the_place_of_the_last_pass(monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    args = ["check", "--kind", "route", "--cases", "20", "--out", "out"]
    subprocess.run([TWINSTEP, *args], check=True)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = subprocess.run([CLUSTER, f"tcp://127.0.0.1:{deaf.getsockname()[1]}", *args])
    assert done.returncode == 3
    summary = json.loads(Path("out/summary.json").read_text())["summary"]
    assert summary["shortfalls"][0].startswith("the cluster cannot be reached")
