// Every solver's bound and energy against the LP, and the table from which one is chosen.

const PLOT = { width: 540, height: 320, left: 62, right: 42, top: 22, bottom: 36 };

// Each solver has a colour and, for those who cannot tell colours apart, a marker.
const COLOURS = ["#2b7fc4", "#d2670f", "#14946f", "#b8569a", "#998500", "#7474cc", "#808080"];
const MARKERS = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M-4-4h8v8h-8z", "M0-5l5 9h-10z", "M0-5.5l5 5.5l-5 5.5l-5-5.5z",
  "M0 5l5-9h-10z", "M-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z", "M5 0l-9 5v-10z", "M-5 0l9 5v-10z",
];
const colourOf = (k) => COLOURS[k % COLOURS.length];

function marker(k, x, y) {
  const hollow = k >= MARKERS.length;
  return shape("path", {
    d: MARKERS[k % MARKERS.length], transform: `translate(${x} ${y})`,
    fill: hollow ? "var(--sheet)" : colourOf(k), stroke: hollow ? colourOf(k) : "var(--sheet)",
  });
}

function seriesOf(run, key) {
  return run.frames.map((frame) => [frame.last, Number(frame[key])]).filter(([, value]) => Number.isFinite(value));
}

const boundsOf = (run) => seriesOf(run, run.claimed ? "claim" : "bound");

// Early energies can be far off, and would flatten everything else. They leave the plot at its top.
function valueRange(zoomed) {
  const ends = data.runs.flatMap((run) => zoomed ? [run.ending.bound] : [run.ending.bound, run.ending.energy]);
  const hasGap = ends.some((bound) => bound < data.best.lp);
  const levels = [data.best.lp, ...(zoomed && hasGap ? [] : [data.best.map, data.best.energy])];
  const early = data.runs.flatMap(boundsOf).map(([, value]) => value);
  const finite = (values) => values.map(Number).filter(Number.isFinite);
  const core = finite([...ends, ...levels]), all = finite([...core, ...early]);
  if (all.length === 0) return [0, 1];
  let low = least(all), high = greatest(all);
  if (zoomed && core.length > 0) {
    const reach = Math.max((greatest(core) - least(core)) / 2, (high - low) / 100);
    [low, high] = [least(core) - reach, greatest(core) + reach];
  }
  if (!zoomed) {
    const energies = data.runs.flatMap((run) => seriesOf(run, "energy")).map(([, value]) => value);
    high = Math.max(high, Math.min(greatest(energies), high + (high - low) / 2));
  }
  const pad = Math.max(high - low, 1e-9 * Math.abs(high)) || 1;
  return [low - 0.05 * pad, high + 0.07 * pad];
}

function ticksWithin(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 8));
  const step = power * ([1, 2, 5].find((factor) => (high - low) / (factor * power) <= 8) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: 9 }, (_, k) => (first + k) * step).filter((tick) => tick <= high);
}

const lastStep = Math.max(1, ...data.runs.map((run) => run.frames.at(-1).last));
const stepX = (step) => PLOT.left + (Math.log1p(step) / Math.log1p(lastStep)) * (PLOT.width - PLOT.left - PLOT.right);

function drawAxes(low, high, valueY) {
  const floor = PLOT.height - PLOT.bottom;
  const rounds = lastStep <= 100 && PLOT.width > 500 ? [2, 5, 20, 50] : [];
  const steps = [0, ...rounds, ...Array.from({ length: 12 }, (_, k) => 10 ** k)].filter((step) => step <= lastStep);
  return [
    ticksWithin(low, high).map((tick) => [
      shape("path", { class: "grid-line", d: `M${PLOT.left} ${valueY(tick)}H${stepX(lastStep)}` }),
      shape("text", { class: "faint", x: PLOT.left - 7, y: valueY(tick) + 4, "text-anchor": "end" }, rounded(tick, 8)),
    ]),
    steps.map((step) => [
      shape("path", { class: "grid-line", d: `M${stepX(step)} ${PLOT.top}V${floor}` }),
      shape("text", { class: "centred faint", x: stepX(step), y: floor + 11 }, step.toLocaleString("en", { notation: "compact" })),
    ]),
    shape("text", { class: "centred faint", x: stepX(Math.sqrt(lastStep + 1) - 1), y: PLOT.height - 8 }, "steps, on a log scale"),
    shape("text", { class: "faint", x: 4, y: 13 }, "solid: bound \u2003 dashed: best energy so far"),
  ].flat(2);
}

function drawLevels(valueY) {
  const lp = valueY(Number(data.best.lp)), map = valueY(Number(data.best.map));
  const level = (name, y, textY) => y >= PLOT.top && y <= PLOT.height - PLOT.bottom && shape("g", {},
    shape("path", { class: "level", d: `M${PLOT.left} ${y}H${stepX(lastStep) + 5}` }),
    shape("text", { class: "label", x: stepX(lastStep) + 8, y: textY + 4 }, name));
  return [level("LP", lp, lp), level("MAP", map, Number.isFinite(lp) ? Math.min(map, lp - 13) : map)];
}

function drawRun(run, k, valueY, chosen) {
  const bounds = boundsOf(run), energies = seriesOf(run, "energy");
  const within = (value) => Math.max(-1e4, Math.min(1e4, valueY(value)));
  const curve = (series, style, joint) => series.length > 0 && shape("path", {
    class: style, stroke: colourOf(k),
    d: series.map(([step, value], n) => (n ? joint : (x, y) => `M${x} ${y}`)(stepX(step), within(value))).join(""),
  });
  // One marker at the end, and one on the way, at another height for each solver.
  const marks = (series) => {
    if (series.length === 0) return [];
    const [from, to] = [series[0][1], series.at(-1)[1]], share = 0.35 + ((0.11 * k) % 0.6);
    const onTheWay = series.find(([, value]) => Math.abs(value - from) > share * Math.abs(to - from));
    return [onTheWay, series.at(-1)].filter(Boolean).map(([step, value]) => marker(k, stepX(step), within(value)));
  };
  return shape("g", { class: classes({ chosen }) },
    shape("title", {}, run.name),
    curve(bounds, "curve", (x, y) => `L${x} ${y}`),
    curve(energies, "curve energy", (x, y) => `H${x}V${y}`),
    marks(bounds), marks(energies));
}

function showPlot(chosen) {
  const [low, high] = valueRange(byId("zoom").checked);
  PLOT.width = widthOf("plot");
  PLOT.left = 14 + 7.5 * greatest(ticksWithin(low, high).map((tick) => rounded(tick, 8).length).concat(3));
  const height = PLOT.height - PLOT.top - PLOT.bottom;
  const valueY = (value) => PLOT.top + ((high - value) / (high - low)) * height;
  const runs = data.runs.map((run, k) => drawRun(run, k, valueY, k === chosen));
  const cursor = byId("cursor") ?? shape("path", { id: "cursor", d: `M0 ${PLOT.top}v${height}` });
  replace("plot", drawing(PLOT.width, PLOT.height, "Bounds and energies by step; the table below has their last values",
    shape("clipPath", { id: "inside" }, shape("rect", { x: 0, y: PLOT.top, width: PLOT.width, height })),
    drawAxes(low, high, valueY),
    drawLevels(valueY),
    cursor,
    shape("g", { "clip-path": "url(#inside)" }, runs.filter((_, k) => k !== chosen), runs[chosen])));
}

const moveCursor = (step) => byId("cursor").setAttribute("transform", `translate(${stepX(step)} 0)`);

function outcomeOf(run) {
  if (run.violations.length > 0) return element("span", { class: "failed" }, "FAILED");
  return run.complete ? run.outcome : `${run.outcome}, inconclusive`;
}

function showRuns(chosen, choose) {
  byId("runs").tBodies[0].replaceChildren(...data.runs.map((run, k) => {
    const radio = element("input", { type: "radio", name: "solver" });
    radio.checked = k === chosen;
    radio.addEventListener("change", () => choose(k));
    const sample = shape("svg", { viewBox: "0 0 28 14", "aria-hidden": true },
      shape("path", { class: "curve", stroke: colourOf(k), d: "M0 7H28" }), marker(k, 14, 7));
    const cells = [element("label", {}, radio, sample, run.name), totalText(run.ending.bound),
      totalText(run.ending.energy), String(run.frames.at(-1).last), outcomeOf(run)];
    const titles = ["", "bound", "energy", "steps", ""];
    return element("tr", {}, cells.map((cell, n) => element("td", { "data-title": titles[n] }, cell)));
  }));
}
