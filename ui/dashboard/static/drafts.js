// A page's draft is what has been chosen or typed in its form, by the controls' names. The tab keeps it through a
// reload, and it wins over whatever the server draws, so a late reply never undoes newer typing.
window.drafts = (() => {
  const read = (page) => JSON.parse(sessionStorage.getItem(`draft-${page}`) ?? "{}");
  const write = (page, draft) => sessionStorage.setItem(`draft-${page}`, JSON.stringify(draft));
  // A control that a change has outdated is disabled until the form has been drawn again.
  const controlsOf = (root) => [...root.querySelectorAll("[data-value]:enabled")];

  // A name that ends in a colon stands for all that start with it.
  function forget(page, name) {
    const matches = (key) => (name.endsWith(":") ? key.startsWith(name) : key === name);
    write(page, Object.fromEntries(Object.entries(read(page)).filter(([key]) => !matches(key))));
    controlsOf(document.getElementById(`page-${page}`)).forEach((control) => (control.disabled ||= matches(control.name)));
  }

  // A target is a label of the corpus for which it was chosen.
  function note(page, values) {
    if (values.corpus && values.corpus !== read(page).corpus) forget(page, "target");
    write(page, { ...read(page), ...values });
  }

  function valueOf(control) {
    if (control.type !== "checkbox") return control.value;
    return [...control.closest(".field").querySelectorAll("input:checked")].map((tick) => tick.value).join();
  }

  const onScreen = (root) => Object.fromEntries(controlsOf(root).map((control) => [control.name, valueOf(control)]));

  function enter(page, control) {
    note(page, { [control.name]: valueOf(control) });
    document.getElementById(control.dataset.governs)?.setAttribute("disabled", "");
  }

  function fill(page, root) {
    const draft = read(page);
    root.querySelectorAll("fieldset, [data-value]").forEach((outdated) => (outdated.disabled = false));
    for (const control of controlsOf(root)) {
      const value = draft[control.name] ?? control.dataset.value;
      if (control.type === "checkbox") control.checked = value.split(",").includes(control.value);
      else if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) control.value = control.dataset.value;
    }
  }

  return { read, note, forget, onScreen, enter, fill };
})();
