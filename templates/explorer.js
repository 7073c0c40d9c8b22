// Choosing among the listed rows. Every row is there without it.
for (const section of document.querySelectorAll(".explorer")) {
  const PAGE = 25, GROUPS = {spot: "Weak spots", broken: "Changes", fixed: "Changes", suspect: "Likely label errors", slice: "Slices"};
  const facts = JSON.parse(section.dataset.facts), table = section.querySelector("table"), details = section.querySelector("details");
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const about = new Map([...table.tBodies[0].rows].map(row => {
    const [actual, predicted, ...sets] = row.dataset.r.split(" ");
    return [row, {actual, predicted, sets, isFixed: sets.some(set => facts.sets[set][0] === "fixed")}];
  }));
  const mistakes = [...about.values()].filter(each => !each.isFixed);
  const number = value => value.toLocaleString("en"), rows = value => `${number(value)} row${value === 1 ? "" : "s"}`;
  const sizeOfCell = (actual, predicted) => {
    const answers = facts.cells[actual] ?? [];
    return answers[answers.findIndex((each, at) => at % 2 === 0 && each == predicted) + 1];
  };
  const [among, actual, predicted] = ["among", "actual", "predicted"].map(name => make("select", {name}));
  const search = make("input", {type: "search"}), status = make("output");
  const more = make("button", {className: "more", type: "button"});
  let most = PAGE;

  const offer = (select, values, size) => {
    const chosen = select.value, distinct = [...new Set(values)].sort((one, other) => one - other);
    const text = value => facts.labels[value] + (size(value) && !among.value ? ` (${number(size(value))})` : "");
    select.replaceChildren(new Option("Any", ""), ...distinct.map(value => new Option(text(value), value)));
    select.value = distinct.includes(chosen) ? chosen : "";
  };
  const update = () => {
    const inSet = among.value ? [...about.values()].filter(each => each.sets.includes(among.value)) : mistakes;
    offer(actual, inSet.map(each => each.actual), value => facts.actual[value]);
    const inClass = inSet.filter(each => !actual.value || each.actual === actual.value);
    offer(predicted, inClass.map(each => each.predicted), value => actual.value ? sizeOfCell(actual.value, value) : facts.predicted[value]);
    const inCell = new Set(inClass.filter(each => !predicted.value || each.predicted === predicted.value)), hasTerms = matcher(search.value);
    const found = [...table.tBodies[0].rows].filter(row => inCell.has(about.get(row)) && hasTerms(row)), shown = new Set(found.slice(0, most));
    for (const row of about.keys()) row.hidden = !shown.has(row);
    // The whole is known for a set, a class or a cell. Whatever narrows that further counts among the listed rows.
    const listed = among.value ? inSet.length : inCell.size;
    const whole = among.value ? facts.sets[among.value][2] : actual.value && predicted.value ? sizeOfCell(actual.value, predicted.value)
      : actual.value ? facts.actual[actual.value] : predicted.value ? facts.predicted[predicted.value] : facts.total;
    const share = `${whole == null ? rows(listed) : `${number(listed)} of ${rows(whole)}`} listed`;
    const isNarrowed = search.value.trim() || (among.value && (actual.value || predicted.value));
    status.value = isNarrowed ? `${number(found.length)} found among the ${share}` : share;
    more.hidden = found.length <= most;
    more.textContent = `Showing ${number(most)}; show more`;
  };
  const choose = (set, row, column) => {
    [among.value, search.value, most] = [set, "", PAGE];
    for (const [select, value] of [[actual, row], [predicted, column]]) select.replaceChildren(new Option("", value));
    update();
    section.scrollIntoView();
    form.elements[0].focus({preventScroll: true});
  };
  const link = (cell, ...choice) => cell.append(make("button", {className: "to-rows", title: "Show these rows", onclick: () => choose(...choice)}, ...cell.childNodes));

  among.append(new Option("All mistakes", ""));
  for (const label of new Set(Object.values(GROUPS))) {
    const options = facts.sets.flatMap(([kind, name, size], at) => GROUPS[kind] === label ? [new Option(`${name} (${number(size)})`, at)] : []);
    if (options.length) among.append(make("optgroup", {label}, ...options));
  }
  const fields = Object.entries({Among: among, Actual: actual, Predicted: predicted, Containing: search}).slice(facts.sets.length ? 0 : 1);
  const form = make("form", {onsubmit: () => false}, ...fields.map(([name, field]) => make("label", {}, name, Object.assign(field, {ariaLabel: name}))));
  form.oninput = () => { most = PAGE; update(); };
  more.onclick = () => { most *= 4; update(); };
  table.tHead.addEventListener("click", update);  // after a sort
  // With a script only a few rows show at a time, so they need not be folded away.
  details.querySelectorAll("summary span").forEach(count => count.remove());
  details.replaceWith(form, status, table.parentNode, more, make("p", {className: "caption"}, ...details.firstElementChild.childNodes, "."));
  update();

  const anchor = section.id.replace(/-rows$/, ""), listedCells = new Set(mistakes.map(each => `${each.actual} ${each.predicted}`));
  document.querySelectorAll(`#${anchor}-matrix table.matrix`)[0]?.querySelectorAll("tbody tr:not(.sums)").forEach((line, row) => {
    line.querySelectorAll("td:not(.total)").forEach((cell, column) => {
      const labels = [facts.classes[row], facts.classes[column]];
      if (listedCells.has(labels.join(" "))) link(cell, "", ...labels);
    });
  });
  document.querySelectorAll(`#${anchor}-spots tbody th`).forEach((cell, at) => link(cell, at, "", ""));
}
