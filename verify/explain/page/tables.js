// Tables of costs. An entry of zero slack comes with exactly its table's least value.

const WIDEST_TABLE = 8;

const labelName = (term, position, label) =>
  shortened(term.scope ? data.tables.labels[term.scope[position]][label] : String(label), 12);

// The labels of all variables but the last, which runs across.
function rowName(term, row) {
  const names = [];
  for (let k = term.shape.length - 2; k >= 0; row = Math.floor(row / term.shape[k--]))
    names.unshift(labelName(term, k, row % term.shape[k]));
  return names.join(" ");
}

function selectedEntry(term, labeling) {
  return labeling ? term.scope.reduce((entry, i, k) => entry * term.shape[k] + labeling[i], 0) : -1;
}

const leastOf = (entries) => least(entries.map(Number));

function zeroSlack(entries) {
  const minimum = leastOf(entries);
  return (value) => value === minimum && value < Infinity;
}

// `before` adds a line to each cell, for what it gained or lost.
function costTable(term, entries, { title, isMarked = () => false, selected = -1, before }) {
  const columns = term.shape.at(-1), isNode = term.shape.length === 1;
  const cell = (k) => {
    const value = Number(entries[k]), gain = before ? value - before[k] : 0;
    const isReal = Math.abs(gain) > 1e-13 * Math.abs(value);
    return element("td", { class: classes({ marked: isMarked(value), selected: k === selected }), title: value },
      element("span", {}, entryText(value)), before && element("small", {}, isReal && signedText(gain)));
  };
  const across = (make) => Array.from({ length: columns }, (_, column) => make(column));
  return element("table", { class: "costs" },
    title && element("caption", {}, title),
    element("tr", {}, !isNode && element("th", {}),
      across((label) => element("th", { scope: "col" }, labelName(term, term.shape.length - 1, label)))),
    Array.from({ length: entries.length / columns }, (_, row) =>
      element("tr", {}, !isNode && element("th", { scope: "row" }, rowName(term, row)),
        across((column) => cell(row * columns + column)))));
}

// A long row, as one bar for each label's slack. A dot under the axis marks a slack of zero.
function slackBars(title, entries, most) {
  const minimum = leastOf(entries), width = 300 / entries.length;
  const bars = entries.map((value, k) => {
    const height = 40 * Math.min(1, (value - minimum) / most) || 0;
    return shape("g", {}, shape("title", {}, `label ${k}: ${entryText(value)}`),
      Number(value) === minimum
        ? shape("circle", { class: "bar marked", cx: (k + 0.5) * width, cy: 44, r: Math.min(3, width / 2.2) })
        : shape("rect", { class: "bar", x: (k + 0.1) * width, y: 40 - height, width: 0.8 * width, height }));
  });
  return [element("p", { class: "quiet" }, title), drawing(300, 48, title, bars)];
}

function minimumText(before, after) {
  const [from, to] = [before, after].map(entryText);
  return from === to ? `min ${to}` : element("b", {}, `min ${from} → ${to}`);
}

function card(name, changed, ...content) {
  return element("div", { class: classes({ card: true, changed }) }, element("h3", {}, name), ...content);
}

function sumText(minima, bound) {
  const terms = minima.map((value, k) => (k ? `${value < 0 ? "−" : "+"}\u00a0${entryText(Math.abs(value))}` : entryText(value)));
  if (Number(data.constant) !== 0) terms.push(`+ the constant ${totalText(data.constant)}`);
  return `D(φ) is the sum of the minima: ${terms.join(" ")} = ${totalText(bound)}.`;
}

function solutionCard(term, index) {
  const { terms, links, labeling } = data.tables;
  const selected = selectedEntry(term, labeling);
  const slack = term.moved && selected >= 0 ? term.moved[selected] - leastOf(term.moved) : 0;
  const given = term.moved ? links.filter((link) => link.factor === index) : [];
  return card(term.name, false,
    element("div", { class: "row" },
      costTable(term, term.costs, { title: "θ" }),
      term.mu && costTable(term, term.mu, { title: "μ", isMarked: (weight) => weight > 0 }),
      term.moved && costTable(term, term.moved,
        { title: ["θ", element("sup", {}, "φ")], isMarked: zeroSlack(term.moved), selected })),
    term.moved && element("p", {}, `min ${entryText(leastOf(term.moved))}`,
      slack > 0 && element("span", { class: "failed" }, `, slack ${entryText(slack)}`)),
    given.map((link) => element("p", { class: "quiet" }, `φ to ${terms[link.node].name} = ${vectorText(link.phi)}`)));
}

function showSolution() {
  byId("tables-section").hidden = !data.tables;
  if (!data.tables) return;
  const { terms } = data.tables;
  replace("tables", terms.map(solutionCard));
  if (data.phiSource)
    replace("tables-sum", `φ is from ${data.phiSource}. `, sumText(terms.map((term) => leastOf(term.moved)), data.best.bound));
}
