// Saves each change to a review as it is made. A change is bound to the person and the reading of the form that it was
// made in, and waits in the tab's outbox until the server has it. The server passes over one that it is sent twice.
window.entries = (() => {
  const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  let outbox = JSON.parse(sessionStorage.getItem("outbox") ?? "[]");
  let [made, sent, sending, timer] = [0, 0];

  function keep(status) {
    sessionStorage.setItem("outbox", JSON.stringify(outbox));
    document.body.dataset.outbox = status;
    for (const line of document.querySelectorAll("[data-saved]")) line.textContent = status || line.dataset.saved;
  }

  function post(keepalive) {
    sent = made;
    const headers = { "Content-Type": "application/json" };
    return fetch("/reviews", { method: "POST", headers, body: JSON.stringify(outbox), keepalive });
  }

  async function send() {
    while (outbox.length) {
      const count = outbox.length;
      const refusals = await post().then((reply) => reply.ok && reply.json()).catch(() => null);
      if (refusals) {
        outbox = outbox.slice(count);
        keep("Saving…");
        refusals.forEach(ablatory.toast);
      } else {
        keep("Not saved");
        await new Promise((wake) => setTimeout(wake, 2000));
      }
    }
  }

  async function saved() {
    while (outbox.length) await (sending ??= send().finally(() => (sending = null)));
  }

  function enter(control) {
    const [{ review, reading }, field] = [control.closest("[data-review]").dataset, control.dataset.entry];
    const last = outbox.at(-1);
    const isUnsent = last?.review === review && last.change.tab === tab && last.change.number > sent;
    // What a note was before lets the server keep whatever another tab has added to it since.
    const was = isUnsent && field === "note" && last.change.field === field ? outbox.pop().change.was : control.known;
    outbox.push({ review, change: { field, value: control.value, was, tab, number: ++made, reading } });
    control.known = control.value;
    keep("Saving…");
    clearTimeout(timer);
    timer = setTimeout(() => saved().then(ablatory.refresh), field === "note" ? 400 : 0);
  }

  addEventListener("input", ({ target }) => target.dataset.entry && enter(target));
  addEventListener("click", ({ target, detail }) => target.matches("button[data-entry]") && detail < 2 && enter(target));
  addEventListener("shown", ({ target }) => {
    if (!outbox.length) keep("");
    for (const control of target.querySelectorAll("[data-stored]")) {
      const { stored } = control.dataset;
      if (control.type === "radio") control.checked = control.value === stored;
      else if (control.value !== stored) control.value = stored;
      control.known = stored;
    }
  });
  addEventListener("pagehide", () => outbox.length && post(true));
  addEventListener("beforeunload", (event) => document.body.dataset.outbox === "Not saved" && event.preventDefault());
  return { saved, made: () => made };
})();
