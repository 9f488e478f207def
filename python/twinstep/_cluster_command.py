"""The `twinstep-cluster` command."""

import argparse
import logging
import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack

BAD_USAGE, UNVERIFIED = 2, 3

EXAMPLES = """examples:
  twinstep-cluster local check
  twinstep-cluster tcp://scheduler:8786 fuzz --for 8h --out night --engine ./port"""


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="twinstep-cluster",
        description="Runs `twinstep check` or `twinstep fuzz` on a Dask cluster.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    own = "your own build of the command line, here and on the workers"
    parser.add_argument("--program", type=shlex.split, metavar="CMD", help=own)
    wait = "how long to do without any worker (default: %(default)s)"
    parser.add_argument("--wait", default="10m", metavar="TIME", help=wait)
    parser.add_argument("scheduler", help="its address, or `local` to start a cluster here")
    parser.add_argument("command", choices=["check", "fuzz"])
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="the flags of that command")
    args = parser.parse_args()
    for flag in {flag.partition("=")[0] for flag in args.flags} & {"--program", "--wait"}:
        parser.error(f"{flag} goes before the scheduler's address")
    return args


def _jobs(flags: list[str]) -> int:
    """The size of a local cluster. The driver refuses a bad value."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("-j", "--jobs", nargs="?")
    jobs = parser.parse_known_args(flags)[0].jobs or ""
    return int(jobs) if jobs.isdecimal() and 0 < int(jobs) <= 1024 else os.cpu_count() or 1


def _refuse(why: str) -> int:
    print(f"error: {why}", file=sys.stderr)
    return BAD_USAGE


def main() -> int:
    """Runs the command line, and returns its exit status."""
    args = _arguments()
    try:
        import dask
        from distributed import Client, LocalCluster

        from ._relay import drive
    except ImportError as error:
        return _refuse(f"{error}; run `pip install 'twinstep[cluster]'`")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)

    def connect(driver: "subprocess.Popen[bytes]") -> Client:
        def pass_on(number: int, _: object) -> None:
            driver.send_signal(number)

        cluster = args.scheduler
        if cluster == "local":
            # Ctrl-C is for the driver. The workers inherit this.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, pass_on)
            # Dask serves these pages to anyone, even under TLS.
            for node in "scheduler", "worker":
                dask.config.set({f"distributed.{node}.http.routes": []})
            cluster = LocalCluster(
                n_workers=_jobs(args.flags),
                threads_per_worker=1,
                host="127.0.0.1",
                # Other users of this machine can reach its loopback.
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(cluster)
        client: Client = stack.enter_context(Client(cluster, set_as_default=False))
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, pass_on)
        return client

    try:
        with ExitStack() as stack:
            status, _ = drive(connect, [args.command, *args.flags], args.program, args.wait)
    except OSError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return UNVERIFIED
    return status if status >= 0 else UNVERIFIED
