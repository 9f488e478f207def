// The table of both sides' values. Text only ever enters the page as text nodes.

const MOST_ROWS = 500;
const MOST_ENTRIES = 12;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);
const isNested = (value) => typeof value === "object" && value !== null;
/** An object, or anything deeper than a list of points, is too much for one row. */
const needsRows = (value, depth = 0) => (Array.isArray(value) ? depth === 2 || value.some((entry) => needsRows(entry, depth + 1)) : isNested(value));

function written(value) {
  if (value === undefined) return "—";
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (!isNested(value)) return String(value).replace(/^\$(number|string):/, "");
  return `{${Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}:${quoted(field)}`).join(",")}}`;
}

/** Like `written`, but a string is in quotes. A number that JavaScript would round comes as a tagged string. */
function quoted(value) {
  if (Array.isArray(value)) return `[${value.map(quoted).join(",")}]`;
  return typeof value === "string" && !value.startsWith("$number:") ? JSON.stringify(written(value)) : written(value);
}

function childrenOf(sides, place) {
  const inList = Array.isArray(sides[0] ?? sides[1]);
  return [...new Set(sides.flatMap((it) => Object.keys(it ?? {})))].map((key) => ({
    key,
    name: inList ? `[${key}]` : key,
    sides: sides.map((it) => (it && Object.hasOwn(it, key) ? it[key] : undefined)),
    place: inList ? `${place}[${key}]` : place ? `${place}.${key}` : key,
  }));
}

/** Whether anything at a place is unequal, and not tolerated. */
function differsAt(sides, place, tolerated) {
  if (Object.is(...sides) || tolerated.has(place) || tolerated.has("")) return false;
  if (!sides.every(isNested) || Array.isArray(sides[0]) !== Array.isArray(sides[1])) return true;
  return childrenOf(sides, place).some((it) => differsAt(it.sides, it.place, tolerated));
}

/** A frame's values as groups of rows: a group for each object, and a row for each plain field. */
function groupsOf({ reference, engine, tolerated }) {
  const groups = [];
  const opens = (sides) => sides.some((side) => needsRows(side)) && sides.every((side) => side === undefined || isNested(side));
  const unitsOf = (lists) => [reference, engine].map((side, at) => (Array.isArray(lists[at]) && lists[at].length === side.units.length ? side.units : []));
  function visit(parent, children) {
    const rows = [];
    groups.push({ ...parent, rows });
    const [ours, theirs] = parent.place.includes("[") ? [[], []] : unitsOf(parent.sides);
    for (const child of children) {
      child.unit = parent.unit ?? ours[child.key] ?? theirs[child.key] ?? null;
      child.differs = parent.differs && differsAt(child.sides, child.place, tolerated);
      if (opens(child.sides)) visit(child, childrenOf(child.sides, child.place));
      else rows.push(child);
    }
  }
  const whole = { name: "frame", place: "", sides: [reference?.values, engine?.values], unit: null, differs: true };
  visit(whole, opens(whole.sides) ? childrenOf(whole.sides, "") : [{ ...whole }]);
  return groups.filter((group) => group.rows.length > 0);
}

const differingRows = (groups) => groups.flatMap((group) => group.rows).filter((row) => row.differs);

/** The long lists that the user has opened, by their places. They stay open from tick to tick. */
const opened = new Set();

function opener(place, text) {
  const button = element("button", "more", text);
  button.addEventListener("click", () => {
    opened.add(place);
    fillTables();
  });
  return button;
}

/** One side of a row, with the parts that differ marked. A long list is cut to where they begin. */
function marked({ sides, place, differs }, side, tolerated) {
  const part = (pair, isMarked) => {
    const text = isMarked && written(pair[0]) === written(pair[1]) ? quoted(pair[side]) : written(pair[side]);
    return element(isMarked ? "mark" : "span", "entry", text);
  };
  const list = sides[side];
  if (!Array.isArray(list)) return [part(sides, differs)];
  const pairAt = (index) => sides.map((it) => (Array.isArray(it) ? it[index] : undefined));
  const isMarked = (index) => differs && differsAt(pairAt(index), `${place}[${index}]`, tolerated);
  const first = differs ? [...list.keys(), list.length].find(isMarked) : 0;
  const start = first > 4 && !opened.has(place) ? first - 2 : 0;
  const end = opened.has(place) ? list.length : Math.min(list.length, start + MOST_ENTRIES);
  const parts = list.slice(start, end).map((_, index) => part(pairAt(start + index), isMarked(start + index)));
  if (start > 0) parts.unshift(opener(place, `… ${start} alike`));
  if (end < list.length) parts.push(opener(place, `… ${list.length - end} more`));
  const line = element("span", "", "[");
  parts.forEach((entry, index) => line.append(index ? ", " : "", entry));
  return [line, "]"];
}

function wideRow(content) {
  const heading = element("th", "", content);
  heading.colSpan = 3;
  return element("tr", "group", heading);
}

/** A unit is named as in the picture, and then by its place in the outcome. */
function headingOf({ place, unit, rows }) {
  const id = rows.find((row) => row.name === "id" && !row.differs)?.sides[0];
  if (unit !== null) return `unit ${unit} · ${place}`;
  return id === undefined ? place : `${place} · id ${written(id)}`;
}

/** The rows that differ, or else the others. The frame's own have no heading, so they come first. Then come the unit in `focus`, and any that differ. */
function tableRows(groups, differs, focus, tolerated) {
  const rank = (group) => 4 * !group.place + 2 * (focus !== null && group.unit === focus) + group.rows.some((row) => row.differs);
  const all = groups.toSorted((a, b) => rank(b) - rank(a)).flatMap((group) => {
    const rows = group.rows.filter((row) => row.differs === differs);
    return rows.length > 0 && group.place ? [headingOf(group), ...rows] : rows;
  });
  const made = (row) => {
    if (typeof row === "string") return wideRow(row);
    const cells = [0, 1].map((side) => element("td", "", ...marked(row, side, tolerated)));
    return element("tr", differs ? "differs" : "", element("th", "", row.name), ...cells);
  };
  const shown = opened.has(differs) ? all : all.slice(0, MOST_ROWS);
  const rows = document.createDocumentFragment();
  for (const row of shown) rows.append(made(row));
  if (shown.length < all.length) rows.append(wideRow(opener(differs, `… ${all.length - shown.length} more rows`)));
  return rows;
}
