// Playback from the transcript, the evidence and the spectrogram, and keyboard shortcuts.
(() => {
  const playerOf = (element) => element.closest(".recording").querySelector("audio");

  function play(player, from, until) {
    if (!player) return;
    document.querySelectorAll("audio").forEach((other) => other !== player && other.pause());
    Object.assign(player, { currentTime: from, stopAt: until });
    // Pausing before playback has begun rejects the promise.
    player.play().catch(() => {});
  }

  function playTurn(turn) {
    document.querySelectorAll(".turn.cited").forEach((other) => other.classList.remove("cited"));
    turn.classList.add("cited");
    turn.scrollIntoView({ block: "nearest" });
    if (turn.dataset.start) play(playerOf(turn), Number(turn.dataset.start), Number(turn.dataset.end));
  }

  addEventListener("click", ({ target, clientX }) => {
    const [evidence, turn, picture] = [".evidence", ".turn", ".spectrogram"].map((kind) => target.closest?.(kind));
    if (evidence?.closest(".person")) playTurn(document.getElementById(`turn-${evidence.dataset.turn}`));
    else if (turn && getSelection().isCollapsed) playTurn(turn);
    else if (picture) {
      const { left, width } = picture.getBoundingClientRect();
      play(playerOf(picture), ((clientX - left) / width) * picture.dataset.seconds);
    }
  });

  function follow({ target: player }) {
    const recording = player.closest(".recording");
    if (!recording) return;
    const now = player.currentTime;
    recording.querySelector(".spectrogram i").style.left = `${(100 * now) / player.duration}%`;
    for (const turn of recording.querySelectorAll(".turn")) {
      turn.classList.toggle("playing", turn.dataset.start <= now && now < turn.dataset.end);
    }
    if (now >= player.stopAt) {
      player.pause();
      player.stopAt = undefined;
    }
  }
  // A browser keeps to the times in a sample's address only once, and would then play on into the other speaker.
  function keepToSample({ target: player, type }) {
    if (!player.dataset.end) return;
    const [start, end] = [player.dataset.start, player.dataset.end].map(Number);
    if (player.currentTime < end && player.currentTime > start - 0.1) return;
    if (type === "timeupdate") player.pause();
    player.currentTime = start;
  }
  for (const type of ["play", "timeupdate"]) addEventListener(type, keepToSample, true);

  // Media events do not bubble, so they are caught on the way down.
  addEventListener("timeupdate", follow, true);

  // A list that kept the focus would take the next key for itself, and save it. It keeps it only if Tab led there.
  const isInReview = (control) => control.closest?.("#page-participant, [data-review]");
  let pointedAt;
  addEventListener("pointerdown", ({ target }) => (pointedAt = (target.closest?.("label")?.control ?? target).closest?.("select")));
  addEventListener("focusout", ({ target }) => target === pointedAt && (pointedAt = null));
  addEventListener("change", ({ target }) => target.matches("select") && isInReview(target) && target.blur());

  function letsGo(control, key) {
    if (!isInReview(control) || key === "Tab") return false;
    const isOpen = CSS.supports("selector(:open)") && control.matches("select:open");
    const isVerdict = control.matches("[type=radio]") && key.startsWith("Arrow");
    return key === "Escape" || isVerdict || (control === pointedAt && !isOpen);
  }

  addEventListener("keydown", (event) => {
    const left = !event.isComposing && !event.ctrlKey && !event.metaKey && !event.altKey && letsGo(event.target, event.key);
    if (left) {
      event.target.blur();
      event.preventDefault();
    }
    const typing = !left && event.target.matches("textarea, select, audio, input:not([type=radio], [type=checkbox])");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.target.matches(".evidence")) return event.target.click();
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcuts = [...document.querySelectorAll("[data-shortcut]")].filter((element) => element.offsetParent);
    const chosen = shortcuts.find((element) => element.dataset.shortcut.split(" ").includes(key));
    if (!chosen) return;
    event.preventDefault();
    // Until the next person has been drawn, a key is meant for neither of the two.
    if (ablatory.isCurrent(chosen)) chosen.click();
  });
})();
