"""The `twinstep` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and returns its exit status."""
    # Python's own handler would wait for the command to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    name = "twinstep" if __name__ == "__main__" else sys.argv[0]
    again = [sys.executable, "-P", "-m", "twinstep"]
    return _native.main([name, *sys.argv[1:]], again, _native.__file__)


if __name__ == "__main__":
    sys.exit(main())
