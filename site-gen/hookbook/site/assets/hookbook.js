// Filtering and sorting for the generated tables, which are ordinary tables without it, and two repairs of links.
(() => {
  const create = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const valueOf = (mark) => mark.dataset.value ?? mark.textContent;
  const valuesIn = (within, facet) => [...within.querySelectorAll(`[data-facet="${facet}"]`)].map(valueOf);

  // On a phone each row is a card, and each cell shows its column's name.
  function labelCells(table) {
    const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const row of table.tBodies[0].rows) {
      [...row.cells].forEach((cell, index) => (cell.dataset.label = names[index]));
    }
  }

  // A browser would break `--help` after its hyphens. Done here, thousands of options cost the build nothing.
  function keepWordsWhole(list) {
    const words = list.textContent.split(" ").map((word) => create("span", { className: "hb-pair", textContent: word }));
    list.replaceChildren(...words.flatMap((word) => [word, " "]));
  }

  // Statuses are sorted by their place in `ranking`, and all else by its text.
  function makeSortable(table, ranking, afterSorting) {
    const headings = [...table.tHead.rows[0].cells];
    headings.forEach((heading, column) => {
      const button = create("button", { type: "button", textContent: heading.textContent });
      heading.replaceChildren(button);
      button.addEventListener("click", () => {
        const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const key = ({ cells }) => `${ranking.indexOf(valuesIn(cells[column], "Status")[0]) + 1} ${cells[column].textContent}`;
        table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => sign * collator.compare(key(a), key(b))));
        afterSorting();
      });
    });
  }

  // A filter has an `element`, a `value` for the address, and a test of which rows it `keeps`.
  function menuFilter(table, facet, chosen) {
    const values = [...new Set(valuesIn(table, facet))].sort(collator.compare);
    const menu = create("select", { ariaLabel: facet });
    menu.append(new Option(`${facet}: any`, ""), ...values.map((value) => new Option(value, value, false, value === chosen)));
    return { element: menu, value: () => menu.value, keeps: (row) => !menu.value || valuesIn(row, facet).includes(menu.value) };
  }

  // The matrix's statuses. Any number can be chosen, and one box stands for all that are not verified.
  function statusFilter(box, chosen) {
    const group = create("fieldset", { className: "hb-statuses", ariaLabel: "Status" });
    const all = valuesIn(box, "Status");
    const addBox = (name, number) => {
      const checkbox = create("input", { type: "checkbox", value: name });
      const label = create("label", { className: `hb-chip hb-${name.replaceAll(" ", "-")}` });
      label.append(checkbox, ` ${name} `, create("b", { textContent: number }));
      group.append(label);
      return checkbox;
    };
    const isOpen = (status) => !box.dataset.verified.split(",").includes(status);
    const named = chosen.replaceAll("-", " ").split(",");
    const notVerified = addBox("not verified", all.filter(isOpen).length);
    // A shared address may name a status that no row has any more. It then shows no rows, and not all of them.
    const statuses = new Set([...box.dataset.statuses.split(","), ...named.filter((name) => name && name !== notVerified.value)]);
    const boxes = [notVerified, ...[...statuses].map((status) => addBox(status, all.filter((each) => each === status).length))];
    for (const each of boxes) each.checked = named.includes(each.value);
    const checked = () => boxes.filter((each) => each.checked).map((each) => each.value);
    const isChosen = (status) => checked().includes(status) || (notVerified.checked && isOpen(status));
    return {
      element: group,
      value: () => checked().join(",").replaceAll(" ", "-"),
      keeps: (row) => !checked().length || valuesIn(row, "Status").some(isChosen),
    };
  }

  function facetFilters(box, table, address) {
    const facets = new Set([...table.querySelectorAll("[data-facet]")].map((mark) => mark.dataset.facet));
    const hasBoxes = (facet) => facet === "Status" && "statuses" in box.dataset;
    return [...facets].sort((a, b) => hasBoxes(a) - hasBoxes(b)).map((facet) => {
      const name = facet.toLowerCase();
      const chosen = address.searchParams.get(name) ?? "";
      return { name, ...(hasBoxes(facet) ? statusFilter(box, chosen) : menuFilter(table, facet, chosen)) };
    });
  }

  // The rows in view, as `hookbook trace --format csv` prints them. The mark in front tells Excel that it is UTF-8.
  function downloadButton(table) {
    const button = create("button", { type: "button", textContent: "Download CSV" });
    button.addEventListener("click", () => {
      const ids = [...table.querySelectorAll("tbody tr:not([hidden]) td:first-child > strong")].map((id) => id.textContent);
      const { heading, records } = window.hookbookMatrix;
      const file = new Blob(["\ufeff", heading, ...ids.map((id) => records[id])], { type: "text/csv" });
      create("a", { href: URL.createObjectURL(file), download: "matrix.csv" }).click();
    });
    return button;
  }

  // A pasted refusal names one rule; any other text is words that a row must all hold.
  function textTest(typed) {
    const rule = typed.match(/\[([\w.-]+\/[\w.-]+)\]/);
    if (rule) return (row) => [...row.querySelectorAll("a")].some((link) => link.textContent === rule[1]);
    const words = typed.toLowerCase().split(/\s+/);
    return (row) => words.every((word) => row.textContent.toLowerCase().includes(word));
  }

  // The entries that a whole command falls under: of `kubectl get pods`, that of `kubectl get`.
  function entriesFor(typed, rows) {
    const words = typed.split(/\s+/);
    const [program = "", ...operands] = words.slice(words.findIndex((word) => !word.includes("=")));
    const depthOf = (row) => {
      const [names, ...commands] = (row.querySelector("[data-words]")?.dataset.words ?? "").split(" ").map((word) => word.split(","));
      let next = 0;
      const follows = (spellings) => (next = operands.findIndex((word, index) => index >= next && spellings.includes(word)) + 1);
      return program && [program, program.split("/").at(-1)].some((name) => names.includes(name)) && commands.every(follows) ? 1 + commands.length : 0;
    };
    const depths = rows.map(depthOf);
    const deepest = Math.max(1, ...depths);
    return rows.filter((row, index) => depths[index] === deepest);
  }

  // Returns a function that shows the given rows, or the first of them and a button for the rest.
  function makeFoldable(box, table) {
    const showAll = create("button", { type: "button", className: "hb-show-all" });
    let limit = Number(box.dataset.limit ?? Infinity);
    let wanted = [];
    function show(rows) {
      wanted = rows;
      // A row that failed, or that the address names, is never folded away.
      const named = document.getElementById(location.hash.slice(1));
      const shown = new Set(rows.filter((row, index) => index < limit || row.querySelector(".hb-failed") || row.contains(named)));
      for (const row of table.tBodies[0].rows) row.hidden = !shown.has(row);
      showAll.textContent = `Show all ${rows.length}`;
      showAll.hidden = shown.size === rows.length;
    }
    showAll.addEventListener("click", () => {
      limit = Infinity;
      show(wanted);
    });
    box.append(showAll);
    show([...table.tBodies[0].rows]);
    return show;
  }

  function makeFilterable(box, table, show) {
    // The address holds the filters, so that a view can be shared and survives Back.
    const address = new URL(location.href);
    const label = `Filter ${box.dataset.filter}`;
    const input = create("input", { type: "search", placeholder: label, ariaLabel: label, value: address.searchParams.get("filter") ?? "" });
    const filters = [{ name: "filter", element: input, value: () => input.value, keeps: () => true }, ...facetFilters(box, table, address)];
    const tally = create("output");
    const tryIt = create("a", { textContent: "Try this command" });

    function apply() {
      const rows = [...table.tBodies[0].rows];
      const typed = input.value.trim();
      const entries = entriesFor(typed, rows);
      // `git push` is a command, so rows that only mention both words would stand in the way of its entry.
      const isCommand = entries.some((row) => row.querySelector("[data-words]").dataset.words.includes(" "));
      const found = new Set([...entries, ...(isCommand ? [] : rows.filter(textTest(typed)))]);
      const matching = [...found].filter((row) => filters.every((filter) => filter.keeps(row)));
      show(matching);
      tally.value = `${matching.length} of ${rows.length}`;
      tryIt.hidden = !(box.dataset.try && typed);
      if (!tryIt.hidden) tryIt.href = openable(`${box.dataset.try}#${new URLSearchParams({ command: typed })}`);
    }

    const controls = create("div", { className: "hb-controls" });
    controls.append(...filters.map((filter) => filter.element), tally, tryIt);
    if (box.dataset.statuses) controls.append(downloadButton(table));
    controls.addEventListener("input", () => {
      for (const { name, value } of filters) {
        if (value()) address.searchParams.set(name, value());
        else address.searchParams.delete(name);
      }
      history.replaceState(history.state, "", address);
      apply();
    });
    box.prepend(controls);
    makeSortable(table, box.dataset.statuses?.split(",") ?? [], apply);
    apply();
    // Whoever follows a link to a filtered view has come for the rows.
    if (!location.hash && filters.some(({ value }) => value())) controls.scrollIntoView();
  }

  // A server answers the address of a folder with its index.html. A disk would list the folder.
  function openable(address) {
    const url = new URL(address, location.href);
    if (url.protocol === "file:" && url.pathname.endsWith("/")) url.pathname += "index.html";
    return url.href;
  }

  function mendLinksForDisk() {
    for (const link of document.querySelectorAll("a[href]:not([href^='#'])")) {
      const address = link.getAttribute("href");
      if (openable(address) !== new URL(address, location.href).href) link.setAttribute("href", openable(address));
    }
  }

  // After `#`, what was typed on the home page is not sent to the server.
  function keepInBrowser(event) {
    event.preventDefault();
    location.assign(openable(`${event.target.action}#${new URLSearchParams(new FormData(event.target))}`));
  }

  function start() {
    document.querySelector(".hb-ask-first")?.addEventListener("submit", keepInBrowser);
    for (const box of document.querySelectorAll(".hb-table:not([data-ready])")) {
      const table = box.querySelector("table");
      box.dataset.ready = "";
      labelCells(table);
      table.querySelectorAll(".hb-options").forEach(keepWordsWhole);
      const show = makeFoldable(box, table);
      if (box.dataset.filter) makeFilterable(box, table, show);
    }
  }

  if (location.protocol === "file:") {
    mendLinksForDisk();
    new MutationObserver(mendLinksForDisk).observe(document.body, { childList: true, subtree: true }); // as by a search
  }

  // Material announces each page, which its instant navigation loads without an event.
  if (window.document$) window.document$.subscribe(start);
  else addEventListener("DOMContentLoaded", start);
})();
