// Both states of a game as one tree, which is open along each difference.

const MOST_BRANCHES = 200;
/** What the user has opened or shut, by its place. It holds from tick to tick. */
const toggled = new Map();

function leaf(name, [ours, theirs], differs) {
  const values = differs ? [ours, theirs].map((it, side) => element("mark", side ? "engine" : "", quoted(it))) : [quoted(ours ?? theirs ?? null)];
  return element("li", differs ? "differs" : "", element("b", "", name), ...values.flatMap((it) => [" ", it]));
}

function branch(name, sides, place, tolerated) {
  const differs = differsAt(sides, place, tolerated);
  const isShort = (it) => Array.isArray(it) && it.length <= 4 && !it.some(isNested);
  if (!sides.some(isNested) || !sides.every((it) => it === undefined || isNested(it)) || sides.every(isShort)) return leaf(name, sides, differs);
  const summary = element("summary", "", element("b", "", name), ` ${sides.map(sizeOf).filter((it, at, all) => all.indexOf(it) === at).join(" and ")}`);
  const details = element("details", differs ? "holds-difference" : "", summary);
  const fill = () => details.open && details.children.length === 1 && details.append(branches(sides, place, tolerated));
  summary.addEventListener("click", () => toggled.set(place, !details.open));
  details.addEventListener("toggle", fill);
  details.open = toggled.get(place) ?? (differs || place === "");
  fill();
  return element("li", "", details);
}

const sizeOf = (value) => (value === undefined ? "—" : Array.isArray(value) ? `[${value.length}]` : "{…}");

/** Of a long list, the first entries and those that differ. A button shows the rest. */
function branches(sides, place, tolerated) {
  const all = childrenOf(sides, place);
  const late = all.slice(MOST_BRANCHES).filter((it) => differsAt(it.sides, it.place, tolerated));
  const shown = opened.has(place) ? all : [...all.slice(0, MOST_BRANCHES), ...late.slice(0, MOST_BRANCHES)];
  const list = element("ul", "");
  for (const it of shown) list.append(branch(it.name, it.sides, it.place, tolerated));
  if (shown.length < all.length) list.append(element("li", "", opener(place, `… ${all.length - shown.length} more`)));
  return list;
}

function stateTree({ reference, engine, tolerated }) {
  return element("ul", "", branch("state", [reference?.values, engine?.values], "", tolerated));
}
