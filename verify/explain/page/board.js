// The arithmetic of the by-hand mode. A board has terms, and links on which φ is added to a part
// and taken from a term that holds it. It is never changed: each move makes a new one.

const entryLabels = (term, entry) =>
  term.shape.map((count, k) => Math.floor(entry / term.shape.slice(k + 1).reduce((a, b) => a * b, 1)) % count);

function newLink(terms, part, holder) {
  const [small, large] = [terms[part], terms[holder]];
  const placeOf = (entry) => {
    const labels = entryLabels(large, entry);
    return small.scope.reduce((place, i, k) => place * small.shape[k] + labels[large.scope.indexOf(i)], 0);
  };
  return { part, holder, places: range(large.costs.length).map(placeOf), phi: small.costs.map(() => 0) };
}

function firstBoard() {
  const terms = data.tables.terms.map(({ name, scope, shape, exact }) => ({ name, scope, shape, costs: exact.map(Number) }));
  return { terms, links: data.tables.links.map(({ node, factor }) => newLink(terms, node, factor)) };
}

// θ^φ of every term.
function tablesOf({ terms, links }) {
  const tables = terms.map(({ costs }) => [...costs]);
  for (const { part, holder, places, phi } of links) {
    phi.forEach((amount, entry) => { tables[part][entry] += amount; });
    places.forEach((place, entry) => { tables[holder][entry] -= phi[place]; });
  }
  return tables;
}

const boundOf = (board) => Number(data.constant) + sum(tablesOf(board).map(least));

function energyOn(board, labeling) {
  return Number(data.constant) + sum(tablesOf(board).map((table, k) => table[selectedEntry(board.terms[k], labeling)]));
}

function withPhi(board, link, entry, value) {
  const change = (own) => ({ ...own, phi: own.phi.map((old, k) => (k === entry ? value : old)) });
  return { ...board, links: board.links.map((own, k) => (k === link ? change(own) : own)) };
}

// The holder and its parts are summed, and each part gets an equal share of the min-marginal. Where
// that is ∞, the greatest finite share does as well.
function afterMplpStep(board, holder) {
  const tables = tablesOf(board), own = board.links.filter((link) => link.holder === holder);
  const joint = tables[holder].map((cost, entry) => cost + sum(own.map(({ part, places }) => tables[part][places[entry]])));
  const highest = greatest(joint.filter(Number.isFinite));
  const shared = (link) => link.phi.map((old, place) => {
    const marginal = Math.min(highest, least(joint.filter((_, entry) => link.places[entry] === place)));
    const change = marginal / own.length - tables[link.part][place];
    return Number.isFinite(change) ? old + change : old;
  });
  return { ...board, links: board.links.map((link) => (link.holder === holder ? { ...link, phi: shared(link) } : link)) };
}

const termOver = (board, scope) => board.terms.findIndex((term) => String(term.scope) === String(scope));
const sidesOf = ([i, j, k]) => [[i, j], [i, k], [j, k]];

// The triangles of edges that have no term of their own yet.
function openTriplets(board) {
  const edges = board.terms.filter(({ scope }) => scope.length === 2).map(({ scope }) => scope);
  return edges.flatMap(([i, j]) => edges.filter(([first]) => first === j).map(([, k]) => [i, j, k]))
    .filter((scope) => termOver(board, scope) < 0 && sidesOf(scope).every((side) => termOver(board, side) >= 0));
}

const tripletName = (scope) => `triplet ${scope.map((i) => data.picture.nodes[i].name).join("-")}`;

// An entry that one of its edges forbids is forbidden in the triplet too.
function withTriplet(board, scope) {
  const shape = scope.map((i) => board.terms[i].shape[0]);
  const triplet = { name: tripletName(scope), scope, shape, costs: range(shape[0] * shape[1] * shape[2]).map(() => 0) };
  const terms = [...board.terms, triplet];
  const links = sidesOf(scope).map((side) => newLink(terms, termOver(board, side), terms.length - 1));
  triplet.costs = triplet.costs.map((_, entry) =>
    (links.every(({ part, places }) => Number.isFinite(terms[part].costs[places[entry]])) ? 0 : Infinity));
  return { terms, links: [...board.links, ...links] };
}

// Differences under this are taken for rounding.
function noiseOf(board) {
  const spread = ({ costs }) => Math.max(0, greatest(costs.filter(Number.isFinite)) - least(costs));
  const spreads = board.terms.map(spread).filter((size) => size > 0);
  return 1e-9 * (spreads.length > 0 ? least(spreads) : 1);
}

// Whether the entries of zero slack hold an arc-consistent set, so that no step raises the bound.
function isFixedPoint(board) {
  const noise = noiseOf(board);
  const active = tablesOf(board).map((table) => table.map((cost) => cost <= least(table) + noise));
  const countActive = () => active.flat().filter(Boolean).length;
  for (let before = Infinity; countActive() < before;) {
    before = countActive();
    for (const { part, holder, places } of board.links) {
      active[holder] = active[holder].map((is, entry) => is && active[part][places[entry]]);
      active[part] = active[part].map((is, place) => is && places.some((other, entry) => other === place && active[holder][entry]));
    }
  }
  return active.every((table) => table.includes(true));
}

// One step for each board, with the bound that it claims.
function traceOf(boards, labeling) {
  const lines = ["lpmap-trace 2", "monotone no", "name by-hand"];
  boards.slice(1).forEach((board, k) => {
    board.links.forEach(({ part, holder, phi }, n) => {
      if (String(phi) !== String(boards[k].links[n]?.phi))
        lines.push(`phi ${board.terms[part].scope.join(" ")} in ${board.terms[holder].scope.join(" ")} : ${phi.join(" ")}`);
    });
    lines.push(`bound ${boundOf(board)}`, "step");
  });
  return [...lines, `labeling ${labeling.join(" ")}`, "end", ""].join("\n");
}
