// The ground, its grid and the rulers. The ground is one image with a pixel to a cell, so the
// largest board costs no more to draw than the smallest.

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const isHatched = (sort) => sort.hardness >= 100;

/** The width of a ruler. */
const BAND_PX = 20;
const BARE = [250, 249, 240];
const USUAL_COLOURS = new Map([
  ["plain", [240, 244, 226]],
  ["road", [226, 200, 152]],
  ["river", [116, 176, 232]],
  ["forest", [150, 196, 140]],
  ["hills", [178, 176, 106]],
  ["mountain", [168, 146, 138]],
  ["peaks", [128, 118, 132]],
  ["lake", [190, 230, 228]],
]);

/** In the dark, a colour keeps its hue at about a quarter of its lightness. */
const inScheme = (colour) => (darkScheme.matches ? colour.map((part) => Math.round(0.22 * part + 0.45 * (part - Math.min(...colour)) + 4)) : colour);

/** Ground with no usual colour is darker the harder it is. */
function groundColour(sort) {
  const darkest = [146, 168, 138];
  const byHardness = BARE.map((part, index) => Math.round(part + ((darkest[index] - part) * sort.hardness) / 100));
  return inScheme(USUAL_COLOURS.get(sort.name) ?? (isHatched(sort) ? [190, 214, 238] : byHardness));
}

class Ground {
  constructor(stage) {
    this.stage = stage;
    const rows = stage.ground.map((row) => [...row]);
    this.cells = [rows[0]?.length ?? 0, rows.length];
    if (this.cells[0] === 0) return;
    this.colours = this.image(rows, (sort) => [...groundColour(sort), 255]);
    this.hatchMask = this.image(rows, (sort) => [0, 0, 0, isHatched(sort) ? 255 : 0]);
    this.hatch = new OffscreenCanvas(8, 8);
    const pen = this.hatch.getContext("2d");
    pen.fillStyle = darkScheme.matches ? "#46708c" : "#7fa8c2";
    for (let step = 0; step < 8; step++) pen.fillRect(step, 7 - step, 1, 1);
  }

  image(rows, colourOf) {
    const colours = new Map(this.stage.legend.map((sort) => [sort.letter, colourOf(sort)]));
    const pixels = new ImageData(...this.cells);
    rows.forEach((letters, row) =>
      letters.slice(0, pixels.width).forEach((letter, col) => pixels.data.set(colours.get(letter) ?? [], 4 * (row * pixels.width + col))),
    );
    const image = new OffscreenCanvas(...this.cells);
    image.getContext("2d").putImageData(pixels, 0, 0);
    return image;
  }

  /** Paints an empty canvas. */
  paint(pen, camera) {
    const [low, high] = [[0, 0], this.stage.size].map((corner) =>
      camera.toScreen(corner).map((part, axis) => Math.min(camera.screen[axis] + 2, Math.max(-2, part))),
    );
    const world = [...low, high[0] - low[0], high[1] - low[1]];
    if (this.colours) this.paintCells(pen, camera);
    pen.globalCompositeOperation = "destination-over";
    pen.fillStyle = `rgb(${inScheme(BARE)})`;
    pen.fillRect(...world);
    pen.globalCompositeOperation = "source-over";
    if (this.stage.cell * camera.scale >= 7) this.paintGrid(pen, camera, low, high);
    pen.strokeStyle = colour("edge");
    pen.strokeRect(...world);
  }

  paintCells(pen, camera) {
    const { cell } = this.stage;
    const cellAt = (pixel, round) =>
      camera.toWorld(pixel).map((part, axis) => Math.min(this.cells[axis], Math.max(0, round(part / cell))));
    const [first, last] = [cellAt([0, 0], Math.floor), cellAt(camera.screen, Math.ceil)];
    const count = last.map((part, axis) => part - first[axis]);
    const place = [...first, ...count, ...camera.toScreen(first.map((part) => part * cell)), ...count.map((part) => part * cell * camera.scale)];
    pen.imageSmoothingEnabled = cell * camera.scale < 1;
    pen.drawImage(this.hatchMask, ...place);
    pen.globalCompositeOperation = "source-in";
    pen.fillStyle = pen.createPattern(this.hatch, "repeat");
    pen.fillRect(0, 0, ...camera.screen);
    pen.globalCompositeOperation = "destination-over";
    pen.drawImage(this.colours, ...place);
  }

  paintGrid(pen, camera, low, high) {
    const [from, to] = [camera.toWorld(low), camera.toWorld(high)];
    const lines = (axis) => multiples(this.stage.cell, from[axis], to[axis]).map((at) => Math.round(camera.toScreen([at, at])[axis]));
    pen.fillStyle = `${colour("ink")}14`;
    for (const x of lines(0)) pen.fillRect(x, low[1], 1, high[1] - low[1]);
    for (const y of lines(1)) pen.fillRect(low[0], y, high[0] - low[0], 1);
  }
}

function paintRulers(pen, camera) {
  const [from, to] = [camera.toWorld([2 * BAND_PX, 2 * BAND_PX]), camera.toWorld(camera.screen)];
  const step = roundStep(Math.max(1, 70 / camera.scale));
  pen.fillStyle = `${colour("paper")}e0`;
  pen.fillRect(0, 0, camera.screen[0], BAND_PX);
  pen.fillRect(0, BAND_PX, BAND_PX, camera.screen[1]);
  pen.fillStyle = colour("quiet");
  pen.font = `10px ${FACE}`;
  for (const axis of [0, 1]) {
    for (const at of multiples(step, Math.max(0, from[axis]), Math.min(camera.stage.size[axis], to[axis]))) {
      const pixel = Math.round(camera.toScreen([at, at])[axis]);
      pen.save();
      pen.translate(axis ? 0 : pixel, axis ? pixel : 0);
      pen.rotate((-axis * Math.PI) / 2);
      pen.fillText(at, 0, 9);
      pen.fillRect(0, BAND_PX - 4, 1, 4);
      pen.restore();
    }
  }
}
