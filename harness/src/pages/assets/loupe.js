// Most faults are a unit or two, which no view of whole bodies can show; so the centres are magnified.

const LOUPE = { side: 156, caption: 40, margin: 12, top: 32, square: 26 };

/** The area of the canvas that a loupe leaves clear: beside it or below it. */
function areaBesideLoupe([width, height]) {
  const areas = [[width - LOUPE.side - LOUPE.margin, height], [width, height - LOUPE.top - LOUPE.side - LOUPE.caption]];
  return areas.sort((a, b) => Math.min(...b) - Math.min(...a))[0];
}

/** Paints it unless the gap is plain to see, and gives the box that it covers. */
function paintLoupe(picture, { name, gap }) {
  const { pen, camera, styles } = picture;
  if (Math.hypot(...gap) * camera.scale > 24) return [];
  const { side, caption, square, top } = LOUPE;
  const left = camera.screen[0] - side - LOUPE.margin;
  const step = roundStep(Math.max(gap.every(Number.isInteger) ? 1 : 0, ...gap.map((part) => Math.abs(part) / 4)));
  const place = (offset) => [left, top].map((edge, axis) => edge + side / 2 + ((offset[axis] - gap[axis] / 2) / step) * square);
  const origin = place([0, 0]);
  Object.assign(pen, { fillStyle: colour("paper"), strokeStyle: colour("edge"), lineWidth: 1 });
  pen.beginPath();
  pen.roundRect(left, top, side, side + caption, 8);
  pen.fill();
  pen.stroke();
  pen.fillStyle = `${colour("ink")}20`;
  const lines = (edge, axis) => multiples(square, edge + 4 - origin[axis], edge + side - 4 - origin[axis]).map((at) => at + origin[axis] - 0.5);
  for (const x of lines(left, 0)) pen.fillRect(x, top, 1, side);
  for (const y of lines(top, 1)) pen.fillRect(left, y, side, 1);
  pen.fillRect(left, top + side, side, 1);
  picture.dot(origin, styles.reference, 6);
  picture.dot(place(gap), styles.engine, 6);
  const short = (number) => (Number.isInteger(number) ? number : Number(number.toPrecision(4)));
  const signed = gap.map((part) => (part > 0 ? `+${short(part)}` : short(part))).join(", ");
  Object.assign(pen, { fillStyle: colour("ink"), font: `600 12px ${FACE}` });
  pen.fillText(`${name} is off by (${signed})`, left + side / 2, top + side + 13, side - 12);
  Object.assign(pen, { fillStyle: colour("quiet"), font: `11px ${FACE}` });
  pen.fillText(`magnified: a square is ${short(step)}`, left + side / 2, top + side + 28, side - 12);
  return [{ at: [left + side / 2, top + (side + caption) / 2], size: [side, side + caption] }];
}
