// The slider over a run. A frame is one step, or the net effect of several in a long run.

const MOST_MOVES = 8;

// Said in the direction in which the amounts are mostly positive.
function describeMove(move, nameOf) {
  const outwards = move.amount.reduce((sum, amount) => sum + Number(amount), 0) < 0;
  const [from, to] = (outwards ? [move.node, move.factor] : [move.factor, move.node]).map(nameOf);
  const amounts = move.amount.map((amount) => (outwards ? -amount : Number(amount)));
  const fits = amounts.length <= WIDEST_TABLE;
  return element("p", {},
    element("b", {}, `${from} → ${to}`),
    element("span", {}, fits
      ? `moves ${vectorText(amounts)}`
      : `moves ${amounts.length} amounts, from ${rounded(least(amounts), 4)} to ${rounded(greatest(amounts), 4)}`),
    fits && element("span", { class: "quiet" }, `φ is now ${vectorText(move.phi)}`));
}

const atZero = () => (data.deadLabels > 0
  ? "φ is 0. The tables are the model's, but with ∞ wherever evidence or forbidden entries rule a label out."
  : "φ is 0, so the tables are the model's own.");

function showMoves(run, frame) {
  const nameOf = (term) => (data.tables?.terms[term] ?? frame.changes.find((change) => change.term === term)).name;
  const rest = frame.moves.length - MOST_MOVES;
  let remark = rest > 0 && `And ${counted(rest, "more move")}.`;
  if (run.brief) remark = "The page has no room for this solver's tables. Name it alone to see them.";
  else if (run.regions > 0 && frame.last >= run.regions) remark = `From step ${run.regions} on, the solver uses clusters or parts. The judge follows them, but the tables and D(φ) here stay as they were before.`;
  else if (frame.first < frame.last) remark = `This is the net effect of ${counted(frame.last - frame.first + 1, "step")}. To see them one by one, pass --step ${frame.first}.`;
  else if (frame.changed === 0 && frame.last === 0) remark = `${atZero()} Move the slider, or use its arrow keys.`;
  else if (frame.changed === 0) remark = "No cost moves in this step.";
  replace("moves",
    remark && element("p", {}, remark),
    frame.first === frame.last && frame.moves.slice(0, MOST_MOVES).map((move) => describeMove(move, nameOf)));
}

// Of a tiny model: every table, as the frames up to this one left it.
function showWholeBoard(run, index) {
  const frame = run.frames[index], { terms } = data.tables;
  const after = terms.map((term) => term.start);
  let before = after, labeling = null;
  for (const { changes, x } of run.frames.slice(0, index + 1)) {
    before = [...after];
    for (const change of changes) after[change.term] = change.after;
    labeling = x ?? labeling;
  }
  replace("board", terms.map((term, k) => card(term.name, before[k] !== after[k],
    costTable(term, after[k], { isMarked: zeroSlack(after[k]), selected: selectedEntry(term, labeling), before: before[k] }),
    element("p", {}, minimumText(leastOf(before[k]), leastOf(after[k]))))));
  replace("sum", sumText(after.map(leastOf), frame.bound));
}

function changedTables(change) {
  const { before, after } = change;
  if (!after) return element("p", { class: "quiet" }, `${change.shape.join(" × ")} entries`);
  if (change.shape.at(-1) <= WIDEST_TABLE) return costTable(change, after, { isMarked: zeroSlack(after), before });
  const spread = (entries) => greatest(entries.filter(Number.isFinite)) - leastOf(entries);
  const most = Math.max(spread(before), spread(after));
  return [slackBars(`slack by label before: up to ${rounded(spread(before), 4)}, with a dot for 0`, before, most),
    slackBars(spread(after) > 0 ? `and after: up to ${rounded(spread(after), 4)}` : "and after: all 0", after, most)].flat();
}

function showChangedTables(frame) {
  const rest = frame.changed - frame.changes.length;
  replace("board", frame.changes.map((change) =>
    card(change.name, true, changedTables(change), element("p", {}, minimumText(...change.least)))));
  replace("sum", frame.changes.length > 0 && (rest > 0
    ? `These moved the bound most, of the ${counted(frame.changed, "table")} that changed.`
    : "No other table changed, so these minima account for the change in D(φ)."));
}

function showFailures(run, frame, goToStep) {
  replace("failures", run.violations.map(({ check, step, message }) => {
    const here = frame.first <= step && step <= frame.last;
    const button = element("button", { type: "button" }, "Go there");
    button.addEventListener("click", () => goToStep(step));
    return element("p", {}, element("b", {}, `FAILED ${check} at ${here ? "this step" : `step ${step}`}: `),
      `${message} `, !here && button);
  }));
}

function showReadout(run, index) {
  const frame = run.frames[index], previous = run.frames[Math.max(0, index - 1)];
  const bound = totalText(frame.bound), gain = frame.bound - previous.bound;
  const place = frame.first < frame.last ? `Steps ${frame.first} to ${frame.last}` : `Step ${frame.last}`;
  const claim = totalText(frame.claim);
  replace("step", place, frame.note && `: ${frame.note}`);
  replace("bound", bound);
  replace("gain", bound !== totalText(previous.bound) && !Number.isNaN(gain) &&
    element("span", { class: classes({ failed: gain < 0 }) }, `(${gain > 0 ? "up" : "down"} ${entryText(Math.abs(gain))})`));
  replace("claim", !Number.isNaN(Number(frame.claim)) && `claimed bound ${claim}`);
  replace("energy", Number(frame.energy) < Infinity ? `its best energy ${totalText(frame.energy)}` : "it has no finite labeling yet");
  byId("slider").setAttribute("aria-valuetext", `${place}, bound ${bound}`);
}

function showFrame(run, index, goToStep) {
  const frame = run.frames[index];
  showReadout(run, index);
  showFailures(run, frame, goToStep);
  showMoves(run, frame);
  if (data.tables && !run.brief) showWholeBoard(run, index);
  else showChangedTables(frame);
  moveCursor(frame.last);
}

function showBoardLegend() {
  const sample = (style, content) => element("table", { class: "costs", "aria-hidden": true },
    element("tr", {}, element("td", { class: style }, content)));
  replace("board-legend",
    legendItem(sample("marked", element("span", {}, "0")), "zero slack: the least entry of its table"),
    data.tables && legendItem(sample("selected", "1"), "what this solver's best labeling so far selects"),
    legendItem(sample("", element("small", {}, "+1")), "what the entry gained or lost in this step"));
}
