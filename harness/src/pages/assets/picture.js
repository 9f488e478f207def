// Paints one frame: the ground, what is given, what both sides agree on, the reference, the engine.

const FACE = "Inter, system-ui, sans-serif";
/** Nothing farther than this from the canvas's corner is handed to it. */
const REACH_PX = 8000;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const stylesInScheme = () => ({
  given: { colour: colour("given"), fill: "22", width: 1.2, dash: [2, 3], dot: 1.5, line: 0 },
  both: { colour: colour("both"), fill: "14", width: 1.4, dash: [], dot: 2, line: 1 },
  reference: { colour: colour("reference"), fill: "24", width: 3, dash: [], dot: 3.5, line: 1 },
  engine: { colour: colour("engine"), fill: "00", width: 2.4, dash: [8, 6], dot: 5, line: 2, square: true },
});
const LOUPE = { side: 156, caption: 40, margin: 12, top: 32 };

class Picture {
  constructor(canvas, stage) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.camera = new Camera(stage);
    this.recolour();
  }

  recolour() {
    this.styles = stylesInScheme();
    this.ground = new Ground(this.camera.stage);
  }

  /** The area in which nothing hides the picture. With a loupe, that is beside it or below it. */
  clearArea(layers) {
    const [width, height] = this.camera.screen;
    if (!displacedBody(layers)) return [width, height];
    const areas = [[width - LOUPE.side - LOUPE.margin, height], [width, height - LOUPE.top - LOUPE.side - LOUPE.caption]];
    return areas.sort((a, b) => Math.min(...b) - Math.min(...a))[0];
  }

  /** `layers` has the shapes of each style, and `trails` the lines along which bodies came. */
  paint(layers, trails) {
    const { pen, camera } = this;
    [this.canvas.width, this.canvas.height] = camera.screen.map((part) => Math.round(part * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    this.ground.paint(pen, camera);
    Object.assign(pen, { strokeStyle: `${this.styles.both.colour}30`, lineWidth: 4 });
    for (const trail of trails) this.line(trail.map((point) => camera.toScreen(point)));
    this.captions = [];
    for (const [name, style] of Object.entries(this.styles)) {
      for (const shape of layers[name]) {
        Object.assign(pen, { strokeStyle: style.colour, fillStyle: style.colour + style.fill, lineWidth: style.width });
        pen.setLineDash(style.dash);
        this[shape.shape](shape, style);
      }
    }
    pen.setLineDash([]);
    this.writeCaptions();
    paintRulers(pen, camera);
    this.loupe(displacedBody(layers));
  }

  sees(pixel, margin) {
    return pixel.every((part, axis) => part > -margin && part < this.camera.screen[axis] + margin);
  }

  line(pixels) {
    this.pen.beginPath();
    for (let index = 1; index < pixels.length; index++) {
      const part = clipped(pixels[index - 1], pixels[index], REACH_PX);
      if (!part) continue;
      if (index === 1 || !same(part[0], pixels[index - 1])) this.pen.moveTo(...part[0]);
      this.pen.lineTo(...part[1]);
    }
    this.pen.stroke();
  }

  /** A point: the engine's is a hollow square, so that the reference's dot shows through it. */
  dot([x, y], style, size = style.dot) {
    if (!this.sees([x, y], size)) return;
    const { pen } = this;
    pen.save();
    pen.setLineDash([]);
    Object.assign(pen, { fillStyle: style.colour, strokeStyle: style.colour, lineWidth: 1.8 });
    pen.beginPath();
    if (style.square) pen.strokeRect(x - size, y - size, 2 * size, 2 * size);
    else pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fill();
    pen.restore();
  }

  disc(shape, style) {
    const [x, y] = this.camera.toScreen(shape.centre);
    const radius = Math.max(2, shape.radius * this.camera.scale);
    if (!this.sees([x, y], radius)) return;
    if (radius > REACH_PX) this.pen.setLineDash([]);
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
    this.pen.stroke();
    if (radius > 14) this.dot([x, y], style);
    const angle = Math.atan2(shape.facing[1], shape.facing[0]);
    const faces = shape.facing.some((part) => part !== 0);
    if (faces) this.pointer([x, y], angle, radius);
    if (radius < 7) return;
    // The name sits behind the centre, clear of the arrow.
    const behind = faces ? [-Math.cos(angle), -Math.sin(angle)] : [0, radius > 14 ? -1 : 0];
    const size = Math.min(20, Math.max(10, radius * 0.6));
    const gap = Math.min(radius / 2, 48);
    this.captions.push({ text: nameOf(shape), at: [x + behind[0] * gap, y + behind[1] * gap], size, style: style.line ? this.styles.both : style, isName: true });
    if (radius > 16) this.captions.push({ text: remarkOf(shape), at: [x, y + radius + 15 * Math.max(1, style.line) - 2], size: 12, style });
  }

  /** A vector: heavier than a facing, and with its label by its tail. */
  arrow(shape, style) {
    const [from, to] = [shape.from, shape.to].map((point) => this.camera.toScreen(point));
    const [angle, length] = [Math.atan2(to[1] - from[1], to[0] - from[0]), Math.hypot(to[0] - from[0], to[1] - from[1])];
    if (!this.sees(to, 0) || length > REACH_PX) return;
    const inked = style === this.styles.given ? this.styles.both : style;
    Object.assign(this.pen, { strokeStyle: inked.colour, lineWidth: inked.width + 2 }).setLineDash(inked.dash.map((part) => part / 2));
    this.pointer(from, angle, length);
    const below = Math.sin(angle) > 0 ? -1 : 1;
    const at = [from[0], from[1] + below * 18 * Math.max(1, style.line)];
    this.captions.push({ text: shape.label, at, size: 12, style: inked });
  }

  pointer(from, angle, length) {
    const along = (point, turn, reach) => [point[0] + reach * Math.cos(angle + turn), point[1] + reach * Math.sin(angle + turn)];
    const tip = along(from, 0, length);
    this.line([from, tip]);
    const head = Math.min(11, length / 2.5);
    this.pen.setLineDash([]);
    this.line([along(tip, 2.7, head), tip, along(tip, -2.7, head)]);
  }

  box(shape) {
    const corner = (point) => this.camera.toScreen(point).map((part) => Math.min(REACH_PX, Math.max(-REACH_PX, part)));
    const [from, to] = [corner(shape.from), corner(shape.to)];
    this.pen.beginPath();
    this.pen.rect(...from, to[0] - from[0], to[1] - from[1]);
    this.pen.fill();
    this.pen.stroke();
  }

  path(shape, style) {
    const pixels = shape.points.map((point) => this.camera.toScreen(point));
    this.line(pixels);
    const size = Math.min(style.dot, (style.dot * this.camera.stage.cell * this.camera.scale) / 22);
    if (size > 0.5) for (const pixel of pixels) this.dot(pixel, style, size);
  }

  mark(shape, style) {
    const [x, y] = this.camera.toScreen(shape.at);
    if (!this.sees([x, y], 60)) return;
    const inked = style === this.styles.given ? this.styles.both : style;
    Object.assign(this.pen, { strokeStyle: inked.colour, lineWidth: 2 }).setLineDash([]);
    for (const slope of [-5, 5]) this.line([[x - 5, y - slope], [x + 5, y + slope]]);
    this.captions.push({ text: shape.label, at: [x, y - 15 * Math.max(1, style.line)], size: 12, style: inked });
  }

  /** Writes the labels over everything, names and the top layer first, leaving out any that would collide. */
  writeCaptions() {
    const { pen } = this;
    const taken = [];
    for (const { text, at, size, style } of this.captions.reverse().sort((a, b) => !a.isName - !b.isName).slice(0, 600)) {
      pen.font = `600 ${size}px ${FACE}`;
      const width = pen.measureText(text).width;
      const collides = (other) =>
        Math.abs(other.at[0] - at[0]) < (other.width + width) / 2 && Math.abs(other.at[1] - at[1]) < (other.size + size) / 2;
      if (!text || !this.sees(at, width) || taken.some(collides)) continue;
      taken.push({ at, width, size });
      Object.assign(pen, { strokeStyle: `${colour("paper")}d0`, lineWidth: 3, fillStyle: style.colour });
      pen.strokeText(text, ...at);
      pen.fillText(text, ...at);
    }
  }

  /** Most faults are a unit or two, which no view of whole bodies can show; so magnify the centres. */
  loupe(pair) {
    if (!pair) return;
    const [ours, theirs] = pair.map((disc) => disc.centre);
    const gap = theirs.map((part, axis) => part - ours[axis]);
    if (Math.hypot(...gap) * this.camera.scale > 24) return;
    const { pen } = this;
    const { side: SIDE, caption: CAPTION } = LOUPE;
    const [left, top] = [this.camera.screen[0] - SIDE - LOUPE.margin, LOUPE.top];
    const step = roundStep(Math.max(...gap.map(Math.abs)) / 4);
    const pixelsPerStep = 26;
    const place = (offset) => [left, top].map((edge, axis) => edge + SIDE / 2 + ((offset[axis] - gap[axis] / 2) / step) * pixelsPerStep);
    const origin = place([0, 0]);
    Object.assign(pen, { fillStyle: colour("paper"), strokeStyle: colour("edge"), lineWidth: 1 });
    pen.beginPath();
    pen.roundRect(left, top, SIDE, SIDE + CAPTION, 8);
    pen.fill();
    pen.stroke();
    pen.fillStyle = `${colour("ink")}20`;
    const lines = (edge, axis) => multiples(pixelsPerStep, edge + 4 - origin[axis], edge + SIDE - 4 - origin[axis]).map((at) => at + origin[axis] - 0.5);
    for (const x of lines(left, 0)) pen.fillRect(x, top, 1, SIDE);
    for (const y of lines(top, 1)) pen.fillRect(left, y, SIDE, 1);
    pen.fillRect(left, top + SIDE, SIDE, 1);
    this.dot(origin, this.styles.reference, 6);
    this.dot(place(gap), this.styles.engine, 6);
    const signed = gap.map((part) => (part > 0 ? `+${part}` : part)).join(", ");
    Object.assign(pen, { fillStyle: colour("ink"), font: `600 12px ${FACE}` });
    pen.fillText(`${nameOf(pair[0])} is off by (${signed})`, left + SIDE / 2, top + SIDE + 13, SIDE - 12);
    Object.assign(pen, { fillStyle: colour("quiet"), font: `11px ${FACE}` });
    pen.fillText(`magnified: a square is ${step}`, left + SIDE / 2, top + SIDE + 28, SIDE - 12);
  }
}
