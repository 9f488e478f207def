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

function childrenOf(sides, place) {
  const inList = Array.isArray(sides[0] ?? sides[1]);
  return [...new Set(sides.flatMap((it) => Object.keys(it ?? {})))].map((key) => ({
    name: inList ? `[${key}]` : key,
    sides: sides.map((it) => (it && Object.hasOwn(it, key) ? it[key] : undefined)),
    place: inList ? `${place}[${key}]` : place ? `${place}.${key}` : key,
  }));
}

function differsAt(sides, place, tolerated) {
  if (tolerated.includes(place) || tolerated.includes("")) return false;
  if (!sides.every(isNested)) return !Object.is(...sides);
  return Array.isArray(sides[0]) !== Array.isArray(sides[1]) || childrenOf(sides, place).some((it) => differsAt(it.sides, it.place, tolerated));
}

/** Of a long list, the first entries and those that differ. A button shows the rest. */
function branches(sides, place, tolerated) {
  const all = childrenOf(sides, place);
  const made = (children) => children.map((it) => branch(it.name, it.sides, it.place, tolerated));
  const late = all.slice(MOST_BRANCHES).filter((it) => differsAt(it.sides, it.place, tolerated));
  const shown = [...all.slice(0, MOST_BRANCHES), ...late.slice(0, MOST_BRANCHES)];
  const list = element("ul", "", ...made(shown));
  if (shown.length < all.length) {
    const more = element("button", "", `Show ${all.length - shown.length} more`);
    more.addEventListener("click", () => list.replaceChildren(...made(all)));
    list.append(element("li", "", more));
  }
  return list;
}

function stateTree({ reference, engine, tolerated = [] }) {
  return element("ul", "", branch("state", [reference?.values, engine?.values], "", tolerated));
}
