// Unpacks the frames. Each is stored as a patch, in the forms that patch.rs lists.

/** The value that `patch` makes of `old`. What does not change is shared, and never copied. */
function patched(old, patch) {
  if (patch === 0) return old;
  if (typeof patch === "number") return old + patch;
  if (typeof patch === "string") return patch;
  if (Array.isArray(patch)) {
    const next = (entry, index) => (index < patch.length ? patched(entry, patch[index]) : entry);
    if (Array.isArray(old)) return old.map(next);
    return Object.fromEntries(Object.entries(old).map(([key, field], index) => [key, next(field, index)]));
  }
  if ("=" in patch) return patch["="];
  const picked = patch.from.flatMap((start, index) => (index % 2 ? [] : old.slice(start, start + patch.from[index + 1])));
  return patched(picked, patch.with);
}

async function inflated(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Every frame as `{ tick, reference, engine, tolerated }`. Sides that are alike are one object. */
function unpacked(patches, tick) {
  let [reference, engine] = [null, null];
  return patches.flatMap((patch) => {
    if (typeof patch === "number") {
      tick += patch;
      return [];
    }
    const [ours, theirs] = patch;
    reference = patched(reference, ours);
    if (!theirs) engine = reference;
    else engine = "beside" in theirs ? patched(reference, theirs.beside) : patched(engine, theirs.after);
    return { tick: tick++, reference, engine, tolerated: new Set(theirs?.tolerated) };
  });
}

const differs = (frame) => frame.reference !== frame.engine && !frame.tolerated.has("");
