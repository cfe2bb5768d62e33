// Run in the page: lists targets under 44 px, and text that is cut off, covered or out of reach.
() => {
  const faults = [];
  const report = (fault, node) => faults.push(`${fault}: ${node.textContent.slice(0, 40)}`);
  const inUse = (element) =>
    element.checkVisibility() && !element.closest("[inert], .unseen, option");
  const outside = (box, frame, scrolls) =>
    box.left < frame.left - 1 ||
    box.right > frame.right + 1 ||
    (!scrolls && (box.top < frame.top - 3 || box.bottom > frame.bottom + 3));

  for (const target of document.querySelectorAll("button, input, select, [role=slider]")) {
    const { width, height } = target.getBoundingClientRect();
    if (inUse(target) && Math.min(width, height) < 43.9) report("Small target", target);
  }

  // Text must lie within the nearest box that is drawn around it or clips it, and on the screen.
  const screen = {
    left: 0,
    top: 0,
    right: document.documentElement.clientWidth,
    bottom: innerHeight,
  };
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.data.trim() || !inUse(text.parentElement)) continue;
    const range = new Range();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    const frame = text.parentElement.closest(
      "button, .picture, .scroller, .layer, .dialog, section",
    );
    const inList = Boolean(text.parentElement.closest(".scroller"));
    const onRemote = !document.querySelector(".screen[data-screen]");
    if (frame && outside(box, frame.getBoundingClientRect(), frame.matches(".scroller")))
      report("Cut off", text);
    if (outside(box, screen, inList || onRemote)) report("Off the screen", text);
    const lines = range.getClientRects().length;
    if (lines > text.data.trim().split(/[\s-]+/).length) report("Broken word", text);
  }

  // Nobody can scroll these on a mirror with no touch.
  for (const box of document.querySelectorAll(".layer, .dialog")) {
    if (box.scrollHeight > box.clientHeight + 1) report("Needs scrolling", box);
  }
  const bar = document.querySelector(".bar")?.getBoundingClientRect();
  for (const below of document.querySelectorAll(".panel, .notice, .gallery")) {
    if (below.getBoundingClientRect().top < bar.bottom) report("Under the bar", below);
  }
  return faults;
};
