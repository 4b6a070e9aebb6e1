// Puts the page together, and follows the reader's choice of solver and step.

const slider = byId("slider");
let chosen = Math.max(0, data.runs.findIndex((run) => run.violations.length > 0));

function showHeader() {
  const labels = data.fewestLabels < data.mostLabels
    ? `${data.fewestLabels} to ${data.mostLabels} labels`
    : counted(data.mostLabels, "label");
  document.title = `${data.title} · lpmap explain`;
  replace("title", data.title);
  replace("size", `${counted(data.variables - data.added, "variable")}${data.added ? ` (and ${data.added} added for constraints)` : ""} with ${labels}, `,
    counted(data.factors, data.arity > 2 ? "factor" : "edge"));
  replace("reading", data.reading && `Read as ${data.reading}.`);
  const failures = data.runs.filter((run) => run.violations.length > 0).map(({ name, violations: [first] }) =>
    element("span", { class: "failed" }, `${name} FAILED ${first.check} at step ${first.step}. `));
  // Beside a failure, praise of the best known labeling would read as praise of that solver.
  replace("conclusion", failures.length > 0 ? failures : about("The best known labeling", data.best.conclusion));
  replace("solution", inGreek(data.solution));
}

function goToFrame(index) {
  slider.value = index;
  showFrame(data.runs[chosen], slider.valueAsNumber, (step) => {
    goToStep(step);
    slider.focus();
  });
}

function goToStep(step) {
  const { frames } = data.runs[chosen];
  const index = frames.findIndex((frame) => frame.last >= step);
  goToFrame(index < 0 ? frames.length - 1 : index);
}

// The step that was asked for, or else the first failure, or else the first step that moves a cost.
function openingStep(run) {
  return data.step || (run.violations[0]?.step ?? run.frames.find((frame) => frame.changed > 0)?.last ?? 0);
}

function choose(k, step) {
  const run = data.runs[k];
  chosen = k;
  slider.max = run.frames.length - 1;
  replace("steps-heading", `${run.name}, step by step`);
  showPicture(run);
  showPlot(k);
  showChain(run.ending, run);
  goToStep(step);
}

function redraw() {
  showPicture(data.runs[chosen]);
  if (data.runs.length > 0) showPlot(chosen);
  if (isTriangle) showPolytope();
}

function startRuns() {
  // The place is the reader's last choice, which a shorter run does not overwrite.
  let place = openingStep(data.runs[chosen]);
  const move = (index) => {
    goToFrame(index);
    place = data.runs[chosen].frames[slider.valueAsNumber].last;
  };
  byId("zoom").checked = data.runs.some((run) => run.outcome === "stalled");
  showRuns(chosen, (k) => choose(k, place));
  showBoardLegend();
  choose(chosen, place);
  slider.addEventListener("input", () => move(slider.valueAsNumber));
  byId("back").addEventListener("click", () => move(slider.valueAsNumber - 1));
  byId("forward").addEventListener("click", () => move(slider.valueAsNumber + 1));
  byId("zoom").addEventListener("change", () => showPlot(chosen));
  if (data.step > 0 || data.runs[chosen].violations.length > 0) {
    document.querySelector("main").prepend(byId("steps-section"));
    slider.focus();
  }
}

function start() {
  byId("runs-section").hidden = byId("steps-section").hidden = data.runs.length === 0;
  showHeader();
  showSolution();
  startByHand();
  startPolytope();
  if (data.runs.length > 0) startRuns();
  else showChain(data.best);
  redraw();
  window.addEventListener("resize", redraw);
}

start();
