// Where a graph's nodes go. Every layout gives points in the unit square, and is the same each time.

const between = (index, count) => (count > 1 ? index / (count - 1) : 0.5);

// A long chain winds from row to row.
function chainLayout(count) {
  const across = count <= 8 ? count : Math.ceil(Math.sqrt(1.3 * count));
  return Array.from({ length: count }, (_, i) => {
    const row = Math.floor(i / across);
    const column = row % 2 ? across - 1 - (i % across) : i % across;
    return { x: between(column, across), y: between(row, Math.ceil(count / across)) };
  });
}

function gridLayout(count, columns) {
  return Array.from({ length: count }, (_, i) => ({
    x: between(i % columns, columns),
    y: between(Math.floor(i / columns), count / columns),
  }));
}

function circleLayout(count) {
  return Array.from({ length: count }, (_, i) => ({
    x: Math.sin((2 * Math.PI * i) / count),
    y: -Math.cos((2 * Math.PI * i) / count),
  }));
}

// The number of factors on a shortest path. Separate parts count as a little further than the rest.
function hopCounts(count, factors) {
  const scopes = Array.from({ length: count }, () => []);
  for (const { scope } of factors) for (const i of scope) scopes[i].push(scope);
  const hops = scopes.map((_, source) => {
    const row = new Array(count).fill(-1);
    const queue = [source];
    row[source] = 0;
    for (const i of queue)
      for (const scope of scopes[i])
        for (const j of scope)
          if (row[j] < 0) {
            row[j] = row[i] + 1;
            queue.push(j);
          }
    return row;
  });
  const apart = Math.max(2, 0.7 * greatest(hops.map(greatest)));
  return hops.map((row) => row.map((hop) => (hop < 0 ? apart : hop)));
}

// Moves two points, by a share of what it takes to put them at a distance.
function nudge(a, b, distance, share) {
  const dx = a.x - b.x || 1e-6, dy = a.y - b.y;
  const pull = (share / 2) * (1 - distance / Math.sqrt(dx * dx + dy * dy));
  a.x -= pull * dx;
  a.y -= pull * dy;
  b.x += pull * dx;
  b.y += pull * dy;
}

// Distances on the page come to follow distances in the graph, near ones most closely.
function stressLayout(count, factors) {
  const hops = hopCounts(count, factors);
  const points = circleLayout(count);
  const rounds = 30, first = greatest(hops.map(greatest)) ** 2, last = 0.02;
  for (let round = 0; round < rounds; round++) {
    const rate = first * (last / first) ** (round / (rounds - 1));
    for (let k = 0; k < count; k++) {
      const i = (k * 7919 + round * 31) % count;
      for (let j = 0; j < i; j++)
        nudge(points[i], points[j], hops[i][j], Math.min(1, rate / hops[i][j] ** 2));
    }
  }
  return points;
}

function stretched(points) {
  const along = (axis) => {
    const values = points.map((point) => point[axis]);
    const low = least(values), span = greatest(values) - low;
    return values.map((value) => (span > 1e-9 ? (value - low) / span : 0.5));
  };
  const ys = along("y");
  return along("x").map((x, i) => ({ x, y: ys[i] }));
}

function withoutOverlap(points) {
  const room = 0.82 / Math.sqrt(points.length);
  for (let round = 0; round < 20; round++)
    points.forEach((a, i) => {
      for (let j = 0; j < i; j++)
        if ((a.x - points[j].x) ** 2 + (a.y - points[j].y) ** 2 < room * room)
          nudge(a, points[j], room, 1);
    });
  return stretched(points);
}

function layOut({ nodes, factors, columns }) {
  const count = nodes.length;
  const isPairwise = factors.every(({ scope }) => scope.length === 2);
  if (isPairwise && columns === count) return chainLayout(count);
  if (columns > 0 && columns < count) return gridLayout(count, columns);
  if (count <= 8 || factors.length > 0.4 * count * count) return stretched(circleLayout(count));
  return withoutOverlap(stretched(stressLayout(count, factors)));
}
