// Filtering and sorting for the generated tables, which are ordinary tables without it, and two repairs of links.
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

  // The entries that a whole command falls under: of `kubectl get pods`, that of `kubectl get`.
  function entriesFor(typed, rows) {
    const words = typed.split(/\s+/);
    const [program = "", ...operands] = words.slice(words.findIndex((word) => !word.includes("=")));
    const depthOf = (row) => {
      const [names, ...commands] = (row.querySelector("[data-words]")?.dataset.words ?? "").split(" ").map((word) => word.split(","));
      let next = 0;
      const follows = (spellings) => (next = operands.findIndex((word, index) => index >= next && spellings.includes(word)) + 1);
      return program && names.includes(program.split("/").at(-1)) && commands.every(follows) ? 1 + commands.length : 0;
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
    const tryIt = create("a", { textContent: "Try this command" });

    function apply() {
      const rows = [...table.tBodies[0].rows];
      const typed = input.value.trim();
      const found = new Set([...entriesFor(typed, rows), ...rows.filter(textTest(typed))]);
      const has = (row, menu) =>
        [...row.querySelectorAll(`[data-facet="${menu.ariaLabel}"]`)].some((mark) => valueOf(mark) === menu.value);
      const matching = [...found].filter((row) => menus.every((menu) => !menu.value || has(row, menu)));
      show(matching);
      tryIt.hidden = !(box.dataset.try && typed);
      tryIt.href = openable(`${box.dataset.try}#${new URLSearchParams({ command: typed })}`);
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
    controls.append(input, ...menus, tally, tryIt);
    box.prepend(controls);
    makeSortable(table, apply);
    apply();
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
