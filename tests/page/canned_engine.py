"""An engine that greets with the first line of a file, and answers every case with the second."""

import sys
from pathlib import Path

greeting, answer = Path(sys.argv[1]).read_text().splitlines()
print(greeting, flush=True)
for _ in sys.stdin:
    print(answer, flush=True)
