// The graph, with the best known labeling and the chosen solver's clusters and parts.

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

function drawNode(node, at, radius, roomy, narrow) {
  const fractional = node.support > 1;
  const facts = [`variable ${node.name}`, node.label !== null && `label ${node.labelName}`,
    muText(node), node.slack > 0 && `slack ${entryText(node.slack)}`];
  const label = shape("text", { ...at, class: classes({ "centred label": true, light: fractional }) },
    String(node.label ?? ""));
  const fontSize = Math.min(17, radius * (node.label > 99 ? 0.8 : 1.1));
  label.style.fontSize = `${fontSize}px`;
  const name = node.labelName !== null && node.labelName !== String(node.label)
    ? `${shortened(node.name, 14)} = ${shortened(node.labelName, 10)}`
    : /^\d+$/.test(node.name) ? `node ${node.name}` : shortened(node.name, 18);
  const lines = [name, node.mu.length === 2 && !narrow && muText(node),
    node.slack > 0 && `slack ${rounded(node.slack, 3)}`].filter(Boolean);
  const start = 1.25 * radius + 11;
  const top = node.at[1] < 0.45 ? -start - 14 * (lines.length - 1) : start;
  return shape("g", {},
    shape("title", {}, facts.filter(Boolean).join("\n")),
    node.slack > 0 && nodeMark(at, radius + 3, fractional, "ring"),
    nodeMark(at, radius, fractional, classes({ node: true, fractional })),
    fontSize >= 11 && label,
    roomy && lines.map((line, k) => caption({ x: at.x, y: at.y + top + 14 * k }, k ? "faint" : "", line)));
}

// A factor over more than two variables is a small square, joined to each of them.
function drawFactor({ scope, slack }, centre, graph, points, widths) {
  const ends = scope.map((i) => points[i]);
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

// A cluster is a shaded patch. A part is a band along its terms, each part a little narrower.
function drawRegion({ name, isPart, scopes }, k, all, points, radius) {
  const outline = (scope) => {
    const ends = scope.map((i) => points[i]);
    const [x, y] = ["x", "y"].map((axis) => sum(ends.map((end) => end[axis])) / ends.length);
    ends.sort((a, b) => Math.atan2(a.y - y, a.x - x) - Math.atan2(b.y - y, b.x - x));
    return `M${ends.map((end) => `${end.x} ${end.y}`).join("L")}z`;
  };
  return shape("path", {
    class: classes({ region: true, part: isPart }), d: scopes.map(outline).join(""),
    stroke: colourOf(k), fill: colourOf(k), "stroke-width": isPart ? 5 + (1.2 * radius * (all.length - k)) / all.length : 4,
  }, shape("title", {}, name));
}

function regionLegend(run) {
  const { clusters, parts, regions } = run.relaxation;
  const kinds = [clusters > 0 && `${counted(clusters, "cluster")} (shaded)`, parts > 0 && `${counted(parts, "part")} (as bands)`];
  const drawn = regions.length < clusters + parts ? `, of which the first ${regions.length} are drawn` : "";
  return legendItem("", `${run.name} has ${kinds.filter(Boolean).join(" and ")}${drawn}`);
}

function showGraph(graph, run) {
  const width = Math.min(widthOf("picture"), 720), height = Math.min(400, 1.05 * width), narrow = width < 520;
  const roomy = graph.nodes.length <= (narrow ? 6 : 9);
  const margin = roomy ? { x: narrow ? 52 : 95, y: 72 } : { x: 22, y: 22 };
  const placed = ({ at: [x, y] }) => ({ x: margin.x + x * (width - 2 * margin.x), y: margin.y + y * (height - 2 * margin.y) });
  const points = graph.nodes.map(placed);
  const radius = Math.max(2.5, Math.min(roomy ? 19 : 13, (graph.columns ? 0.28 : 0.36) * closestPair(points)));
  const widths = {
    roomy,
    plain: graph.factors.length > 200 && !graph.columns ? 0.6 : 1.2,
    square: Math.min(10, radius),
    mostSlack: greatest(graph.factors.map(({ slack }) => slack)),
  };
  const slackLast = [...graph.factors].sort((a, b) => a.slack - b.slack);
  replace("picture", drawing(width, height, "The model's graph, summed up in the text below",
    (run?.relaxation?.regions ?? []).map((region, k, all) => drawRegion(region, k, all, points, radius)),
    slackLast.map((factor) => drawFactor(factor, placed(factor), graph, points, widths)),
    graph.nodes.map((node, i) => drawNode(node, points[i], radius, roomy, narrow))));

  const sample = (...marks) => shape("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, ...marks);
  const middle = { x: 12, y: 12 };
  replace("picture-legend",
    legendItem(sample(nodeMark(middle, 8, false, "node")), radius >= 10 ? "variable, with its label" : "variable"),
    run?.relaxation && regionLegend(run),
    data.fractional > 0 && legendItem(sample(nodeMark(middle, 8, true, "node fractional")), "fractional μ"),
    data.arity > 2 && legendItem(sample(shape("rect", { class: "factor", x: 8, y: 8, width: 8, height: 8 })), "factor"),
    widths.mostSlack > 0 &&
      legendItem(sample(shape("path", { class: "edge slack", "stroke-width": 5, d: "M3 12H21" })), "slack, by thickness"),
    graph.nodes.some(({ slack }) => slack > 0) &&
      legendItem(sample(nodeMark(middle, 10, false, "ring"), nodeMark(middle, 6, false, "node")), "slack on a node"));
}

function slackSentence({ slack, carriers }) {
  if (Number.isNaN(Number(slack))) return "";
  if (carriers === 0) return "The best known labeling has zero slack in every table.";
  return `The best known labeling's slack sums to energy − D(φ) = ${entryText(slack)}, in ${counted(carriers, "table")}:`;
}

function showPicture(run) {
  const { largest, carriers } = data.best;
  (data.picture.kind === "graph" ? showGraph : showMaps)(data.picture, run);
  replace("carriers",
    largest.map(([name, slack]) => legendItem(element("b", {}, entryText(slack)), name)),
    carriers > largest.length && legendItem("", "and smaller ones"));
  const mu = data.fractional > 0 ? `μ is fractional at ${counted(data.fractional, "variable")}.` : "μ is integral.";
  replace("picture-note", [
    data.runs.some(({ violations }) => violations.length > 0) && about("The best known labeling", data.best.conclusion),
    data.lpStatus === "optimal" && `The LP was solved by ${data.lpSource}.`,
    data.lpStatus === "optimal" && mu,
    data.phiSource && data.lpStatus !== "infeasible" && `φ is from ${data.phiSource}.`,
    slackSentence(data.best),
  ].filter(Boolean).join(" "));
}
