// Fills the page from its data, and wires up the slider, the buttons, the keys and the pointer.

const TICK_MS = 50;
const TRAIL_TICKS = 40;

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);
const { stage } = page;
const frames = page.frames.map((frame) => (frame.both ? { reference: frame.both, engine: frame.both } : frame));
if (frames.length === 0) frames.push({});
const lastTick = page.first_frame + frames.length - 1;
const frameAt = (tick) => frames[tick - page.first_frame];
const picture = stage && new Picture(byId("canvas"), stage);
const slider = byId("slider");
const currentTick = () => slider.valueAsNumber;
/** The view that follows the canvas's size, until the user pans or zooms. */
let fitted = null;
let player = null;

function fillText() {
  for (const field of ["verdict", "kind", "title", "engine", "note", "case"]) byId(field).textContent = page[field];
  for (const line of page.explanation) byId("explanation").append(element("div", "", `${line}\n`));
  const divergent = page.first_difference !== null;
  byId("sign").textContent = divergent ? "≠" : "=";
  document.body.classList.toggle("divergent", divergent);
  document.body.classList.toggle("undrawn", !stage);
  byId("case-section").open = !stage;
  const shown = {
    "note-section": page.note,
    "explanation-section": page.explanation.length > 0,
    timeline: lastTick > 0,
    "to-first": divergent,
    "to-difference": divergent,
    picture: stage,
    legend: stage,
  };
  for (const [id, wanted] of Object.entries(shown)) byId(id).hidden = !wanted;
}

function fillLegend() {
  for (const sort of stage.legend.filter(({ letter }) => stage.ground.some((row) => row.includes(letter)))) {
    const key = element("i", isHatched(sort) ? "key ground hatched" : "key ground");
    key.style.backgroundColor = `rgb(${groundColour(sort)})`;
    byId("legend").append(element("li", "", key, sort.name));
  }
}

/** Marks, above the slider, each run of ticks that differ. */
function fillMarks() {
  const differing = frames.map((frame) => frame.reference !== frame.engine && !frame.tolerated?.includes(""));
  const percent = (ticks) => `${(100 * ticks) / Math.max(1, frames.length - 1)}%`;
  for (let start = differing.indexOf(true); start >= 0; ) {
    const end = [...differing, false].indexOf(false, start);
    const mark = element("i", "");
    Object.assign(mark.style, { left: percent(start), width: percent(end - 1 - start) });
    byId("marks").append(mark);
    start = differing.indexOf(true, end);
  }
}

function propsAt(tick) {
  return stage.props.filter(({ frames }) => !frames || (frames.start <= tick && tick < frames.end)).map((prop) => prop.shape);
}

function trailsTo(tick) {
  const trails = new Map();
  for (let past = Math.max(page.first_frame, tick - TRAIL_TICKS); past <= tick; past++) {
    for (const disc of discsOf(frameAt(past).reference?.shapes ?? []).filter(nameOf)) {
      if (!trails.has(nameOf(disc))) trails.set(nameOf(disc), []);
      trails.get(nameOf(disc)).push(disc.centre);
    }
  }
  return trails.values();
}

function paint() {
  if (!picture) return;
  const tick = currentTick();
  const layers = { given: propsAt(tick), ...layersOf(frameAt(tick)) };
  for (const side of ["reference", "engine"]) if (!byId(`show-${side}`).checked) layers[side] = [];
  picture.paint(layers, trailsTo(tick));
}

function show(tick) {
  slider.value = tick;
  byId("tick").textContent = `tick ${currentTick()} of ${lastTick}`;
  if (lastTick > 0) byId("values-heading").textContent = `Values after tick ${currentTick()}`;
  byId("rows").replaceChildren(...valueRows(frameAt(currentTick())));
  paint();
}

const views = {
  board: () => [[0, 0], stage.size],
  action() {
    const drawn = frames.flatMap((frame) => frame.reference?.shapes ?? []).flatMap((shape) => extentOf(shape));
    const given = discsOf(stage.props.map((prop) => prop.shape)).flatMap((shape) => extentOf(shape));
    const marks = stage.props.flatMap((prop) => extentOf(prop.shape));
    return boundsOf(drawn.length > 0 ? [...drawn, ...given] : marks, stage.size) ?? views.board();
  },
  difference() {
    const extent = extentOfDifference(layersOf(frameAt(currentTick())), propsAt(currentTick()));
    return boundsOf(extent, stage.size) ?? views.action();
  },
};

function look(bounds) {
  fitted = bounds;
  // Bodies give a view its scale. With none, as on a route, a dozen cells do.
  const hasBodies = discsOf(frameAt(currentTick()).reference?.shapes ?? []).length > 0;
  const least = hasBodies && lastTick === 0 ? 0 : Math.min(12 * stage.cell, Math.max(...stage.size));
  picture.camera.fit(bounds, least);
  paint();
}

function steer(move) {
  fitted = null;
  move(picture.camera);
  paint();
}

function play(wanted) {
  clearInterval(player);
  player = wanted ? setInterval(() => (currentTick() < lastTick ? show(currentTick() + 1) : play(false)), TICK_MS) : null;
  byId("play").textContent = wanted ? "Pause" : "Play";
  if (wanted && currentTick() === lastTick) show(page.first_frame);
}

function jump(tick) {
  play(false);
  show(tick);
}

/** What each control does, by its id, and the keys that do the same. */
const timeControls = [
  ["back", ["ArrowLeft"], (event) => jump(currentTick() - (event.shiftKey ? 10 : 1))],
  ["forward", ["ArrowRight"], (event) => jump(currentTick() + (event.shiftKey ? 10 : 1))],
  [null, ["Home"], () => jump(page.first_frame)],
  [null, ["End"], () => jump(lastTick)],
  ["play", [" ", "p"], () => play(player === null)],
  ["to-first", ["f"], () => jump(page.first_difference ?? page.first_frame)],
];
const pictureControls = [
  ["to-difference", ["d"], () => look(views.difference())],
  ["to-action", ["a"], () => look(views.action())],
  ["to-board", ["b"], () => look(views.board())],
  ["zoom-in", ["+", "="], () => steer((camera) => camera.zoom(1.5))],
  ["zoom-out", ["-"], () => steer((camera) => camera.zoom(1 / 1.5))],
  [null, ["r"], () => byId("show-reference").click()],
  [null, ["e"], () => byId("show-engine").click()],
];

function wireControls(controls) {
  for (const [id, , act] of controls) if (id) byId(id).addEventListener("click", act);
  slider.addEventListener("input", () => jump(currentTick()));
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
  let last = null;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = [event.offsetX, event.offsetY];
  });
  canvas.addEventListener("pointermove", (event) => {
    const pixel = [event.offsetX, event.offsetY];
    if (canvas.hasPointerCapture(event.pointerId)) steer(() => camera.pan([pixel[0] - last[0], pixel[1] - last[1]]));
    last = pixel;
    const point = camera.toWorld(pixel).map(Math.floor);
    const cell = stage.cell > 0 ? ` · cell (${point.map((part) => Math.floor(part / stage.cell)).join(", ")})` : "";
    byId("pointer").textContent = `(${point.join(", ")})${cell}`;
  });
  canvas.addEventListener("pointerleave", () => byId("pointer").replaceChildren());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    steer(() => camera.zoom(Math.exp(-event.deltaY / 400), [event.offsetX, event.offsetY]));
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
Object.assign(slider, { min: page.first_frame, max: lastTick });
wireControls(picture ? [...timeControls, ...pictureControls] : timeControls);
if (picture) {
  fillLegend();
  wirePicture();
}
show(page.first_difference ?? page.first_frame);
if (picture) look(views.difference());
