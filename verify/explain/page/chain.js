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

function showChain(account, run) {
  replace("chain-heading", run ? `Where ${run.name} ends` : "The chain of bounds");
  replace("chain",
    run?.claimed
      ? chainValue("bound", account.bound, "as the solver claims")
      : chainValue("D(φ)", account.bound, "sum of the minima"),
    chainGap("dual gap", account.dualGap, "a better φ closes it"),
    chainValue("LP", account.lp, "the best any φ gives"),
    chainGap("integrality gap", account.integralityGap, "no φ closes it"),
    chainValue("MAP", account.map, "the least energy"),
    chainGap("rounding gap", account.roundingGap, "a better x closes it"),
    chainValue("energy", account.energy, "of its labeling x"));
  replace("chain-conclusion", inGreek(account.conclusion));
}
