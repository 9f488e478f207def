// The page's words: those that stay, and those that follow the tick and the unit on the screen.

const SIGNS = { agrees: "=", differs: "≠", fails: "!" };

function fillText() {
  for (const field of ["kind", "title", "engine", "note", "case"]) byId(field).textContent = page[field];
  for (const notice of page.notices) byId("notices").append(element("li", "", notice));
  const [ours, theirs] = page.sides;
  for (const label of document.querySelectorAll(".reference-name")) label.textContent = ours;
  for (const label of document.querySelectorAll(".engine-name")) label.textContent = theirs;
  const program = page.reference ? ` “${page.reference}”` : "";
  byId("against").textContent = page.game && ours !== "reference" ? `${theirs} of` : `${ours}${program} against`;
  if (page.back) byId("report").href = page.back;
  if (isLog) {
    const absent = lastTick - firstTick + 1 - frames.length;
    byId("tally").textContent = ` · ${page.tally}${absent > 0 ? `; ${absent} between them ${absent > 1 ? "are" : "is"} not on this page` : ""}`;
    byId("case-heading").textContent = `Tick ${opening?.tick ?? firstTick} as a case`;
    byId("to-first").firstChild.textContent = "First ";
  }
  byId("sign").textContent = SIGNS[page.standing];
  byId("tick").style.width = `${tickLabel(lastTick).length}ch`;
  document.body.dataset.standing = page.standing;
  document.body.classList.toggle("undrawn", !stage);
  document.body.classList.toggle("log", isLog);
  byId("case-section").open = !stage;
  const shown = {
    report: page.back,
    "note-section": page.note,
    timeline: lastTick > 0,
    "steps-section": page.game,
    tree: page.game,
    values: !page.game,
    "to-first": opening,
    "to-difference": opening,
    "previous-miss": isLog && opening,
    "next-miss": isLog && opening,
    picture: stage,
    legend: stage,
    views: stage,
  };
  for (const [id, wanted] of Object.entries(shown)) byId(id).hidden = !wanted;
}

const tickLabel = (tick) => `tick ${tick} ${page.frames.is_cut ? `(the page has ${firstTick} to ${lastTick})` : `of ${lastTick}`}`;

function fillLegend() {
  for (const key of document.querySelectorAll(".ground, .side")) key.parentElement.remove();
  const add = (className, background, name) => {
    const key = element("i", `key ${className}`);
    key.style.backgroundColor = background;
    byId("legend").append(element("li", "", key, name));
  };
  const sides = new Set(stage.props.map((prop) => prop.shape.side));
  for (const frame of frames) for (const shape of frame.reference?.shapes ?? []) sides.add(shape.side);
  sides.delete(undefined);
  for (const side of [...sides].sort((a, b) => a - b).slice(0, 16)) add(side % 2 ? "side odd" : "side", `${colour(tintOf(side))}70`, `side ${side}`);
  for (const sort of stage.legend.filter(({ letter }) => stage.ground.some((row) => row.includes(letter)))) {
    add(isHatched(sort) ? "ground hatched" : "ground", `rgb(${groundColour(sort)})`, sort.name);
  }
  if (frames.some((frame) => frame.tolerated.size > 0) && page.standing !== "fails") byId("alike").textContent = "alike, or excused";
}

/** Marks, above the slider, each run of ticks that differ. */
function fillMarks() {
  const runs = [];
  for (const { tick } of frames.filter(differs)) {
    if (runs.at(-1)?.last === tick - 1) runs.at(-1).last = tick;
    else runs.push({ first: tick, last: tick });
  }
  const percent = (ticks) => `${(100 * ticks) / Math.max(1, lastTick - firstTick)}%`;
  for (const { first, last } of runs) {
    const mark = element("i", "");
    Object.assign(mark.style, { left: percent(first - firstTick), width: percent(last - first) });
    byId("marks").append(mark);
  }
}

/** A log's is that of the miss on the screen. Any other page has one, of its first difference. */
function explanationShown() {
  const { frame, unit, groups, misses } = now;
  if (!isLog) return page.explanations[0] ?? { headline: page.verdict, lines: [] };
  if (misses.length === 0) return { headline: opening ? `tick ${frame.tick} has no miss` : page.verdict, lines: [] };
  const fields = differingRows(groups).filter((row) => row.unit === unit).map((row) => row.name);
  const [named, flag] = unit === null ? ["", ""] : [`, unit ${unit}`, ` --unit ${unit}`];
  return page.explanations.find((it) => it.tick === frame.tick && it.unit === unit) ?? {
    headline: `tick ${frame.tick}${named}: the log differs in ${fields.join(", ")}`,
    lines: [`This page has no room for the working. \`explain --tick ${frame.tick}${flag}\` on the log gives it.`],
  };
}

let explained = null;

function fillExplanation() {
  const explanation = explanationShown();
  if (explanation === explained) return;
  explained = explanation;
  byId("verdict").textContent = byId("verdict").title = explanation.headline;
  byId("explanation-section").hidden = explanation.lines.length === 0;
  byId("explanation-heading").textContent = lastTick > 0 && Number.isInteger(explanation.tick) ? `Explanation of tick ${explanation.tick}` : "Explanation";
  byId("explanation").replaceChildren();
  for (const line of explanation.lines) byId("explanation").append(element("div", "", `${line}\n`));
}

function fillTables() {
  const { frame, unit, groups, misses } = now;
  const hasAny = misses.length > 0;
  const when = lastTick > 0 ? ` in tick ${frame.tick}` : "";
  const which = isLog && misses.length > 1 ? ` · miss ${misses.indexOf(unit) + 1} of ${misses.length}` : "";
  fillExplanation();
  byId("differences-heading").textContent = `${hasAny ? "What" : "Nothing"} differs${when}${which}`;
  byId("values-heading").textContent = `${page.game ? "State" : hasAny ? "Other values" : "Values"}${when}`;
  byId("differences-section").hidden = !hasAny && (page.standing !== "differs" || !frame.reference);
  byId("differences").parentElement.hidden = !hasAny;
  byId("differences").replaceChildren(tableRows(groups, true, unit, frame.tolerated));
  if (isLog) for (const [id, by] of [["previous-miss", -1], ["next-miss", 1]]) byId(id).disabled = !missAfter(by);
  if (!page.game) return byId("rows").replaceChildren(tableRows(groups, false, unit, frame.tolerated));
  byId("tree").replaceChildren(stateTree(frame));
  byId("steps-heading").textContent = `Tick ${frame.tick}`;
  byId("steps").replaceChildren(...(page.game[frame.tick - firstTick] ?? []).map((line) => element("div", "", line)));
}
