// Routing by the address's #fragment, and the browser's half of view.py.
window.ablatory = (() => {
  const views = [];
  const shownPage = document.head.appendChild(document.createElement("style"));
  const address = new URL(location);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);

  function place() {
    const [page, query] = location.hash.slice(1).split("?");
    const isKnown = document.querySelector(`.help a[data-page="${CSS.escape(page)}"]`);
    return { page: isKnown ? page : "runs", query: Object.fromEntries(new URLSearchParams(query)) };
  }

  function route() {
    const page = CSS.escape(place().page);
    shownPage.textContent = `#page-${page} { display: flex !important }
      .menu a[data-pages~=${page}] { display: block !important; background: var(--selected); font-weight: 600 }
      .help a[data-page=${page}] { display: block !important }`;
    document.querySelectorAll("audio").forEach((player) => player.pause());
    views.forEach((view) => view.open());
  }

  const refreshAll = () => views.forEach((view) => view.refresh());
  // Another tab, or a command, may have changed what this one shows.
  addEventListener("focus", refreshAll);

  function go(link) {
    if (link && link !== location.hash) location.hash = link;
    else route();
  }

  let plotly;
  const loadPlotly = () =>
    (plotly ??= new Promise((onload) =>
      document.head.append(Object.assign(document.createElement("script"), { src: "/plotly.js", onload })),
    ));

  async function drawPlots(root) {
    for (const plot of root.querySelectorAll("[data-plot]:empty")) {
      await loadPlotly();
      if (plot.firstChild || !plot.isConnected) continue;
      const { data, layout } = JSON.parse(plot.dataset.plot);
      const buttons = [["toImage", "resetScale2d"]];
      await Plotly.newPlot(plot, data, layout, { responsive: true, displaylogo: false, modeBarButtons: buttons });
      plot.on("plotly_click", ({ points }) => points[0].customdata?.startsWith?.("#") && go(points[0].customdata));
      await new Promise(requestAnimationFrame);
    }
  }

  function toast(message) {
    const note = Object.assign(document.createElement("div"), { className: "toast", textContent: message, role: "alert" });
    document.body.append(note);
    setTimeout(() => note.remove(), 9000);
  }

  // Drops all that this tab holds of the workspace. A deletion does that in every open tab.
  function startAfresh(link, message = "") {
    sessionStorage.clear();
    sessionStorage.setItem("message", message);
    history.replaceState(null, "", link ?? ({ participant: "#corpora", storage: "#storage" }[place().page] ?? location.hash));
    location.reload();
  }
  let known = {};
  async function watchWorkspace() {
    const now = await fetch("/workspace", { cache: "no-store" }).then((reply) => reply.json()).catch(() => known);
    // The tab that is deleting has a message of its own to show.
    if (now.withdrawals > known.withdrawals && !document.querySelector("[data-action^=erase]:disabled")) startAfresh();
    known = now;
    document.body.classList.toggle("has-readings", Boolean(now.has_readings));
    setTimeout(watchWorkspace, 3000);
  }
  watchWorkspace();
  addEventListener("shown", () => {
    if (sessionStorage.getItem("message")) toast(sessionStorage.getItem("message"));
    sessionStorage.removeItem("message");
  });

  function mount(element, server, opened, drafted) {
    const page = () => element.closest(".page")?.id.replace("page-", "");
    const isShown = () => page() === place().page;
    const asked = () => (drafted ? drafts.read(page()) : place().query);
    const ask = (request) => server.respond(request).catch(() => null);
    let timer;
    let latest = 0;
    let failures = 0;
    // What is showing was drawn for this address. Until another has been drawn, its controls do nothing.
    let drawnFor;
    let drawnQuery;
    let filling;

    async function refresh() {
      clearTimeout(timer);
      if (!isShown()) return;
      const request = ++latest;
      // A page is never drawn from before something that was entered in it.
      await entries.saved();
      if (request !== latest || !isShown()) return;
      const [address, subject, made, query] = [location.hash, place().query.corpus, entries.made(), asked()];
      const reply = await ask({ query });
      if (request !== latest) return;
      if (made !== entries.made()) return refresh();
      if (reply?.html === undefined) {
        if (++failures === 3) toast("The dashboard does not answer. If it has stopped, start it again and open its new address.");
        timer = setTimeout(refresh, Math.min(1000 * failures, 10000));
        return;
      }
      failures = 0;
      redraw(element, reply.html, subject);
      if (drafted) drafts.fill(page(), element);
      element.classList.remove("stale");
      [drawnFor, drawnQuery] = [address, query];
      element.classList.toggle("leaving", address !== location.hash);
      element.dispatchEvent(new CustomEvent("shown", { bubbles: true }));
      drawPlots(element);
      const live = element.querySelector("[data-live]");
      if (live) timer = setTimeout(refresh, live.dataset.live || 1000);
      filling ??= fillLater().finally(() => (filling = null));
    }

    // It may be slow, so there is one request at a time, and only an answer about what is now showing is drawn.
    async function fillLater() {
      const slot = () => element.querySelector("[data-later]");
      for (let query; query !== drawnQuery && slot() && isShown(); ) {
        const reply = await ask({ query: (query = drawnQuery), later: true });
        if (!reply) return (timer = setTimeout(refresh, 1000));
        if (!slot() || JSON.stringify(query) !== JSON.stringify(asked())) continue;
        redraw(slot(), reply.html);
        slot().ariaBusy = "false";
      }
    }

    // A reply to an earlier draft is dropped, and typing is left to pause before the next is asked for.
    function edited(pause = 0) {
      latest++;
      clearTimeout(timer);
      timer = setTimeout(refresh, pause);
      element.querySelector("[data-later]")?.setAttribute("aria-busy", "true");
    }

    function open() {
      if (!isShown()) return element.classList.add("stale");
      if (drafted) {
        // A link's choices join the draft, and leave the address, so that later ones can replace them.
        drafts.note(page(), place().query);
        if (location.hash !== `#${page()}`) drawnFor = null;
        history.replaceState(null, "", `#${page()}`);
        edited();
      } else refresh();
      element.classList.toggle("leaving", drawnFor !== location.hash);
      opened(place().query);
    }

    async function act(button) {
      const fields = button.form ? Object.fromEntries(new FormData(button.form)) : {};
      // Untouched fields count as they are shown, even if a plugin or a corpus has changed since they were drawn.
      const query = { ...asked(), ...drafts.onScreen(element), ...fields, ...button.dataset };
      const { action } = button.dataset;
      button.disabled = button.isActing = true;
      await entries.saved();
      let reply = await ask({ action, query });
      if (reply?.ask && confirm(reply.ask)) reply = await ask({ action, query: { ...query, confirmed: "" } });
      button.disabled = button.isActing = Boolean(reply?.afresh);
      if (!reply || reply.error) return toast(reply?.error ?? "The dashboard has stopped, so nothing was saved.");
      if (reply.afresh) return startAfresh(reply.go, reply.say);
      if (reply.note) drafts.note(page(), reply.note);
      if (reply.say) toast(reply.say);
      if (!reply.go) return refreshAll();
      go(reply.go);
      // A form that has led to another page is spent, and its ticks would otherwise join the next ones.
      if (!drafted && !isShown()) button.form?.reset();
    }

    element.addEventListener("submit", (event) => event.preventDefault());
    element.addEventListener("click", ({ target, detail }) => {
      const button = target.closest("[data-action], [data-forget]");
      // The second click of a double click would act again, or on the page that the first one led to.
      if (!button || detail > 1 || drawnFor !== location.hash) return;
      if (button.dataset.forget) {
        drafts.forget(page(), button.dataset.forget);
        edited();
      } else if (!button.dataset.confirm || confirm(button.dataset.confirm)) act(button);
    });
    element.addEventListener("input", ({ target }) => {
      if (!target.matches("[data-value]")) return;
      drafts.enter(page(), target);
      edited(target.matches("select, [type=checkbox]") ? 0 : 120);
    });
    element.addEventListener("change", ({ target }) => {
      if (!target.dataset.query) return;
      const { page, query } = place();
      const value = target.type === "checkbox" && !target.checked ? "" : target.value;
      const changed = Object.entries({ ...query, from: "", [target.dataset.query]: value }).filter(([, held]) => held);
      go(`#${page}?${new URLSearchParams(changed)}`);
    });
    views.push({ open, refresh, shows: (node) => element.contains(node) && drawnFor === location.hash });
    // Gradio attaches its listeners just after this runs.
    setTimeout(open);
  }

  addEventListener("hashchange", ({ oldURL, newURL }) => {
    if (new URL(oldURL).hash.split("?")[0] !== new URL(newURL).hash.split("?")[0]) scrollTo(0, 0);
    route();
  });
  // It is large, so it is fetched while the first page is being read.
  addEventListener("shown", () => setTimeout(loadPlotly, 300), { once: true });
  const isCurrent = (node) => views.some((view) => view.shows(node));
  return { mount, route, go, toast, isCurrent, refresh: refreshAll };
})();
