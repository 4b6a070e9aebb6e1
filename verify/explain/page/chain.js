// The chain D(φ) ≤ LP ≤ MAP ≤ energy, with its three gaps.

function chainValue(name, value, meaning) {
  return element("li", { class: "value" },
    element("span", {}, name), element("b", {}, totalText(value)), element("small", {}, meaning));
}

// A bound that is claimed can lie above the LP: by a fault, or by a tighter relaxation.
function chainGap(name, size, remedy) {
  const gap = Number(size);
  const relation = Number.isNaN(gap) ? "≤" : gap === 0 ? "=" : gap > 0 ? "<" : ">";
  const open = gap !== 0 && !Number.isNaN(gap);
  return element("li", { class: classes({ gap: true, open }) },
    element("span", {}, name),
    element("div", {}, element("b", {}, relation), open && ` by ${rounded(Math.abs(gap), 4)}`),
    element("small", {}, Number.isNaN(gap) ? "unknown" : gap === 0 ? "none" : gap > 0 && remedy));
}

// A solver's clusters lift its relaxation from the LP towards MAP.
function middleOfChain(account, own) {
  const tiny = (gap) => (Math.abs(gap) <= 1e-8 * Math.abs(own.lp) && Number.isFinite(gap) ? 0 : gap);
  const lift = own ? tiny(own.lp - account.lp) : 0;
  if (!(lift > 0))
    return [chainGap("dual gap", account.dualGap, "a better φ closes it"),
      chainValue("LP", account.lp, "the best any φ gives"),
      chainGap("integrality gap", account.integralityGap, "no φ closes it")];
  return [chainGap("dual gap", tiny(own.lp - account.bound), "a better φ closes it"),
    chainValue("its own LP", own.lp, `${rounded(lift, 4)} above the local LP, by ${counted(own.clusters, "cluster")}`),
    chainGap("integrality gap", tiny(account.map - own.lp), "more clusters close it")];
}

function showChain(account, run) {
  const hasLabeling = Number(account.energy) < Infinity;
  replace("chain-heading", run ? `Where ${run.name} ends` : "The chain of bounds");
  replace("chain",
    run?.claimed
      ? chainValue("bound", account.bound, run.relaxation ? "with its clusters and parts" : "as the solver claims")
      : chainValue("D(φ)", account.bound, "sum of the minima"),
    middleOfChain(account, run?.relaxation),
    chainValue("MAP", account.map, "the least energy"),
    hasLabeling && chainGap("rounding gap", account.roundingGap, "a better x closes it"),
    hasLabeling && chainValue("energy", account.energy, run ? "of its best labeling x" : "of the best known labeling x"));
  // Why a model is infeasible is said once, at the top.
  const isSaid = Number(account.map) === Infinity;
  replace("chain-conclusion", !isSaid && run && about(`The best labeling of ${run.name}`, account.conclusion));
}
