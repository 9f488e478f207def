// Geometry of shapes, in the law's coordinates: where they lie, and which of them differ.

/** A label's first word names its body from frame to frame. The rest is a remark. */
const nameOf = (shape) => shape.label.split(" ")[0];
const remarkOf = (shape) => shape.label.slice(nameOf(shape).length + 1);
const discsOf = (shapes) => shapes.filter((shape) => shape.centre);
const pathsOf = (shapes) => shapes.filter((shape) => shape.shape === "path");

function without(entries, others) {
  const known = new Set(others.map((other) => JSON.stringify(other)));
  return entries.filter((entry) => !known.has(JSON.stringify(entry)));
}

/** A frame's shapes, sorted into those that both sides draw and those that only one does. */
function layersOf({ reference, engine }) {
  const [ours, theirs] = [reference?.shapes ?? [], engine?.shapes ?? []];
  if (ours === theirs) return { both: ours, reference: [], engine: [] };
  const onlyOurs = without(ours, theirs);
  return { both: without(ours, onlyOurs), reference: onlyOurs, engine: without(theirs, ours) };
}

/** Points that a view must hold to show the shape, with discs grown by `slack`. */
function extentOf(shape, slack = 1) {
  switch (shape.shape) {
    case "disc":
    case "body":
      return [-slack, slack].map((sign) => shape.centre.map((part) => part + sign * shape.radius));
    case "box":
    case "arrow":
      return [shape.from, shape.to];
    case "path":
      return shape.points;
    default:
      return [shape.at];
  }
}

/** Points that show how the layers differ, the most telling first: the body in `focus`, where paths part, and what touches. */
function extentOfDifference(layers, props, focus) {
  const all = [...layers.reference, ...layers.engine, ...layers.both, ...props];
  const focused = all.filter((shape) => (shape.centre ?? shape.at) && nameOf(shape) === focus);
  // With a body in focus, only it and the paths that start from it count.
  const counts = (shape) => focused.length === 0 || focused.some((it) => it === shape || (shape.points && same(it.centre, shape.points[0])));
  const sides = [layers.reference, layers.engine].map((shapes) => shapes.filter(counts));
  const differing = sides.flat();
  const [ours, theirs] = sides.map((shapes) => pathsOf(shapes).flatMap((path) => path.points));
  const bodies = discsOf([...focused, ...differing]).slice(0, 64);
  const touches = (a) => (b) =>
    Math.hypot(a.centre[0] - b.centre[0], a.centre[1] - b.centre[1]) <= 1.5 * (a.radius + b.radius);
  const near = discsOf(all).filter((disc) => bodies.some(touches(disc)));
  const [onlyOurs, onlyTheirs] = [without(ours, theirs), without(theirs, ours)];
  return [
    ...focused.flatMap((shape) => extentOf(shape, 1.3)),
    ...onlyOurs.slice(0, 1),
    ...onlyTheirs.slice(0, 1),
    ...differing.filter((shape) => shape.shape !== "path").flatMap((shape) => extentOf(shape, 1.3)),
    ...onlyOurs,
    ...onlyTheirs,
    ...near.flatMap((shape) => extentOf(shape)),
  ];
}

/** The first of the named bodies that the sides put in different places, and the gap between those. */
function displacement({ reference, engine }, names, rows) {
  const centres = [reference, engine].map((side) => new Map(discsOf(side?.shapes ?? []).map((disc) => [nameOf(disc), disc.centre])));
  const numbers = (value) => (Array.isArray(value) ? value.map((part) => Number(written(part))) : []);
  for (const name of names) {
    const drawn = centres.map((side) => side.get(name));
    if (!drawn.every(Boolean)) continue;
    // A shape is rounded, so the fractions come from the values.
    const isDrawn = (sides) => sides.every((point, side) => point.length === 2 && point.every((part, axis) => Math.abs(part - drawn[side][axis]) <= 0.5));
    const [ours, theirs] = rows.filter((row) => row.unit === name).map((row) => row.sides.map(numbers)).find(isDrawn) ?? drawn;
    if (!same(ours, theirs)) return { name, gap: theirs.map((part, axis) => part - ours[axis]) };
  }
  return null;
}

/** Leaves out the points that are far outside the world. */
function nearTheWorld(points, size) {
  return points.filter((point) => point.every((part, axis) => Math.abs(part - size[axis] / 2) <= size[axis] / 2 + Math.max(...size) / 2));
}

/** The box round the first point, and round each later one that it can take in while it `fits`. */
function boundsOf(points, fits) {
  const grown = ([low, high], point) => [low.map((part, axis) => Math.min(part, point[axis])), high.map((part, axis) => Math.max(part, point[axis]))];
  return points.reduce((box, point) => (fits(grown(box, point)) ? grown(box, point) : box), [points[0], points[0]]);
}

/** The part of a line within `reach` of the origin, or null: a canvas chokes on endless dashes. */
function clipped(from, to, reach) {
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1]) {
    const run = to[axis] - from[axis];
    if (run === 0 && Math.abs(from[axis]) > reach) return null;
    const crossings = [(-reach - from[axis]) / run, (reach - from[axis]) / run];
    enter = Math.max(enter, Math.min(...crossings));
    leave = Math.min(leave, Math.max(...crossings));
  }
  return enter <= leave ? [enter, leave].map((t) => from.map((part, axis) => part + t * (to[axis] - part))) : null;
}
