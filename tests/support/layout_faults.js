// What is wrong with the page as it is laid out now, as one line; empty if nothing is.
(() => {
  const faults = [], width = document.documentElement.clientWidth;
  const complain = (what, node) => faults.push(`${what}: ${node.textContent.slice(0, 40)}`);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), boxes = [];
  while (walker.nextNode()) {
    const text = walker.currentNode, parent = text.parentElement, span = document.createRange();
    if (parent.closest("script, title, option, noscript")) continue;
    const scale = parent.getScreenCTM?.()?.a ?? 1, holder = parent.closest("svg, .card, section, header");
    for (const { 0: word, index } of text.data.matchAll(/[^\s-]+/g)) {
      span.setStart(text, index);
      span.setEnd(text, index + word.length);
      const lines = [...span.getClientRects()].filter((line) => line.width > 0), [box] = lines;
      if (!box) continue;
      const frame = holder.getBoundingClientRect();
      if (lines.some((line) => line.top > box.bottom - 2)) complain("wraps inside a word", text);
      if (box.left < frame.left - 1 || box.right > Math.min(width, frame.right) + 1) complain("is cut", text);
      if (parseFloat(getComputedStyle(parent).fontSize) * scale < 9) complain("is too small", text);
      boxes.push({ box, text });
    }
  }
  const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
  boxes.sort((a, b) => a.box.top - b.box.top).forEach((a, k) => {
    for (let next = k + 1; boxes[next]?.box.top < a.box.bottom - 5; next++)
      if (boxes[next].text !== a.text && shared(a.box, boxes[next].box, "left", "right") > 2)
        complain(`overlaps ${boxes[next].text.data}`, a.text);
  });
  if (document.documentElement.scrollWidth > width) faults.push("the page is wider than the window");
  return [...new Set(faults)].slice(0, 6).join("; ");
})()
