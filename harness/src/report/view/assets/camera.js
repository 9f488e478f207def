// Which part of the world the canvas shows. As in a case's text, y runs down the page.

class Camera {
  /** The canvas's width and height, in CSS pixels. */
  screen = [1, 1];
  /** The point in the middle of the canvas. */
  centre = [0, 0];
  /** Pixels to one of the law's units. */
  scale = 1;

  constructor(stage) {
    this.stage = stage;
  }

  toScreen(point) {
    return point.map((part, axis) => (part - this.centre[axis]) * this.scale + this.screen[axis] / 2);
  }

  toWorld(pixel) {
    return pixel.map((part, axis) => (part - this.screen[axis] / 2) / this.scale + this.centre[axis]);
  }

  /** Shows the box with a margin round it, and at least `least` units across. */
  fit([low, high], least) {
    const MARGIN_PX = 56;
    this.centre = low.map((part, axis) => (part + high[axis]) / 2);
    const room = (axis) => Math.max(1, this.screen[axis] - 2 * MARGIN_PX) / Math.max(1, least, high[axis] - low[axis]);
    this.scale = Math.min(room(0), room(1));
  }

  pan(pixels) {
    this.centre = this.centre.map((part, axis) => part - pixels[axis] / this.scale);
  }

  /** Zooms, keeping what is under `pixel` where it is. */
  zoom(factor, pixel = this.screen.map((part) => part / 2)) {
    const anchor = this.toWorld(pixel);
    this.scale = Math.min(60, Math.max(100 / Math.max(1, ...this.stage.size), this.scale * factor));
    this.pan(this.toScreen(anchor).map((part, axis) => pixel[axis] - part));
  }
}

/** The least of 1, 2, 5, 10, 20, … that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

/** The multiples of `step` from `low` to `high`. */
function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.max(0, Math.floor(high / step) - first + 1) }, (_, index) => (first + index) * step);
}
