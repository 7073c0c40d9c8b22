// What a reader would stumble over, on a page whose every table has been opened.
async (view = window) => {
  const page = view.document, faults = [], all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(each => each.open = true);
  await page.fonts.ready;
  if (page.documentElement.scrollWidth > view.innerWidth) faults.push("wider than the screen");

  // These hold the verdicts and the way around, so they must be whole without scrolling sideways.
  for (const each of all(".wide:has(.changes, .terse), .board .wide, nav, .panels"))
    if (each.scrollWidth > each.clientWidth + 1) faults.push("clipped: " + each.textContent.trim().slice(0, 60));

  for (const label of all(".chart text")) {
    const {a, b} = label.getScreenCTM(), size = parseFloat(view.getComputedStyle(label).fontSize) * Math.hypot(a, b);
    const isCount = label.closest(".wide") && /^[\d.,<]+[kM]?$/.test(label.textContent);
    if (size < (isCount ? 7 : 9.5)) faults.push(`${size.toFixed(1)} px: ${label.textContent}`);
  }

  for (const name of all("th bdi"))
    for (const text of [...name.childNodes].filter(node => node.nodeType === Node.TEXT_NODE))
      for (const word of text.data.matchAll(/\b[a-z]{2,16}\b/gi)) {
        const range = page.createRange();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        if (new Set([...range.getClientRects()].filter(box => box.width).map(box => box.top)).size > 1)
          faults.push("broken: " + word[0]);
      }

  if (view.matchMedia("(prefers-color-scheme: dark)").matches)
    for (const each of all(".chart text, .chart path:not(defs *)")) {
      const style = view.getComputedStyle(each), isText = each.matches("text");
      const [red, green, blue] = style.fill.match(/\d+/g) ?? [];
      if (isText ? red * .3 + green * .6 + blue * .1 < 110 : style.fill === "rgb(255, 255, 255)")
        faults.push("made for a white page: " + each.outerHTML.slice(0, 90));
    }
  return [...new Set(faults)].slice(0, 8);
}
