// Be the solver: the student moves costs, and the page says what that has achieved.

const hand = { boards: [], labeling: [], link: 0, entry: 0 };
const present = () => hand.boards.at(-1);

function fillChoices(id, names, value) {
  replace(id, names.map((name, k) => element("option", { value: k }, name)));
  byId(id).value = value;
}

function entryName(term, entry) {
  return entryLabels(term, entry).map((label, k) => labelName(term, k, label)).join(" ");
}

function achievement(board) {
  const bound = boundOf(board), noise = noiseOf(board) + 1e-13 * Math.abs(bound);
  const [lp, map] = [data.best.lp, data.best.map].map(Number);
  if (bound >= map - noise)
    return energyOn(board, hand.labeling) <= bound + noise
      ? "You have reached MAP: the bound meets your labeling's energy, which proves it optimal."
      : "You have reached MAP: no bound is higher. Now choose a labeling with zero slack in every table.";
  if (bound > lp + noise) return "You are above the LP, thanks to your triplets, and still under MAP.";
  if (bound >= lp - noise)
    return `You have reached the LP: no φ between edges and nodes does better.${map > lp ? " MAP is higher, and only a cluster can close that gap." : ""}`;
  return isFixedPoint(board)
    ? "You are at a fixed point under the LP: no single step raises the bound, but several moves together can."
    : "The bound is under the LP, and steps can still raise it.";
}

function hintFor(board) {
  const noise = noiseOf(board), holders = [...new Set(board.links.map(({ holder }) => holder))];
  const gain = (next) => boundOf(next) - boundOf(board);
  const bestOf = (options, next) => options.map((option) => [option, gain(next(option))]).sort((a, b) => b[1] - a[1])[0];
  const [holder, rise] = bestOf(holders, (k) => afterMplpStep(board, k));
  if (rise > noise) return { holder, text: `An MPLP step on ${board.terms[holder].name} raises the bound by ${entryText(rise)}.` };
  if (boundOf(board) >= data.best.map - noise) return { text: "The bound can rise no further." };
  if (!isFixedPoint(board)) {
    const [first] = bestOf(holders, (k) => afterMplpStep(afterMplpStep(board, k), bestOf(holders, (j) => afterMplpStep(afterMplpStep(board, k), j))[0]));
    return { holder: first, text: `No single step gains, but one on ${board.terms[first].name} passes costs on to where a later step can.` };
  }
  const [scope, lift] = bestOf(openTriplets(board), (own) => afterMplpStep(withTriplet(board, own), board.terms.length)) ?? [];
  return lift > noise
    ? { scope, text: `Add ${tripletName(scope)}. An MPLP step on it then raises the bound by ${entryText(lift)}.` }
    : { text: "No step and no single triplet raises the bound from here." };
}

function handCard(board, tables, before, k) {
  const term = board.terms[k], { part, holder } = board.links[hand.link], noise = noiseOf(board);
  const minimum = least(tables[k]), selected = selectedEntry(term, hand.labeling);
  const tidy = (cost) => (Math.abs(cost) < noise ? 0 : cost), slack = tidy(tables[k][selected] - minimum);
  const table = costTable(term, tables[k].map(tidy), { isMarked: (cost) => cost <= minimum + noise, selected, before: before[k]?.map(tidy) });
  table.querySelectorAll("td").forEach((cell, entry) => {
    cell.classList.toggle("picked", k === part && entry === hand.entry);
    cell.addEventListener("click", () => pickEntry(k, entry));
  });
  return card(term.name, k === part || k === holder, table, element("p", {}, `min ${entryText(tidy(minimum))}`,
    slack > 0 && element("span", { class: "failed" }, `, slack ${entryText(slack)}`)));
}

// While the slider is dragged, `board` is one that is not in the history yet.
function showHandBoard(board) {
  const tables = tablesOf(board), before = tablesOf(board === present() ? hand.boards.at(-2) ?? board : present());
  const bound = boundOf(board), energy = energyOn(board, hand.labeling);
  const tidy = (value) => totalText(Math.abs(value) < noiseOf(board) ? 0 : value);
  replace("hand-board", board.terms.map((_, k) => handCard(board, tables, before, k)));
  replace("hand-bound", tidy(bound));
  replace("hand-energy", tidy(energy));
  replace("hand-slack", tidy(energy - bound));
  replace("hand-phi", entryText(board.links[hand.link].phi[hand.entry]));
  replace("hand-status", achievement(board));
}

function showHand(hint = "") {
  const board = present(), { part, holder, phi } = board.links[hand.link], triplets = openTriplets(board);
  const [from, to] = [holder, part].map((k) => board.terms[k].name), amount = byId("hand-amount").valueAsNumber || 1;
  fillChoices("hand-link", board.links.map((link) => `${board.terms[link.holder].name} → ${board.terms[link.part].name}`), hand.link);
  fillChoices("hand-entry", phi.map((_, entry) => entryName(board.terms[part], entry)), hand.entry);
  fillChoices("hand-triplets", triplets.map(tripletName), 0);
  replace("hand-give", `Move to ${to}`);
  replace("hand-take", `Move to ${from}`);
  replace("hand-hint", hint);
  byId("hand-slider").value = 0;
  byId("hand-slider").setAttribute("aria-valuetext", `φ is ${entryText(phi[hand.entry])}, in steps of ${amount}`);
  byId("hand-clusters").hidden = triplets.length === 0;
  byId("hand-undo").disabled = hand.boards.length === 1;
  showHandBoard(board);
}

function makeMove(board) {
  hand.boards.push(board);
  showHand();
}

function pickLink(link) {
  if (present().links[link].part !== present().links[hand.link]?.part) hand.entry = 0;
  hand.link = link;
}

// A click on a part picks that entry, and one on a holder picks a link from it.
function pickEntry(term, entry) {
  const { links } = present(), own = links[hand.link];
  const link = own.part === term ? hand.link : links.findIndex(({ part }) => part === term);
  const other = own.holder === term ? hand.link : links.findIndex(({ holder }) => holder === term);
  if (link < 0 && other < 0) return;
  hand.link = link >= 0 && own.holder !== term ? link : other;
  hand.entry = links[hand.link].part === term ? entry : links[hand.link].places[entry];
  showHand();
}

function movedBy(steps) {
  const amount = byId("hand-amount").valueAsNumber;
  return withPhi(present(), hand.link, hand.entry, present().links[hand.link].phi[hand.entry] + steps * (Math.abs(amount) < 1e100 ? amount : 0));
}

function showHint() {
  const { holder, scope, text } = hintFor(present());
  if (holder !== undefined) pickLink(present().links.findIndex((link) => link.holder === holder));
  showHand(text);
  if (scope) byId("hand-triplets").value = openTriplets(present()).findIndex((own) => String(own) === String(scope));
}

function addTriplet() {
  const board = withTriplet(present(), openTriplets(present())[Number(byId("hand-triplets").value)]);
  Object.assign(hand, { link: board.links.length - 3, entry: 0 });
  makeMove(board);
  byId("hand-step").focus();
}

function undo() {
  hand.boards.pop();
  if (hand.link >= present().links.length) Object.assign(hand, { link: 0, entry: 0 });
  showHand();
}

function saveTrace() {
  const href = `data:text/plain;charset=utf-8,${encodeURIComponent(traceOf(hand.boards, hand.labeling))}`;
  element("a", { href, download: "by-hand.trace" }).click();
}

function labelChoice(names, i) {
  const choice = element("select", {}, names.map((name, label) => element("option", { value: label }, shortened(name, 16))));
  choice.value = hand.labeling[i];
  choice.addEventListener("change", () => {
    hand.labeling[i] = Number(choice.value);
    showHandBoard(present());
  });
  return element("label", {}, `${shortened(data.tables.terms[i].name, 20)} `, choice);
}

function startByHand() {
  byId("hand-section").hidden = !(data.tables?.links.length > 0 && Number.isFinite(boundOf(firstBoard())));
  if (byId("hand-section").hidden) return;
  hand.boards = [firstBoard()];
  hand.labeling = [...(data.tables.labeling ?? data.tables.labels.map(() => 0))];
  replace("hand-labeling", "Your labeling:", data.tables.labels.map(labelChoice));
  const on = (id, event, act) => byId(`hand-${id}`).addEventListener(event, ({ target }) => act(Number(target.value)));
  on("link", "change", (link) => { pickLink(link); showHand(); });
  on("entry", "change", (entry) => { hand.entry = entry; showHand(); });
  on("slider", "input", (steps) => showHandBoard(movedBy(steps)));
  on("slider", "change", (steps) => makeMove(movedBy(steps)));
  on("give", "click", () => makeMove(movedBy(1)));
  on("take", "click", () => makeMove(movedBy(-1)));
  on("step", "click", () => makeMove(afterMplpStep(present(), present().links[hand.link].holder)));
  on("add", "click", addTriplet);
  on("undo", "click", undo);
  on("ask", "click", showHint);
  on("save", "click", saveTrace);
  showHand();
}
