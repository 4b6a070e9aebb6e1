// A binary triangle, seen by the chance that each edge's ends differ. The local polytope is then the
// whole cube. Labelings give only the corners with an even sum, which span the marginal polytope.

const isTriangle = data.variables === 3 && data.factors === 3 && data.arity === 2 && data.fewestLabels === 2 &&
  data.mostLabels === 2 && data.tables.terms.every(({ exact }) => exact.map(Number).every(Number.isFinite));

const CORNERS = range(8).map((bits) => [bits >> 2, (bits >> 1) & 1, bits & 1]);
const isLabeling = (corner) => sum(corner) % 2 === 0;
const cornerPairs = (apart) => CORNERS.flatMap((a, k) => CORNERS.slice(0, k).map((b) => [a, b]))
  .filter(([a, b]) => sum(a.map((bit, axis) => Math.abs(bit - b[axis]))) === apart);

const edgeWeights = () => [...byId("polytope-costs").querySelectorAll("input")].map((input) => input.valueAsNumber);

function showPolytope() {
  const weights = edgeWeights(), costOf = (corner) => sum(corner.map((bit, axis) => bit * weights[axis]));
  const map = least(CORNERS.filter(isLabeling).map(costOf)), lp = least(CORNERS.map(costOf));
  const isLoose = lp < map - 1e-9, mapCorner = CORNERS.find((corner) => isLabeling(corner) && costOf(corner) === map);
  const lpCorner = isLoose ? CORNERS.find((corner) => costOf(corner) === lp) : mapCorner;
  const width = Math.min(widthOf("polytope"), 440), side = (width - 130) / 1.42, height = 1.32 * side + 100;
  const at = ([a, b, c]) => ({ x: 65 + side * (a + 0.42 * c), y: height - 50 - side * (b + 0.32 * c) });
  const path = (style, corners) => shape("path", { class: style, d: `M${corners.map(at).map(({ x, y }) => `${x} ${y}`).join("L")}z` });
  const even = CORNERS.filter(isLabeling);
  const mark = (corner) => {
    const { x, y } = at(corner), role = [corner === lpCorner && "LP", corner === mapCorner && "MAP"].filter(Boolean).join(" = ");
    return [role && nodeMark({ x, y }, 12, !isLabeling(corner), "ring"),
      nodeMark({ x, y }, 6, !isLabeling(corner), classes({ node: true, fractional: !isLabeling(corner) })),
      caption({ x, y: y + (corner[1] ? -26 : 26) }, role ? "slack" : "faint", `${corner.join("")}${role && `: ${role}`}`)];
  };
  replace("polytope", drawing(width, height, "A tetrahedron inside a cube, with the optimum of each",
    cornerPairs(1).map((pair) => path("edge", pair)),
    even.map((left) => path("marginal", even.filter((corner) => corner !== left))),
    CORNERS.flatMap(mark)));
  byId("polytope-costs").querySelectorAll("output").forEach((output, k) => { output.replaceChildren(entryText(weights[k])); });
  replace("polytope-status", isLoose
    ? `The LP is ${entryText(lp)}, at a fractional vertex: an odd number of edges differ, which no labeling can do, and every node has μ = ½. MAP is ${entryText(map)}.`
    : `The LP is tight: its optimum, ${entryText(map)}, is a vertex of both polytopes.`);
}

function startPolytope() {
  byId("polytope-section").hidden = !isTriangle;
  if (!isTriangle) return;
  const edges = data.tables.terms.slice(3);
  const weights = edges.map(({ costs }) => (costs[1] + costs[2] - costs[0] - costs[3]) / 2);
  const reach = 2 * (greatest(weights.map(Math.abs)) || 1);
  replace("polytope-costs", edges.map(({ name }, k) => element("label", {}, `${shortened(name, 24)} `,
    element("input", { type: "range", min: -reach, max: reach, step: reach / 20, value: weights[k] }), element("output", {}))));
  byId("polytope-costs").addEventListener("input", showPolytope);
}
