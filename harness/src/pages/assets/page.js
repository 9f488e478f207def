// Fills the page from its data, and wires up the slider, the buttons, the keys and the pointer.

const TICK_MS = 50;
const TRAIL_TICKS = 40;
/** While it plays, the tables follow only this often: they cost more than the picture. */
const TABLE_MS = 250;
const PAN_PX = 80;
/** A view that would make a cell, or the whole board's shorter side, smaller than these shows less. */
const LEAST_CELL_PX = 5;
const LEAST_BOARD_PX = 80;
const SIGNS = { agrees: "=", differs: "≠", fails: "!" };

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);
const { stage } = page;
byId("verdict").textContent = page.verdict;
const { patches } = page.frames;
const firstTick = page.frames.first_frame;
const frames = unpacked(typeof patches === "string" ? await inflated(patches) : patches, firstTick);
if (frames.length === 0) frames.push({ tick: firstTick, tolerated: [] });
const lastTick = frames.at(-1).tick;
const places = new Map(frames.map((frame, at) => [frame.tick, at]));
const frameAt = (tick) => frames[places.get(tick)];
/** The tick that is so many frames from another. Gaps do not count. */
const tickAfter = (tick, steps) => frames[Math.max(0, Math.min(frames.length - 1, places.get(tick) + steps))].tick;
const nearestTick = (tick) => frames.reduce((best, it) => (Math.abs(it.tick - tick) < Math.abs(best.tick - tick) ? it : best)).tick;
const openingTick = frameAt(page.first_difference ?? -1) ? page.first_difference : null;
const picture = stage && new Picture(byId("canvas"), stage);
const slider = byId("slider");
const currentTick = () => slider.valueAsNumber;
/** The view that follows the canvas's size, until the user pans or zooms. */
let fitted = null;
/** The point that the zoom buttons keep in view. */
let anchor = null;
let layers = null;
let player = null;

function fillText() {
  for (const field of ["kind", "title", "engine", "note", "case"]) byId(field).textContent = page[field];
  for (const line of page.explanation) byId("explanation").append(element("div", "", `${line}\n`));
  for (const notice of page.notices) byId("notices").append(element("li", "", notice));
  for (const [side, name] of (page.game?.sides ?? []).entries()) {
    for (const label of document.querySelectorAll(side ? ".engine-name" : ".reference-name")) label.textContent = name;
  }
  if (page.game && page.game.sides[0] !== "reference") byId("against").textContent = `${page.game.sides[1]} of`;
  if (page.back) byId("report").href = page.back;
  const divergent = openingTick !== null;
  byId("sign").textContent = SIGNS[page.standing];
  document.body.dataset.standing = page.standing;
  document.body.classList.toggle("undrawn", !stage);
  byId("case-section").open = !stage;
  const shown = {
    report: page.back,
    "note-section": page.note,
    "explanation-section": page.explanation.length > 0,
    timeline: lastTick > 0,
    "steps-section": page.game,
    tree: page.game,
    values: !page.game,
    "to-first": divergent,
    "to-difference": divergent,
    picture: stage,
    legend: stage,
    views: stage,
  };
  for (const [id, wanted] of Object.entries(shown)) byId(id).hidden = !wanted;
}

function fillLegend() {
  for (const key of document.querySelectorAll(".ground")) key.parentElement.remove();
  for (const sort of stage.legend.filter(({ letter }) => stage.ground.some((row) => row.includes(letter)))) {
    const key = element("i", isHatched(sort) ? "key ground hatched" : "key ground");
    key.style.backgroundColor = `rgb(${groundColour(sort)})`;
    byId("legend").append(element("li", "", key, sort.name));
  }
}

/** Marks, above the slider, each run of ticks that differ. */
function fillMarks() {
  const differing = frames.map((frame) => frame.reference !== frame.engine && !frame.tolerated.includes(""));
  differing.push(false);
  const percent = (ticks) => `${(100 * ticks) / Math.max(1, lastTick - firstTick)}%`;
  for (let start = differing.indexOf(true); start >= 0; ) {
    const end = differing.findIndex((differs, at) => at > start && !(differs && frames[at].tick - frames[start].tick === at - start));
    const mark = element("i", "");
    Object.assign(mark.style, { left: percent(frames[start].tick - firstTick), width: percent(end - 1 - start) });
    byId("marks").append(mark);
    start = differing.indexOf(true, end);
  }
}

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
  const shown = { given: propsAt(currentTick()), ...layers };
  for (const side of ["reference", "engine"]) if (!byId(`show-${side}`).checked) shown[side] = [];
  picture.paint(shown, trailsTo(currentTick()));
}

function fillTables() {
  const [differing, others] = valueRows(frameAt(currentTick()));
  const when = lastTick > 0 ? ` after tick ${currentTick()}` : "";
  byId("differences-heading").textContent = `${differing.length > 0 ? "What" : "Nothing"} differs${when}`;
  byId("values-heading").textContent = `${page.game ? "State" : differing.length > 0 ? "Other values" : "Values"}${when}`;
  byId("differences-section").hidden = differing.length === 0 && page.standing !== "differs";
  byId("differences").parentElement.hidden = differing.length === 0;
  byId("differences").replaceChildren(...differing);
  if (!page.game) return byId("rows").replaceChildren(...others);
  byId("tree").replaceChildren(stateTree(frameAt(currentTick())));
  byId("steps-heading").textContent = `Tick ${currentTick()}`;
  byId("steps").replaceChildren(...(page.game.ticks[currentTick() - firstTick] ?? []).map((line) => element("div", "", line)));
}

function show(tick, withTables = true) {
  slider.value = tick;
  const range = page.frames.is_cut ? `(the page has ${firstTick} to ${lastTick})` : `of ${lastTick}`;
  byId("tick").textContent = `tick ${currentTick()} ${range}`;
  layers = layersOf(frameAt(currentTick()));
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
    const points = page.standing === "differs" ? nearTheWorld(extentOfDifference(layers, propsAt(currentTick()), page.focus), stage.size) : [];
    return points.length > 0 ? { points, leastScale: stage.cell > 0 ? LEAST_CELL_PX / stage.cell : 0 } : views.action();
  },
};

function look(view) {
  const { camera } = picture;
  const { points, leastScale } = view();
  const area = picture.clearArea(layers);
  // Bodies give a view its scale. With none, as on a route, a dozen cells do, or fewer on a phone.
  const hasBodies = discsOf(frameAt(currentTick()).reference?.shapes ?? []).length > 0;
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
function play(wanted) {
  cancelAnimationFrame(player);
  player = null;
  byId("play").textContent = wanted ? "Pause" : "Play";
  if (!wanted) return fillTables();
  const [from, start] = [currentTick() === lastTick ? firstTick : currentTick(), performance.now()];
  let tablesFilled = start;
  player = requestAnimationFrame(function advance() {
    const now = performance.now();
    const [tick, withTables] = [tickAfter(from, Math.floor((now - start) / TICK_MS)), now - tablesFilled >= TABLE_MS];
    if (tick !== currentTick()) {
      show(tick, withTables);
      if (withTables) tablesFilled = now;
    }
    if (tick === lastTick) play(false);
    else player = requestAnimationFrame(advance);
  });
}

function jump(tick) {
  show(tick);
  if (player !== null) play(false);
}

/** What each control does, by its id, and the keys that do the same. */
const timeControls = [
  ["back", ["ArrowLeft"], (event) => jump(tickAfter(currentTick(), event.shiftKey ? -10 : -1))],
  ["forward", ["ArrowRight"], (event) => jump(tickAfter(currentTick(), event.shiftKey ? 10 : 1))],
  [null, ["Home"], () => jump(firstTick)],
  [null, ["End"], () => jump(lastTick)],
  ["play", [" ", "p"], () => play(player === null)],
  ["to-first", ["f"], () => jump(openingTick ?? firstTick)],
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
  slider.addEventListener("input", () => jump(nearestTick(currentTick())));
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
show(openingTick ?? firstTick);
if (picture) look(views.difference);
