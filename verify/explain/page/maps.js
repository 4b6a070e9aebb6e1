// A large model as heat maps, with the numbers of its rows and columns.

function coordinates(count, style) {
  const marks = [...new Set([0, Math.floor((count - 1) / 2), count - 1])];
  return element("div", { class: `coordinates ${style}` }, marks.map((mark) => element("span", {}, String(mark))));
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
  return element("figure", {}, element("h3", {}, title),
    element("div", { class: "map" }, element("span", {}), coordinates(map.columns, ""), coordinates(map.rows, "down"), canvas),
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
