// A file is fetched before it is saved. A browser that followed the link itself would show a failure in place of the
// dashboard, or would not say why there is no file.
addEventListener("click", async (event) => {
  const link = event.target.closest?.('a[href^="/download/"]');
  if (!link) return;
  event.preventDefault();
  if (link.isFetching) return;
  [link.isFetching, link.style.cursor] = [true, "progress"];
  try {
    const reply = await fetch(link.href);
    if (!reply.ok) return ablatory.toast(await reply.text());
    const download = reply.headers.get("Content-Disposition").match(/filename="(.*)"/)[1];
    const href = URL.createObjectURL(await reply.blob());
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch {
    ablatory.toast("The dashboard does not answer, so nothing was saved.");
  } finally {
    [link.isFetching, link.style.cursor] = [false, ""];
  }
});
