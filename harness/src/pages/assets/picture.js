// Paints one frame: the ground, what is given, what both sides agree on, the reference, the engine.

/** Nothing farther than this from the canvas's corner is handed to it. */
const REACH_PX = 8000;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const stylesInScheme = () => ({
  given: { colour: colour("given"), fill: "22", width: 1.2, dash: [2, 3], dot: 1.5, line: 0 },
  both: { colour: colour("both"), fill: "14", width: 1.4, dash: [], dot: 2, line: 1 },
  reference: { colour: colour("reference"), fill: "24", width: 3, dash: [], dot: 3.5, line: 1 },
  engine: { colour: colour("engine"), fill: "00", width: 2.4, dash: [8, 6], dot: 5, line: 2, square: true },
});
/** Sides take turns among four tints. An odd one has a second rim too, so nothing rests on hue. */
const tintOf = (side) => `side-${((side % 4) + 4) % 4}`;

class Picture {
  constructor(canvas, stage) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.camera = new Camera(stage);
    this.recolour();
  }

  recolour() {
    this.styles = stylesInScheme();
    this.tints = {};
    this.ground = new Ground(this.camera.stage);
  }

  /** `layers` has the shapes of each style, and `trails` the lines along which bodies came. `displaced` is for the loupe. */
  paint(layers, trails, focus, displaced) {
    const { pen, camera } = this;
    [this.canvas.width, this.canvas.height] = camera.screen.map((part) => Math.round(part * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    this.ground.paint(pen, camera);
    Object.assign(pen, { strokeStyle: `${this.styles.both.colour}30`, lineWidth: 4 });
    for (const trail of trails) this.line(trail.map((point) => camera.toScreen(point)));
    Object.assign(this, { labels: [], focus });
    for (const [name, style] of Object.entries(this.styles)) {
      for (const shape of layers[name]) {
        Object.assign(pen, { strokeStyle: style.colour, fillStyle: style.colour + style.fill, lineWidth: style.width });
        pen.setLineDash(style.dash);
        this[shape.shape](shape, style);
      }
    }
    pen.setLineDash([]);
    paintRulers(pen, camera);
    writeLabels(pen, camera.screen, this.labels.reverse(), displaced ? paintLoupe(this, displaced) : []);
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
    // The name sits behind the centre, clear of the arrow, or above a body that is too small for it.
    const behind = faces && radius >= 7 ? [-Math.cos(angle), -Math.sin(angle)] : [0, radius > 14 || radius < 7 ? -1 : 0];
    const gap = radius < 7 ? radius + 8 : Math.min(radius / 2, 48);
    const isFocus = nameOf(shape) === this.focus;
    const matters = isFocus || style === this.styles.reference || style === this.styles.engine;
    const rank = isFocus ? 4 : matters || radius >= 7 ? 3 : -1;
    const name = { height: Math.min(20, Math.max(10, radius * 0.6)), rank };
    this.label(nameOf(shape), [x, y], [behind[0] * gap, behind[1] * gap], style.line ? this.styles.both : style, name);
    if (radius <= 16 || !remarkOf(shape)) return;
    // A remark may end up on another body, so it says whose it is.
    this.label([nameOf(shape), remarkOf(shape)].filter(Boolean).join(": "), [x, y + Math.min(radius, this.camera.screen[1] - y - 1)], [0, 15 * Math.max(1, style.line) - 2], style, { rank: matters ? 2 : 0 });
  }

  body(shape, style) {
    const [x, y] = this.camera.toScreen(shape.centre);
    const radius = Math.max(2, shape.radius * this.camera.scale);
    if (!this.sees([x, y], radius)) return;
    const { pen } = this;
    const tint = (this.tints[tintOf(shape.side)] ??= colour(tintOf(shape.side)));
    pen.save();
    Object.assign(pen, { fillStyle: tint + (style === this.styles.engine ? "00" : "40"), strokeStyle: tint, lineWidth: 1.2 }).setLineDash([]);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.beginPath();
    if (shape.side % 2 && radius > 6 && style !== this.styles.engine) pen.arc(x, y, radius - 4, 0, 2 * Math.PI);
    pen.stroke();
    pen.restore();
    pen.fillStyle = "#0000";
    this.disc(shape, style);
  }

  /** Keeps a label for a point that is on the canvas. */
  label(text, owner, offset, style, more) {
    const at = owner.map((part, axis) => part + offset[axis]);
    if (this.sees(owner, 0)) this.labels.push({ text, owner, at, height: 12, colour: style.colour, rank: 1, ...more });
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
    this.label(shape.label, from, [0, below * 18 * Math.max(1, style.line)], inked);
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
    this.label(shape.label, [x, y], [0, -15 * Math.max(1, style.line)], inked, { isMark: true });
  }
}
