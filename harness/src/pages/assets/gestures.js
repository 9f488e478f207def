// Dragging, pinching and the wheel, on the canvas.

/** `steer` is given each move of the camera. */
function wireGestures(canvas, steer) {
  /** Where each pointer that is down was last seen. */
  const pointers = new Map();
  const grip = () => {
    const [first, second = first] = pointers.values();
    return { middle: first.map((part, axis) => (part + second[axis]) / 2), span: Math.hypot(first[0] - second[0], first[1] - second[1]) };
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    const after = grip();
    steer((camera) => {
      camera.pan(after.middle.map((part, axis) => part - before.middle[axis]));
      if (before.span > 0 && after.span > 0) camera.zoom(after.span / before.span, after.middle);
    });
  });
  for (const ending of ["pointerup", "pointercancel"]) canvas.addEventListener(ending, (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel, with Ctrl.
    const factor = Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400));
    steer((camera) => camera.zoom(factor, [event.offsetX, event.offsetY]));
  });
}
