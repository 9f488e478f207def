"""Measures `twinstep-cluster` on this machine. It needs the wheel, with its `cluster` extra.

rate     two workers of one thread, against `fuzz --jobs 2`
driver   the processor time that a slice costs, with 1,000 agents that answer at once
night    a long campaign whose workers are killed at random, with its memory and disk
"""

import argparse
import json
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

BIN = Path(sys.executable).parent
TWINSTEP, CLUSTER = str(BIN / "twinstep"), str(BIN / "twinstep-cluster")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
started: list[psutil.Popen] = []


def start(*words: str) -> psutil.Popen:
    with Path("log").open("a") as log:
        started.append(psutil.Popen(words, stdout=subprocess.PIPE, stderr=log))
    return started[-1]


def worker(address: str, threads: int = 1) -> psutil.Popen:
    own = ["--no-nanny", "--nthreads", str(threads), "--local-directory", "scratch"]
    return start(str(BIN / "dask"), "worker", address, *LOOPBACK, *own)


@contextmanager
def scheduler() -> Iterator[tuple[psutil.Popen, str]]:
    """A scheduler and its address, in a folder that goes with it."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        file = Path("scheduler.json")
        own = ["--port", "0", "--scheduler-file", str(file)]
        process = start(str(BIN / "dask"), "scheduler", *LOOPBACK, *own)
        try:
            while not (file.exists() and file.read_text().endswith("}")):
                time.sleep(0.1)
            yield process, json.loads(file.read_text())["address"]
        finally:
            for each in started:
                if each.poll() is None:
                    for it in [*each.children(), each]:
                        with suppress(psutil.NoSuchProcess):
                            it.kill()


def result_of(process: psutil.Popen) -> Any:  # noqa: ANN401
    return json.loads(process.communicate()[0])


def rate(seconds: int) -> None:
    def per_second(out: str, *words: str) -> dict[str, float]:
        flags = ["fuzz", "--for", f"{seconds}s", "--seed", "1", "--out", out, "--json"]
        result = result_of(start(*words, *flags, *([] if words[1:] else ["--jobs", "2"])))
        return {it["kind"]: it["compared"] / result["seconds"] for it in result["kinds"]}

    with scheduler() as (_, address):
        worker(address), worker(address)
        time.sleep(5)
        for turn in range(3):
            alone = per_second(f"alone-{turn}", TWINSTEP)
            shared = per_second(f"shared-{turn}", CLUSTER, address)
            by_kind = statistics.mean(shared[kind] / alone[kind] for kind in alone)
            ours, theirs = sum(shared.values()), sum(alone.values())
            print(f"{ours:.0f}/s of {theirs:.0f}/s: {ours / theirs:.0%}; by kind {by_kind:.0%}")


def record_replies(flags: list[str]) -> int:
    """Saves a real agent's opening and a late reply, and gives how many cases that compared."""

    def linked(*words: str) -> Any:  # noqa: ANN401
        ours, theirs = socket.socketpair()
        started.append(psutil.Popen([TWINSTEP, *words], stdin=theirs, stderr=subprocess.DEVNULL))
        return ours.makefile("rwb")

    def ask(link: Any, line: bytes) -> bytes:  # noqa: ANN401
        link.write(line)
        link.flush()
        return next(bytes(line) for line in link if line.strip())

    Path("agent").mkdir()
    driver = linked("drive", "--wait=1m", "--", *flags, "--out", "real")
    agent, replies = linked("work", "agent"), []
    driver.readline()
    order = ask(driver, b'{"workers":{"real":1}}\n')
    for _ in range(30):
        replies.append(ask(agent, order.split(b"\t", 3)[3]))
        order = ask(driver, b'{"reply":[["real",0],%b]}\n' % replies[-1].strip())
    started[-2].kill(), started[-1].kill()
    reply = json.loads(replies[-1])
    # Most slices of a night add nothing to the pool, which a stand-in could not read quickly.
    reply["compared"].update(news=[], sampled=[], done=1 << 40, time={"secs": 20, "nanos": 0})
    Path("opening").write_bytes(replies[0])
    Path("reply").write_text(json.dumps(reply, separators=(",", ":")) + "\n")
    return int(reply["record"]["tallies"][0]["compared"])


def driver(seconds: int) -> None:
    stand_in = f"""[ "$1" = work ] || exec {TWINSTEP} "$@"
        read order; cat opening >&0
        while read order; do cat reply >&0; done"""
    with scheduler() as (dask, address):
        flags = ["fuzz", "--kind", "battle", "--seed", "1", "--json"]
        each = record_replies(flags)
        Path("stand-in").write_text(stand_in)
        worker(address, 500), worker(address, 500)
        relay = start(CLUSTER, "--program", "sh stand-in", address, *flags, "--out", "night")
        time.sleep(30)
        parts = {"driver": relay.children()[0], "relay": relay, "scheduler": dask}

        def sample() -> list[float]:
            compared = json.loads(Path("night/campaign.json").read_text())["summary"]["compared"]
            return [compared / each, *(sum(it.cpu_times()[:2]) for it in parts.values())]

        before = sample()
        time.sleep(seconds)
        slices, *times = (after - first for after, first in zip(sample(), before, strict=True))
        print(Path("log").read_text().splitlines()[-1])
        for name, spent in zip(parts, times, strict=True):
            print(f"{name}: {1000 * spent / slices:.2f} ms for each of {slices:.0f} slices")


def night(seconds: int) -> None:
    def megabytes(*processes: psutil.Process) -> float:
        total = 0
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6

    def on_disk(folder: str) -> float:
        done = subprocess.run(["du", "-sk", folder], capture_output=True, check=False)
        return sum(map(int, done.stdout.split()[:1])) / 1e3

    with scheduler() as (dask, address):
        workers, kills, orphans = [worker(address), worker(address)], 0, list[psutil.Process]()
        flags = ["fuzz", "--for", f"{seconds}s", "--canary", "no-hop", "--out", "night"]
        relay, start_time = start(CLUSTER, address, *flags), time.monotonic()
        samples: dict[int, list[list[float]]] = {}
        while relay.poll() is None:
            children = relay.children()
            tree = [it for each in workers for it in [each, *each.children(recursive=True)]]
            memory = [megabytes(*it) for it in (children, [relay], [dask], tree)]
            period = int(time.monotonic() - start_time) // 600
            samples.setdefault(period, []).append([*memory, on_disk("night"), on_disk("scratch")])
            if random.random() < 1 / 6:
                victim = workers.pop(random.randrange(2))
                orphans += victim.children(recursive=True)
                victim.kill(), victim.wait()
                workers.append(worker(address))
                kills += 1
            time.sleep(5)
        result = json.loads(Path("night/campaign.json").read_text())["summary"]
        print("minutes  most MB of: driver, relay, scheduler, workers, folder, scratch")
        for period, rows in samples.items():
            print(f"{10 * period:>4}+", *(f"{max(it):9.1f}" for it in zip(*rows, strict=True)))
        left = [it for it in orphans if it.is_running() and it.status() != psutil.STATUS_ZOMBIE]
        print(f"{kills} workers killed; {len(left)} of their {len(orphans)} descendants are left")
        print("status", relay.returncode, "after", round(result["seconds"]), "s")
        print(result["compared"], "compared", result["shortfalls"], result["warnings"])
        print([(it["field"], it["count"], it["untriaged"]) for it in result["findings"]])


if __name__ == "__main__":
    measures = {"rate": rate, "driver": driver, "night": night}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.seconds)
