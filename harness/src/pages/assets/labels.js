// Writes labels over the picture. One that has no room moves aside, with a line back to its owner.

const FACE = "Inter, system-ui, sans-serif";
const MOST_LABELS = 400;
/** The least space between two labels. Across, it is much more than that between words. */
const LABEL_GAP_PX = [14, 3];
/** The places that a label tries, the nearest first, in steps of about half its width and a line. */
const LABEL_SHIFTS = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6]
  .flatMap((down) => [0, 1, -1, 2, -2].map((across) => [across, down]))
  .sort((a, b) => Math.hypot(1.5 * a[0], a[1]) - Math.hypot(1.5 * b[0], b[1]));

/**
 * A label is `{ text, at, owner, height, colour, rank, isMark }`: `at` is where it would be, and `owner` the
 * point that it is about. A higher rank chooses first, and one below zero stays near.
 * No label covers a mark. `taken` has more boxes to keep clear, as `{ at, size }`.
 */
function writeLabels(pen, screen, labels, taken) {
  const paper = colour("paper");
  const placed = [];
  const marks = labels.filter((it) => it.isMark).slice(0, MOST_LABELS);
  for (const label of labels.filter((it) => it.text).sort((a, b) => b.rank - a.rank).slice(0, MOST_LABELS)) {
    const isRepeat = (it) => it.text === label.text && Math.hypot(it.owner[0] - label.owner[0], it.owner[1] - label.owner[1]) < 24;
    const repeated = placed.find(isRepeat);
    if (repeated) {
      if (repeated.colour !== label.colour) repeated.colour = colour("both");
      continue;
    }
    const font = (pen.font = `600 ${label.height}px ${FACE}`);
    const size = [Math.min(pen.measureText(label.text).width, screen[0] - 2 * BAND_PX), label.height + 2];
    const shifted = (shift) => label.at.map((part, axis) => part + shift[axis] * (size[axis] / (2 - axis) + LABEL_GAP_PX[axis] + 1));
    const onCanvas = (at) => at.map((part, axis) => Math.max(BAND_PX + 4 + size[axis] / 2, Math.min(screen[axis] - 4 - size[axis] / 2, part)));
    const isFree = (at) =>
      taken.every((box) => at.some((part, axis) => Math.abs(part - box.at[axis]) >= (size[axis] + box.size[axis]) / 2 + LABEL_GAP_PX[axis])) &&
      marks.every((mark) => at.some((part, axis) => Math.abs(part - mark.owner[axis]) >= size[axis] / 2 + 7));
    const shift = LABEL_SHIFTS.slice(0, label.rank < 0 ? 5 : undefined).find((it) => isFree(onCanvas(shifted(it))));
    if (!shift) continue;
    placed.push({ ...label, at: onCanvas(shifted(shift)), size, font, hasMoved: shift !== LABEL_SHIFTS[0] });
    taken.push(placed.at(-1));
  }
  pen.lineWidth = 1;
  for (const { at, owner, colour } of placed.filter((it) => it.hasMoved)) {
    pen.strokeStyle = `${colour}90`;
    pen.beginPath();
    pen.moveTo(...owner);
    pen.lineTo(...at);
    pen.stroke();
  }
  for (const { text, at, size, font, colour } of placed) {
    pen.fillStyle = `${paper}d8`;
    pen.beginPath();
    pen.roundRect(at[0] - size[0] / 2 - 3, at[1] - size[1] / 2 - 1, size[0] + 6, size[1] + 1, 4);
    pen.fill();
    Object.assign(pen, { font, fillStyle: colour });
    pen.fillText(text, ...at, size[0] + 1);
  }
}
