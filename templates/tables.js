// Sorting and filtering for long tables. Every row is there without it.
// A row matches if each term lies within one of its cells.
const matcher = query => {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const text = row => row.words ??= [...row.cells].map(cell => cell.textContent || cell.firstChild?.alt).join("\n").toLowerCase();
  return row => terms.every(term => text(row).includes(term));
};
for (const table of document.querySelectorAll("table.long")) {
  const body = table.tBodies[0], rows = [...body.rows], headings = [...table.tHead.rows[0].cells];
  const filter = Object.assign(document.createElement("input"), {type: "search", placeholder: "Filter", ariaLabel: "Filter"});
  const matches = document.createElement("output");
  filter.oninput = () => {
    const hasTerms = matcher(filter.value);
    rows.forEach(row => row.hidden = !hasTerms(row));
    matches.value = filter.value && `${rows.filter(row => !row.hidden).length} of these ${rows.length} match`;
  };
  if (!table.closest(".explorer")) table.parentNode.before(filter, matches);
  headings.forEach((heading, column) => {
    const button = Object.assign(document.createElement("button"), {textContent: heading.textContent});
    const text = row => row.cells[column].textContent.trim();
    const number = row => Number(text(row).replace("−", "-").replace(/[,%<>]/g, "").replace("undefined", "-1e99"));
    button.onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1, isText = heading.matches(".text");
      headings.forEach(each => each.ariaSort = null);
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((a, b) => sign * (isText ? text(a).localeCompare(text(b), "en", {numeric: true}) : number(a) - number(b)));
      body.append(...rows);
    };
    heading.replaceChildren(button);
  });
}
