// Fills the page from its data, and wires up the slider, the buttons, the keys and the pointer.

const TICK_MS = 50;
const TRAIL_TICKS = 40;
/** While it plays, the tables follow only this often: they cost more than the picture. */
const TABLE_MS = 250;
const PAN_PX = 80;
/** A view that would make a cell, or the whole board's shorter side, smaller than these shows less. */
const LEAST_CELL_PX = 5;
const LEAST_BOARD_PX = 80;

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);
const { stage } = page;
byId("verdict").textContent = page.verdict;
const { patches } = page.frames;
const firstTick = page.frames.first_frame;
const frames = unpacked(typeof patches === "string" ? await inflated(patches) : patches, firstTick);
if (frames.length === 0) frames.push({ tick: firstTick, tolerated: new Set() });
const lastTick = frames.at(-1).tick;
const places = new Map(frames.map((frame, at) => [frame.tick, at]));
const frameAt = (tick) => frames[places.get(tick)];
/** The tick that is so many frames from another. Gaps do not count. */
const tickAfter = (tick, steps) => frames[Math.max(0, Math.min(frames.length - 1, places.get(tick) + steps))].tick;
const nearestTick = (tick) => frames.reduce((best, it) => (Math.abs(it.tick - tick) < Math.abs(best.tick - tick) ? it : best)).tick;
const isLog = page.tally !== null;
/** The first difference, if the page holds it. */
const opening = page.explanations.slice(0, 1).find((it) => frameAt(it.tick));
const picture = stage && new Picture(byId("canvas"), stage);
const slider = byId("slider");
const currentTick = () => now.frame.tick;
/** The view that follows the canvas's size, until the user pans or zooms. */
let fitted = null;
/** The point that the zoom buttons keep in view. */
let anchor = null;
/** The frame on the screen, the unit in focus, and what `show` has worked out about them. */
let now = { unit: null };
let player = null;

function propsAt(tick) {
  return stage.props.filter(({ frames }) => !frames || (frames.start <= tick && tick < frames.end)).map((prop) => prop.shape);
}

function trailsTo(tick) {
  const trails = new Map();
  for (let past = Math.max(firstTick, tick - TRAIL_TICKS); past <= tick; past++) {
    for (const disc of discsOf(frameAt(past)?.reference?.shapes ?? []).filter(nameOf)) {
      if (!trails.has(nameOf(disc))) trails.set(nameOf(disc), []);
      trails.get(nameOf(disc)).push(disc.centre);
    }
  }
  return trails.values();
}

function paint() {
  if (!picture) return;
  const shown = { given: propsAt(currentTick()), ...now.layers };
  for (const side of ["reference", "engine"]) if (!byId(`show-${side}`).checked) shown[side] = [];
  picture.paint(shown, trailsTo(currentTick()), now.unit, now.displaced);
}

/** The units that differ in a frame. `null` stands for whatever belongs to no unit. */
function missesOf(frame, groups = groupsOf(frame)) {
  const units = [...new Set(differingRows(groups).map((row) => row.unit))];
  return differs(frame) && isLog && units.length === 0 ? [null] : units;
}

/** The next miss, or with -1 the one before, as `{ tick, unit }`. */
function missAfter(by) {
  const beside = now.misses[now.misses.indexOf(now.unit) + by];
  if (beside !== undefined) return { tick: currentTick(), unit: beside };
  let at = places.get(currentTick()) + by;
  while (frames[at] && !differs(frames[at])) at += by;
  return frames[at] && { tick: frames[at].tick, unit: missesOf(frames[at]).at(by > 0 ? 0 : -1) };
}

/** In a tick of a log that has misses, the unit is always one of those. */
function show(tick, unit = now.unit, withTables = true) {
  const frame = frameAt(tick);
  const [groups, layers] = [groupsOf(frame), layersOf(frame)];
  const misses = missesOf(frame, groups);
  if (isLog && misses.length > 0 && !misses.includes(unit)) unit = misses[0];
  const magnifiable = isLog ? [unit] : [unit, ...discsOf(layers.reference).map(nameOf)];
  const displaced = differs(frame) ? displacement(frame, magnifiable, differingRows(groups)) : null;
  now = { frame, unit, groups, layers, misses, displaced };
  slider.value = tick;
  byId("tick").textContent = tickLabel(tick);
  if (withTables) fillTables();
  paint();
}

/** Each view gives the points that it wants shown, the most wanted first, and the least scale that it will take. */
const views = {
  board: () => ({ points: [[0, 0], stage.size], leastScale: 0 }),
  action() {
    const every = Math.ceil(frames.length / 200);
    const drawn = frames.filter((_, index) => index % every === 0).flatMap((frame) => frame.reference?.shapes ?? []);
    const given = stage.props.map((prop) => prop.shape);
    const points = nearTheWorld((drawn.length > 0 ? [...drawn, ...discsOf(given)] : given).flatMap((shape) => extentOf(shape)), stage.size);
    const leastScale = Math.min(LEAST_BOARD_PX / Math.min(...stage.size), 20 / stage.cell);
    return points.length > 0 ? { points, leastScale } : views.board();
  },
  difference() {
    const points = page.standing === "differs" || now.unit !== null ? nearTheWorld(extentOfDifference(now.layers, propsAt(currentTick()), now.unit), stage.size) : [];
    return points.length > 0 ? { points, leastScale: stage.cell > 0 ? LEAST_CELL_PX / stage.cell : 0 } : views.action();
  },
};

function look(view) {
  const { camera } = picture;
  const { points, leastScale } = view();
  const area = now.displaced ? areaBesideLoupe(camera.screen) : camera.screen;
  // Bodies give a view its scale. With none, as on a route, a dozen cells do, or fewer on a phone.
  const hasBodies = discsOf(now.frame.reference?.shapes ?? []).length > 0;
  const cells = Math.min(12, Math.min(...area) / 32);
  const least = hasBodies && lastTick === 0 ? 0 : Math.min(cells * stage.cell, Math.max(...stage.size));
  camera.fit(boundsOf(points, (box) => camera.scaleFor(box, area) >= leastScale), least, area);
  // The whole board has no point of its own to zoom in on.
  const first = view === views.board ? views.difference().points : points;
  anchor = first[0].map((part, axis) => (part + (first[1] ?? first[0])[axis]) / 2);
  fitted = view;
  paint();
}

/** Where the anchor is on the canvas, if it is. */
function anchorPixel() {
  const pixel = picture.camera.toScreen(anchor);
  return picture.sees(pixel, 0) ? pixel : undefined;
}

function steer(move) {
  fitted = null;
  move(picture.camera);
  paint();
}

/** Plays by the clock, so a slow machine skips ticks and does not slow down. */
function play() {
  if (player !== null) return jump(currentTick());
  byId("play").textContent = "Pause";
  const [from, start] = [currentTick() === lastTick ? firstTick : currentTick(), performance.now()];
  let tablesFilled = start;
  player = requestAnimationFrame(function advance() {
    const time = performance.now();
    const [tick, withTables] = [tickAfter(from, Math.floor((time - start) / TICK_MS)), time - tablesFilled >= TABLE_MS];
    if (tick !== currentTick()) {
      show(tick, now.unit, withTables);
      if (withTables) tablesFilled = time;
    }
    if (tick === lastTick) jump(tick);
    else player = requestAnimationFrame(advance);
  });
}

/** Stops playing too. On a log's page, a view of the difference follows the miss. */
function jump(tick, unit) {
  cancelAnimationFrame(player);
  player = null;
  byId("play").textContent = "Play";
  show(tick, unit);
  if (isLog && now.misses.length > 0 && fitted === views.difference) look(fitted);
}

/** Goes to a place, and brings it into view wherever the user has panned or scrolled. */
function visit(place) {
  if (!place) return;
  jump(place.tick, place.unit);
  if (picture) look(views.difference);
  for (const pane of [byId("differences-section"), document.querySelector("aside"), document.scrollingElement]) pane.scrollTop = 0;
}

/** Opens on `#tick=T&unit=U`, or else on the first difference. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const asked = /^\d+$/.test(address.get("tick")) ? Number(address.get("tick")) : null;
  const tick = nearestTick(asked ?? opening?.tick ?? firstTick);
  const unit = address.get("unit") ?? (tick === opening?.tick ? opening.unit : null);
  visit({ tick, unit });
  const lacking = isLog && address.has("unit") && !now.misses.includes(unit) ? `Unit ${unit} has no miss in tick ${tick}.` : "";
  byId("astray").textContent = (asked ?? tick) === tick ? lacking : `Tick ${asked} is not on this page. The nearest is ${tick}.`;
}

/** What each control does, by its id, and the keys that do the same. */
const timeControls = [
  ["back", ["ArrowLeft"], (event) => jump(tickAfter(currentTick(), event.shiftKey ? -10 : -1))],
  ["forward", ["ArrowRight"], (event) => jump(tickAfter(currentTick(), event.shiftKey ? 10 : 1))],
  [null, ["Home"], () => jump(firstTick)],
  [null, ["End"], () => jump(lastTick)],
  ["play", [" ", "p"], play],
  ["to-first", ["f"], () => visit(opening)],
  ["previous-miss", ["N"], () => isLog && visit(missAfter(-1))],
  ["next-miss", ["n"], () => isLog && visit(missAfter(1))],
];
const pictureControls = [
  ["to-difference", ["d"], () => look(views.difference)],
  ["to-action", ["a"], () => look(views.action)],
  ["to-board", ["b"], () => look(views.board)],
  ["zoom-in", ["+", "="], () => steer((camera) => camera.zoom(1.5, anchorPixel()))],
  ["zoom-out", ["-"], () => steer((camera) => camera.zoom(1 / 1.5, anchorPixel()))],
  [null, ["i"], () => steer((camera) => camera.pan([0, PAN_PX]))],
  [null, ["j"], () => steer((camera) => camera.pan([PAN_PX, 0]))],
  [null, ["k"], () => steer((camera) => camera.pan([0, -PAN_PX]))],
  [null, ["l"], () => steer((camera) => camera.pan([-PAN_PX, 0]))],
  [null, ["r"], () => byId("show-reference").click()],
  [null, ["e"], () => byId("show-engine").click()],
];

function wireControls(controls) {
  for (const [id, , act] of controls) if (id) byId(id).addEventListener("click", act);
  slider.addEventListener("input", () => jump(nearestTick(slider.valueAsNumber)));
  addEventListener("hashchange", followAddress);
  // Space presses a control that was reached with Tab. One that was clicked must not keep it.
  addEventListener("click", (event) => event.detail > 0 && document.activeElement.blur());
  addEventListener("keydown", (event) => {
    const pressesControl = event.key === " " && event.target.matches("button, summary, [type=checkbox]");
    if (event.ctrlKey || event.metaKey || event.altKey || pressesControl) return;
    const control = controls.find(([, keys]) => keys.includes(event.key) || keys.includes(event.key.toLowerCase()));
    if (!control) return;
    event.preventDefault();
    control[2](event);
  });
}

function wirePicture() {
  const { canvas, camera } = picture;
  wireGestures(canvas, steer);
  canvas.addEventListener("pointermove", (event) => {
    const point = camera.toWorld([event.offsetX, event.offsetY]).map(Math.floor);
    const cell = stage.cell > 0 ? ` · cell (${point.map((part) => Math.floor(part / stage.cell)).join(", ")})` : "";
    byId("pointer").textContent = `(${point.join(", ")})${cell}`;
  });
  canvas.addEventListener("pointerleave", () => byId("pointer").replaceChildren());
  darkScheme.addEventListener("change", () => {
    picture.recolour();
    fillLegend();
    paint();
  });
  byId("legend").addEventListener("change", paint);
  const measure = () => (camera.screen = [canvas.clientWidth, canvas.clientHeight].map((part) => Math.max(1, part)));
  measure();
  new ResizeObserver(() => {
    measure();
    if (fitted) look(fitted);
    else paint();
  }).observe(canvas);
}

fillText();
fillMarks();
Object.assign(slider, { min: firstTick, max: lastTick });
wireControls(picture ? [...timeControls, ...pictureControls] : timeControls);
if (picture) {
  fillLegend();
  wirePicture();
}
followAddress();
