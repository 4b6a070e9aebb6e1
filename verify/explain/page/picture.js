// The graph or, for a large model, heat maps.

const PICTURE = { width: 540, height: 400 };

// A fractional node is a diamond, and any other a circle.
function nodeMark({ x, y }, radius, fractional, style) {
  const r = 1.25 * radius;
  return fractional
    ? shape("path", { class: style, d: `M${x - r} ${y}l${r} ${-r}l${r} ${r}l${-r} ${r}z` })
    : shape("circle", { class: style, cx: x, cy: y, r: radius });
}

const caption = ({ x, y }, style, text) => shape("text", { x, y, class: `centred halo ${style}` }, text);

function pill({ x, y }, text) {
  const width = 14 + 8 * text.length;
  return shape("g", {},
    shape("rect", { class: "pill", x: x - width / 2, y: y - 10, width, height: 20, rx: 10 }),
    shape("text", { x, y, class: "centred slack" }, text));
}

function muText(node) {
  const weights = node.mu.map(([label, weight]) => `μ(${label}) = ${rounded(weight, 3)}`);
  return weights.join(", ") + (node.support > weights.length ? ", …" : "");
}

function drawNode(node, at, radius, roomy) {
  const fractional = node.support > 1;
  const facts = [`variable ${node.name}`, node.label !== null && `label ${node.labelName}`,
    muText(node), node.slack > 0 && `slack ${entryText(node.slack)}`];
  const label = shape("text", { ...at, class: classes({ "centred label": true, light: fractional }) },
    String(node.label ?? ""));
  label.style.fontSize = `${Math.min(17, radius * (node.label > 99 ? 0.8 : 1.1))}px`;
  const name = node.labelName !== null && node.labelName !== String(node.label)
    ? `${shortened(node.name, 14)} = ${shortened(node.labelName, 10)}`
    : /^\d+$/.test(node.name) ? `node ${node.name}` : shortened(node.name, 18);
  const lines = [name, node.mu.length === 2 && muText(node),
    node.slack > 0 && `slack ${rounded(node.slack, 3)}`].filter(Boolean);
  const start = 1.25 * radius + 11;
  const top = at.y < 0.45 * PICTURE.height ? -start - 14 * (lines.length - 1) : start;
  return shape("g", {},
    shape("title", {}, facts.filter(Boolean).join("\n")),
    node.slack > 0 && nodeMark(at, radius + 3, fractional, "ring"),
    nodeMark(at, radius, fractional, classes({ node: true, fractional })),
    radius >= 6 && label,
    roomy && lines.map((line, k) => caption({ x: at.x, y: at.y + top + 14 * k }, k ? "faint" : "", line)));
}

// A factor over more than two variables is a small square, joined to each of them.
function drawFactor({ scope, slack }, graph, points, widths) {
  const ends = scope.map((i) => points[i]);
  const mean = (axis) => ends.reduce((sum, end) => sum + end[axis], 0) / ends.length;
  const inLine = scope.length > 2 && ends.every((end) => end.y === ends[0].y);
  const centre = { x: mean("x"), y: mean("y") - (inLine ? 24 : 0) };
  const name = scope.map((i) => graph.nodes[i].name).join("-");
  return shape("g", {},
    shape("title", {}, `${scope.length > 2 ? "factor" : "edge"} ${name}\nslack ${entryText(slack)}`),
    shape("path", {
      class: classes({ edge: true, slack: slack > 0 }),
      "stroke-width": slack > 0 ? 2.5 + (4.5 * slack) / widths.mostSlack : widths.plain,
      d: ends.map((end) => `M${centre.x} ${centre.y}L${end.x} ${end.y}`).join(""),
    }),
    scope.length > 2 && shape("rect", {
      class: classes({ factor: true, slack: slack > 0 }),
      x: centre.x - widths.square / 2, y: centre.y - widths.square / 2,
      width: widths.square, height: widths.square,
    }),
    slack > 0 && widths.roomy && pill(centre, rounded(slack, 3)));
}

function closestPair(points) {
  return least(points.map((a, i) => least(points.slice(0, i).map((b) => Math.hypot(a.x - b.x, a.y - b.y)))));
}

function showGraph(graph) {
  const roomy = graph.nodes.length <= 9;
  const margin = roomy ? { x: 90, y: 68 } : { x: 22, y: 22 };
  const points = layOut(graph).map(({ x, y }) => ({
    x: margin.x + x * (PICTURE.width - 2 * margin.x),
    y: margin.y + y * (PICTURE.height - 2 * margin.y),
  }));
  const radius = Math.max(2.5, Math.min(roomy ? 19 : 13, (graph.columns ? 0.28 : 0.36) * closestPair(points)));
  const widths = {
    roomy,
    plain: graph.factors.length > 200 && !graph.columns ? 0.6 : 1.2,
    square: Math.min(10, radius),
    mostSlack: greatest(graph.factors.map(({ slack }) => slack)),
  };
  const slackLast = [...graph.factors].sort((a, b) => a.slack - b.slack);
  replace("picture", drawing(PICTURE.width, PICTURE.height, "The model's graph, summed up in the text below",
    slackLast.map((factor) => drawFactor(factor, graph, points, widths)),
    graph.nodes.map((node, i) => drawNode(node, points[i], radius, roomy))));

  const sample = (...marks) => shape("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, ...marks);
  const middle = { x: 12, y: 12 };
  replace("picture-legend",
    legendItem(sample(nodeMark(middle, 8, false, "node")), radius >= 6 ? "variable, with its label" : "variable"),
    data.fractional > 0 && legendItem(sample(nodeMark(middle, 8, true, "node fractional")), "fractional μ"),
    data.arity > 2 && legendItem(sample(shape("rect", { class: "factor", x: 8, y: 8, width: 8, height: 8 })), "factor"),
    widths.mostSlack > 0 &&
      legendItem(sample(shape("path", { class: "edge slack", "stroke-width": 5, d: "M3 12H21" })), "slack, by thickness"),
    graph.nodes.some(({ slack }) => slack > 0) &&
      legendItem(sample(nodeMark(middle, 10, false, "ring"), nodeMark(middle, 6, false, "node")), "slack on a node"));
}

// Runs from light to dark, so that it also reads in grey.
function heatMap(map, title, values, most, darkest) {
  const canvas = element("canvas", { width: map.across, height: values.length / map.across, role: "img", "aria-label": title });
  const context = canvas.getContext("2d");
  const colour = (share) => `rgb(${darkest.map((dark) => Math.round(250 + share * (dark - 250)))})`;
  values.forEach((value, k) => {
    if (Number.isNaN(value)) return;
    context.fillStyle = colour(value / (most || 1));
    context.fillRect(k % map.across, Math.floor(k / map.across), 1, 1);
  });
  const scale = element("i", {});
  scale.style.background = `linear-gradient(to right, ${colour(0)}, ${colour(1)})`;
  return element("figure", {}, element("h3", {}, title), canvas,
    element("figcaption", { class: "scale quiet" }, most > 0 ? ["0", scale, rounded(most, 3)] : "0 everywhere"));
}

function showMaps(map) {
  const [labels, fractional, slack] = [0, 1, 2].map((k) => map.cells.map((cell) => Number(cell[k])));
  const arrangement = map.isGrid
    ? `The grid has ${map.rows} rows and ${map.columns} columns.`
    : "The graph is too large to draw, so the variables are set out row by row, in their order.";
  const cell = map.block > 1
    ? `A cell is ${map.block} × ${map.block} variables: it has the first one's label, and the sum of the rest.`
    : "A cell is one variable.";
  replace("picture", element("div", { class: "maps" },
    Number.isFinite(Number(data.best.energy)) && heatMap(map, "Label", labels, data.mostLabels - 1, [27, 36, 48]),
    data.lpStatus === "optimal" && heatMap(map, "Fractional μ", fractional, greatest(fractional), [11, 78, 134]),
    data.best.slack >= 0 && heatMap(map, "Slack", slack, greatest(slack), [140, 45, 4]),
    element("p", { class: "quiet" }, `${arrangement} ${cell} A factor's slack is shared among its variables.`)));
}

function slackSentence({ slack, carriers }) {
  if (Number.isNaN(Number(slack))) return "";
  if (carriers === 0) return "The labeling has zero slack in every table.";
  return `The labeling's slack sums to energy − D(φ) = ${entryText(slack)}, in ${counted(carriers, "table")}:`;
}

function showPicture() {
  const { largest, carriers } = data.best;
  (data.picture.kind === "graph" ? showGraph : showMaps)(data.picture);
  replace("carriers",
    largest.map(([name, slack]) => legendItem(element("b", {}, entryText(slack)), name)),
    carriers > largest.length && legendItem("", "and smaller ones"));
  const mu = data.fractional > 0 ? `μ is fractional at ${counted(data.fractional, "variable")}.` : "μ is integral.";
  replace("picture-note", [
    data.lpStatus !== "limit" && `The LP was solved by ${data.lpSource}.`,
    data.lpStatus === "optimal" && mu,
    data.phiSource && `φ is from ${data.phiSource}.`,
    slackSentence(data.best),
  ].filter(Boolean).join(" "));
}
