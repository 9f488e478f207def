import re
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "docs/simulations.md", "python/README.md"])
def test_a_pages_python_runs(page):
    text, names = (PROJECT / page).read_text(encoding="utf-8"), {}
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    for block in blocks:
        exec(block, names)
    for name, test in names.items():
        if name.startswith("test_"):
            test()
