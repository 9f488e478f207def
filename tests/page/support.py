"""Cases, engines and ways to look at a page, for the tests of this folder."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

Json = dict[str, Any]
View = Callable[..., Page]

TWINSTEP = os.environ["TWINSTEP"]
MARKUP = "</script><!-- <img src=x onerror=\"document.title='ran'\"> </title>&amp; {data}"
# Keeps, on a canvas, the texts that were written since it was last cleared.
LABEL_SPY = """
const { fillText, scale } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  scale(...all) {
    this.canvas.labels = [];
    scale.apply(this, all);
  },
  fillText(text, x, y, ...rest) {
    const size = [this.measureText(text).width, parseFloat(this.font.match(/[\\d.]+px/))];
    if (typeof text === "string") this.canvas.labels.push({ text, at: [x, y], size });
    fillText.call(this, text, x, y, ...rest);
  },
});"""
BATTLE = {
    "kind": "battle",
    "ticks": 40,
    "script": [
        {"tick": 0, "event": "building", "id": 1, "side": 1, "pos": [3500, 25500], "radius": 1000},
        {"tick": 0, "event": "unit", "id": 2, "side": 0, "pos": [3499, 8500], "radius": 500}
        | {"speed": 60, "targets": [1]},
        {"tick": 10, "event": "buff", "id": 2, "percent": 130, "ticks": 5},
    ],
}


def twinstep(*arguments: str) -> str:
    done = subprocess.run([TWINSTEP, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def kinds() -> list[str]:
    greeting = subprocess.run([TWINSTEP, "serve"], input="", capture_output=True, text=True)
    return list(json.loads(greeting.stdout)["kinds"])


@cache
def generated(kind: str) -> Json:
    """The longest of a few cases, with its outcome."""
    lines = twinstep("generate", "--kind", kind, "--cases", "30", "--outcomes").splitlines()
    return dict(json.loads(max(lines, key=len)))


def outcome_of(case: Json, folder: Path) -> Json:
    (folder / "asked.json").write_text(json.dumps(case))
    return dict(json.loads(twinstep("run", str(folder / "asked.json"))))


def with_numbers(value: Any, change: Callable[[int], int]) -> Any:
    if isinstance(value, dict):
        return {name: with_numbers(field, change) for name, field in value.items()}
    if isinstance(value, list):
        return [with_numbers(entry, change) for entry in value]
    return change(value) if type(value) is int else value


def answering(case: Json, outcome: Json, folder: Path, name: str = "canned") -> list[str]:
    """The flags for an engine that answers every case with `outcome`."""
    lines = folder / "answers.jsonl"
    greeting = {"protocol": 1, "name": name, "kinds": [case["kind"]]}
    lines.write_text(f"{json.dumps(greeting)}\n{json.dumps(outcome)}\n")
    engine = Path(__file__).with_name("canned_engine.py")
    return ["--engine", shlex.join([sys.executable, str(engine), str(lines)])]


def pixels(page: Page) -> str:
    return str(page.locator("canvas").evaluate("canvas => canvas.toDataURL()"))


def labels(page: Page) -> list[Json]:
    """Each text on the canvas but the rulers', with its middle and size."""
    return list(page.locator("canvas").evaluate("canvas => canvas.labels"))


def words(page: Page) -> list[str]:
    return [label["text"] for label in labels(page)]


def painted(page: Page, side: str, within: int = 12) -> list[float] | None:
    """The box round what is drawn in a side's colour: left, top, right, bottom, from 0 to 1."""
    script = """(canvas, [side, within]) => {
      const hex = getComputedStyle(canvas).getPropertyValue(`--${side}`).trim();
      const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
      const { width, height } = canvas;
      const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
      let box = null;
      for (let at = 0; at < width * height; at++) {
        if (wanted.some((part, index) => Math.abs(data[4 * at + index] - part) > within)) continue;
        const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
        box = box ? [Math.min(box[0], x), box[1], Math.max(box[2], x), y] : [x, y, x, y];
      }
      return box;
    }"""
    return page.locator("canvas").evaluate(script, [side, within])
