// Puts the page together, and follows the reader's choice of solver and step.

const slider = byId("slider");
let chosen = Math.max(0, data.runs.findIndex((run) => run.violations.length > 0));

function showHeader() {
  const labels = data.fewestLabels < data.mostLabels
    ? `${data.fewestLabels} to ${data.mostLabels} labels`
    : counted(data.mostLabels, "label");
  document.title = `${data.title} · lpmap explain`;
  replace("title", data.title);
  replace("size", `${counted(data.variables, "variable")} with ${labels}, `,
    counted(data.factors, data.arity > 2 ? "factor" : "edge"));
  const failures = data.runs.filter((run) => run.violations.length > 0).map(({ name, violations: [first] }) =>
    element("span", { class: "failed" }, `${name} FAILED ${first.check} at step ${first.step}. `));
  // Beside a failure, praise of the best known labeling would read as praise of that solver.
  replace("conclusion", failures);
  byId(failures.length > 0 ? "picture-note" : "conclusion").prepend(inGreek(data.best.conclusion), " ");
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

function choose(k) {
  const run = data.runs[k];
  chosen = k;
  slider.max = run.frames.length - 1;
  replace("steps-heading", `${run.name}, step by step`);
  showPlot(k);
  showChain(run.ending, run);
  goToStep(openingStep(run));
}

function start() {
  showPicture();
  showHeader();
  showSolution();
  if (data.runs.length === 0) {
    byId("runs-section").hidden = byId("steps-section").hidden = true;
    showChain(data.best);
    return;
  }
  showRuns(chosen, choose);
  showBoardLegend();
  choose(chosen);
  slider.addEventListener("input", () => goToFrame(slider.valueAsNumber));
  byId("back").addEventListener("click", () => goToFrame(slider.valueAsNumber - 1));
  byId("forward").addEventListener("click", () => goToFrame(slider.valueAsNumber + 1));
  byId("zoom").addEventListener("change", () => showPlot(chosen));
  if (data.step > 0 || data.runs[chosen].violations.length > 0) {
    document.querySelector("main").prepend(byId("steps-section"));
    slider.focus();
  }
}

start();
