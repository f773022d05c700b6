// Stands between the Material theme and its search worker, so it has to be loaded before the theme (RUL-094).
(() => {
  const [SETUP, QUERY, RESULT] = [0, 2, 3]; // the theme's kinds of message
  const isOnDisk = location.protocol === "file:";

  // Of a pasted refusal only the label counts. In other text, `*` and `--force` are shell, and no search operators.
  const queryFor = (typed) => typed.match(/\[([\w.-]+\/[\w.-]+)\]/)?.[1] ?? typed.replace(/[*~^+:\\]|(?<!\S)-+/g, " ");

  // The page of a rule is titled `[hook/rule]`.
  function isRuleNamed(query, title) {
    const name = title.replace(/<\/?mark>/g, "").match(/^\[?([\w.-]+\/([\w.-]+))\]?$/);
    return name?.slice(1).includes(query.trim());
  }

  class SearchWorker extends EventTarget {
    #worker;
    #query = "";

    constructor(start) {
      super();
      this.start = start;
    }

    postMessage({ type, data }) {
      if (type === QUERY) data = this.#query = queryFor(data);
      if (type === SETUP && isOnDisk) data.config.lang = ["en"]; // The worker could not load another language.
      this.#worker ??= Object.assign(this.start(), { onmessage: (event) => this.#pass(event.data) });
      this.#worker.postMessage({ type, data });
    }

    #pass(message) {
      const isNamed = (group) => group.some(({ title }) => isRuleNamed(this.#query, title));
      if (message.type === RESULT) message.data.items.sort((a, b) => isNamed(b) - isNamed(a));
      this.dispatchEvent(new MessageEvent("message", { data: message }));
    }
  }

  // A browser starts no worker from a file. So the worker's text comes with the index, in search_index.js.
  const startable = (address) =>
    self.__searchWorker ? URL.createObjectURL(new Blob([self.__searchWorker], { type: "text/javascript" })) : address;

  window.Worker = new Proxy(Worker, {
    construct: (Plain, [address, options]) =>
      String(address).includes("/workers/search.") ? new SearchWorker(() => new Plain(startable(address))) : new Plain(address, options),
  });

  // The theme waits for a key, so it would miss text that is pasted with the mouse.
  addEventListener("input", ({ target }) => target.matches(".md-search__input") && target.dispatchEvent(new Event("keyup")));
})();
