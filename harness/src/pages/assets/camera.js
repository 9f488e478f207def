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

  /** The scale at which the box fits an area of the canvas, with a margin round it. */
  scaleFor([low, high], area) {
    const margin = Math.min(56, Math.min(...area) / 8);
    return Math.min(...area.map((part, axis) => Math.max(1, part - 2 * margin) / Math.max(1, high[axis] - low[axis])));
  }

  /** Shows the box, and at least `least` units across, in `area`: the canvas's bottom left corner or all of it. */
  fit([low, high], least, area) {
    this.scale = Math.min(this.scaleFor([low, high], area), this.scaleFor([[0, 0], [least, least]], area));
    this.centre = low.map((part, axis) => (part + high[axis]) / 2);
    this.pan([(area[0] - this.screen[0]) / 2, (this.screen[1] - area[1]) / 2]);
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

/** The least of …, 0.5, 1, 2, 5, 10, … that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

/** The multiples of `step` from `low` to `high`. */
function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.max(0, Math.floor(high / step) - first + 1) }, (_, index) => (first + index) * step);
}
