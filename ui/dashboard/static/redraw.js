// Brings an element up to date through idiomorph, which keeps the focus, open sections, typing and playback.
window.redraw = (() => {
  // Idiomorph follows an element by its ID. What has a `data-key`, or a state to lose, gets one that holds its parent's.
  // It also holds the `subject`, so that what was typed about one corpus is not offered for the next.
  function identify(fresh, subject) {
    const counts = {};
    for (const own of fresh.querySelectorAll(":is([data-key], details, form, audio, figure):not([id])")) {
      const key = own.dataset.key ?? own.tagName + (own.querySelector(":scope > summary")?.textContent ?? "");
      const path = `${own.closest("[id]")?.id}/${subject}/${key}`;
      own.id = `${path}/${(counts[path] = (counts[path] ?? 0) + 1)}`;
    }
  }

  // What the server has not changed is left as the user or a script has made it.
  function beforeNodeMorphed(old, fresh) {
    if (!fresh.parentElement) return;
    if (old.source && old.source === fresh.outerHTML) return false;
    old.source = fresh.outerHTML;
  }

  function afterNodeAdded(node) {
    node.source ??= node.outerHTML;
    node.childNodes.forEach(afterNodeAdded);
  }

  function beforeAttributeUpdated(name, element) {
    if (name === "open") return !element.hasChildNodes();
    if (name === "disabled") return !element.isActing;
    // drafts.js and entries.js fill these in.
    return name !== "value" || !element.matches("[data-value], [data-entry]") || element.matches("[type=checkbox], [type=radio]");
  }

  return (element, innerHTML, subject) => {
    // Within a template, no picture or sound is fetched.
    const fresh = document.createElement("template").content.appendChild(element.cloneNode());
    identify(Object.assign(fresh, { innerHTML }), subject);
    Idiomorph.morph(element, fresh, { callbacks: { beforeNodeMorphed, afterNodeAdded, beforeAttributeUpdated } });
  };
})();
