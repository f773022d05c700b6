// The page that tries a command. The hooks run in try-worker.js; this only asks them, and shows their answer as text.
(() => {
  const LONGEST_ANSWER = 20; // seconds
  const LONGEST_QUERY = 2000; // characters; a server may refuse a longer address
  // A label is a refusal's when only the client's own words stand before it, and nothing that looks like shell.
  const REFUSAL = /^(?:[^'"`|;&<>$]*?(?::|⎿|\n))?\s*\[([\w.-]+\/[\w.-]+)\](?:\s|$)/;
  const REFUSED_COMMAND = /^The refused command: ([^]*[^…])$(?![^])/m;

  const box = document.querySelector(".hb-try");
  const site = JSON.parse(box.dataset.site);
  const [input, status, progress, details] = ["textarea", "[role=status]", "progress", ".hb-answer"].map((part) => box.querySelector(part));
  const fields = [...box.querySelectorAll("[name]")]; // the command, and where it runs
  const typedCall = () => Object.fromEntries(fields.map((field) => [field.name, field.value.toWellFormed()]));
  const isCurrent = (call) => addressOf(call) === addressOf(typedCall());

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }
  const chip = (words) => element("span", { className: `hb-chip hb-${words.replaceAll(" ", "-")}` }, words);
  const entry = (...children) => element("span", { className: "hb-entry" }, ...children);
  const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
  const ruleOf = (opinion) => (opinion.rule ? `${opinion.hook}/${opinion.rule}` : opinion.hook);
  const ruleLink = (name) => (site.rules[name] ? element("a", { href: site.rules[name].url }, name) : name);
  const commandLink = (command) => entry(element("a", { href: addressOf({ ...typedCall(), command }) }, element("code", {}, command)));

  // A heading and a list of [name, ...content]. A fact with no content is left out.
  function facts(title, rows) {
    const filled = rows.filter(([, ...content]) => content.some(Boolean));
    const items = filled.flatMap(([name, ...content]) => [element("dt", {}, name), element("dd", {}, ...content)]);
    return filled.length ? [element("h2", {}, title), element("dl", { className: "hb-facts" }, ...items)] : [];
  }

  function show(state, tone, announcement, sections = []) {
    box.dataset.state = state;
    status.className = `hb-notice hb-${tone}`;
    status.replaceChildren(...announcement);
    details.replaceChildren(...sections);
  }

  // `pasted` is the rule of the refusal that the command was taken from, if it was.
  function showAnswer({ verdict, decisive, hooks, reading }, pasted) {
    const opinion = hooks[decisive] ?? { reason: "" };
    const isDecided = verdict !== "passthrough";
    const rule = isDecided ? site.rules[ruleOf(opinion)] : undefined;
    const notAsked = [...site.notAsked, ...hooks.filter((each) => each.verdict === "not run").map((each) => each.hook)];
    const isOpen = notAsked.length > 0 && verdict !== "deny";
    const announcement = [element("b", {}, verdict), ...(isDecided ? [", by ", ruleLink(ruleOf(opinion))] : []), `: ${site.meanings[verdict]}.`];
    if (isOpen) announcement.push(" ", entry(`Not run, and able to change this verdict: ${notAsked.join(", ")}.`));
    if (pasted && pasted !== ruleOf(opinion)) announcement.push(" ", entry("The pasted refusal came from ", ruleLink(pasted), ", which does not decide here."));
    for (const { new_input: input } of hooks.filter((each) => each.new_input && verdict !== "deny")) {
      announcement.push(" ", entry("The call is rewritten to ", element("code", {}, input.command)));
    }
    const finding = opinion.reason.replace(/^\[\S+\] |^Not approved: /, "").replace(opinion.instead, "").trim();
    show("answered", isOpen && verdict === "allow" ? "passthrough" : verdict, announcement, [
      ...facts("Why", [
        [isDecided ? "Found" : "Not approved", ...withCode(finding)],
        ["The rule", ...withCode(rule && rule.summary !== finding ? rule.summary : "")],
        ["Instead", ...withCode(opinion.instead ?? "")],
        ["These work", ...(verdict === "allow" ? [] : (rule?.instead ?? [])).map(commandLink)],
      ]),
      ...facts("How it was read", Object.entries(reading).map(([kind, items]) => [
        kind[0].toUpperCase() + kind.slice(1),
        ...items.map((item) => (kind === "unknowns" ? entry(...withCode(item)) : entry(element("code", {}, item)))),
      ])),
      ...facts("What each hook said", hooks.map((each) => [
        each.hook, chip(each.verdict), " ", ...withCode(each.reason),
        ...(each.error ? [entry(`It also failed, with ${each.error}`)] : []),
        ...(each.trial ?? []).map((trial) => entry(chip("trial"), " ", ruleLink(`${each.hook}/${trial.rule}`), ` would ${trial.verdict}.`)),
      ])),
    ]);
  }

  function showRefusal(name) {
    const rule = site.rules[name];
    if (!rule) return show("answered", "passthrough", [`This is a message of ${name}, and this site has no such rule.`]);
    show("answered", "note", ["This is a message of the rule ", ruleLink(name), ". Type the command itself to have it judged."], facts("The rule", [
      ["It demands", ...withCode(rule.summary)],
      ["These work", ...rule.instead.map(commandLink)],
    ]));
  }

  // The hooks, in a worker that takes one message at a time.
  class Hooks {
    constructor({ worker, runtime, hooks, ...rest }) {
      const absolute = (address) => new URL(address, location.href).href;
      this.worker = new Worker(worker, { type: "module" });
      progress.hidden = false;
      this.ready = this.send({ runtime: absolute(runtime), hooks: absolute(hooks), ...rest }).finally(() => (progress.hidden = true));
    }

    send(message) {
      return new Promise((resolve, reject) => {
        this.worker.onerror = () => reject(new Error("their worker did not start"));
        this.worker.onmessage = ({ data }) => {
          if ("progress" in data) progress.value = data.progress;
          else if ("failure" in data) reject(new Error(data.failure));
          else resolve(data.result);
        };
        this.worker.postMessage(message);
      });
    }

    judge(call) {
      const tooLong = new Error(`they gave no answer within ${LONGEST_ANSWER} seconds`);
      return Promise.race([this.send(call), new Promise((_, reject) => setTimeout(reject, LONGEST_ANSWER * 1000, tooLong))]);
    }
  }

  let hooks;
  async function answer(call) {
    const typed = call.command;
    const label = typed.match(REFUSAL)?.[1];
    const command = label ? typed.trim().match(REFUSED_COMMAND)?.[1] : typed;
    if (label && !(command && site.downloads)) return showRefusal(label);
    if (!site.downloads) return show("failed", "passthrough", ["This copy of the site cannot judge a command. It can look up a pasted refusal."]);
    if (location.protocol === "file:") {
      return show("failed", "passthrough", withCode("A browser does not run the hooks from a disk. Run `python3 -m http.server --bind 127.0.0.1` in the site's folder, and open the address that it prints."));
    }
    try {
      if (!hooks) show("loading", "passthrough", [`Loading Python and the hooks, ${Math.round(site.downloads.bytes / 1e6)} MB…`]);
      hooks ??= new Hooks(site.downloads);
      await hooks.ready;
      if (!command.trim()) return show("ready", "passthrough", ["Type a command."]);
      const result = await hooks.judge({ ...call, command });
      if (isCurrent(call)) showAnswer(result, label);
    } catch (error) {
      hooks?.worker.terminate();
      hooks = undefined;
      show("failed", "failed", [`No verdict. The hooks could not be asked: ${error.message}.`]);
    }
  }

  // What is typed during an answer is asked about next, so no verdict stands under another command than its own.
  let isBusy = false;
  async function update() {
    if (["answered", "ready"].includes(box.dataset.state)) show("asking", "passthrough", ["Asking the hooks…"]);
    if (isBusy) return;
    isBusy = true;
    for (let call; !(call && isCurrent(call)); ) await answer((call = typedCall()));
    isBusy = false;
  }

  function addressOf(call) {
    const filled = Object.entries(call).filter(([, value]) => value);
    const query = filled.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
    return location.pathname + (query && (query.length > LONGEST_QUERY ? "#" : "?") + query);
  }

  function readAddress() {
    const given = new URLSearchParams(`${location.hash.slice(1)}&${location.search.slice(1)}`);
    for (const field of fields) field.value = given.get(field.name) ?? field.value;
    box.querySelector("details").open ||= fields.some((field) => field !== input && field.value);
    update();
  }

  let timer;
  box.addEventListener("input", () => {
    update();
    clearTimeout(timer); // Browsers limit how often a page may change its address.
    timer = setTimeout(() => history.replaceState(history.state, "", addressOf(typedCall())), 150);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    update();
  });
  // Or the next request would carry this page's address, and the command in it.
  document.head.append(element("meta", { name: "referrer", content: "no-referrer" }));
  addEventListener("hashchange", readAddress);
  readAddress();
})();
