// Filtering and sorting for the generated tables. Without this script they are ordinary tables.
(() => {
  const create = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const valueOf = (mark) => mark.dataset.value ?? mark.textContent;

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

  function makeSortable(table, afterSorting) {
    const headings = [...table.tHead.rows[0].cells];
    headings.forEach((heading, column) => {
      const button = create("button", { type: "button", textContent: heading.textContent });
      heading.replaceChildren(button);
      button.addEventListener("click", () => {
        const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const key = (row) => row.cells[column].textContent;
        table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => sign * collator.compare(key(a), key(b))));
        afterSorting();
      });
    });
  }

  function facetMenus(table) {
    const facets = new Map();
    for (const mark of table.querySelectorAll("[data-facet]")) {
      facets.set(mark.dataset.facet, (facets.get(mark.dataset.facet) ?? new Set()).add(valueOf(mark)));
    }
    return [...facets].map(([facet, values]) => {
      const menu = create("select", { name: facet.toLowerCase(), ariaLabel: facet });
      menu.append(new Option(`${facet}: any`, ""), ...[...values].sort(collator.compare).map((v) => new Option(v, v)));
      return menu;
    });
  }

  // A pasted refusal names one rule; any other text is words that a row must all hold.
  function textTest(typed) {
    const rule = typed.match(/\[([\w.-]+\/[\w.-]+)\]/);
    if (rule) return (row) => [...row.querySelectorAll("a")].some((link) => link.textContent === rule[1]);
    const words = typed.toLowerCase().split(/\s+/);
    return (row) => words.every((word) => row.textContent.toLowerCase().includes(word));
  }

  // Returns a function that shows the given rows, or the first of them and a button for the rest.
  function makeFoldable(box, table) {
    const showAll = create("button", { type: "button", className: "hb-show-all" });
    let limit = Number(box.dataset.limit ?? Infinity);
    let wanted = [];
    function show(rows) {
      wanted = rows;
      // A row that failed is never folded away.
      const shown = new Set(rows.filter((row, index) => index < limit || row.querySelector(".hb-failed")));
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
    const noun = box.dataset.filter;
    const input = create("input", { type: "search", name: "filter", placeholder: `Filter ${noun}`, ariaLabel: `Filter ${noun}` });
    const menus = facetMenus(table);
    const tally = create("output");

    function apply() {
      const rows = [...table.tBodies[0].rows];
      const holdsText = textTest(input.value.trim());
      const has = (row, menu) =>
        [...row.querySelectorAll(`[data-facet="${menu.ariaLabel}"]`)].some((mark) => valueOf(mark) === menu.value);
      const matching = rows.filter((row) => holdsText(row) && menus.every((menu) => !menu.value || has(row, menu)));
      show(matching);
      tally.value = `${matching.length} of ${rows.length}`;
    }

    // The address holds the filter, so that a view can be shared and survives Back.
    const address = new URL(location.href);
    for (const control of [input, ...menus]) {
      control.value = address.searchParams.get(control.name) ?? "";
      if (control.selectedIndex < 0) control.value = "";
      control.addEventListener("input", () => {
        if (control.value) address.searchParams.set(control.name, control.value);
        else address.searchParams.delete(control.name);
        history.replaceState(history.state, "", address);
        apply();
      });
    }
    const controls = create("div", { className: "hb-controls" });
    controls.append(input, ...menus, tally);
    box.prepend(controls);
    makeSortable(table, apply);
    apply();
  }

  // After `#`, what was typed on the home page is not sent to the server.
  function keepInBrowser(event) {
    event.preventDefault();
    location.assign(`${event.target.action}#${new URLSearchParams(new FormData(event.target))}`);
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

  // Material announces each page, which its instant navigation loads without an event.
  if (window.document$) window.document$.subscribe(start);
  else addEventListener("DOMContentLoaded", start);
})();
