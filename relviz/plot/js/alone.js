// A player with no kernel. The element's data, from _embed.py, holds what a widget's traits would.
import { Playback } from "./playback.js";
import { mount, selector } from "./player.js";

const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export function standAlone(el) {
  const [opening, variants] = JSON.parse(el.dataset.relviz);
  delete el.dataset.relviz;
  const [traits, ignore] = [{}, () => {}];
  const load = (take) =>
    Object.assign(traits, take, { scene: bytes(take.scene), touched: bytes(take.touched) });
  load(opening);
  const model = { get: (name) => traits[name], on: ignore, set: ignore, save_changes: ignore };
  const playback = new Playback(model);
  mount(el, playback);

  // A variant is one change from the opening picture, so the other controls go back.
  const bar = Object.assign(document.createElement("div"), { className: "relviz-choices" });
  function show(take, control) {
    for (const other of bar.querySelectorAll("select")) {
      if (other.parentNode !== control) other.selectedIndex = 0;
    }
    load({ ...(take ?? opening), take });
    traits.view = { ...traits.view, details: playback.view.details || traits.view.details };
    playback.reload();
  }
  for (const [label, options] of Object.entries(variants)) {
    const names = options.map(([name]) => name);
    const shown = () => Math.max(0, options.findIndex(([, take]) => take === traits.take));
    const control = names[0]
      ? selector(label, names, (name) => show(options[names.indexOf(name)][1], control))
      : Object.assign(document.createElement("button"), { textContent: label });
    if (!names[0]) control.onclick = () => show(options[(shown() + 1) % names.length][1]);
    bar.append(control);
  }
  el.firstChild.prepend(bar);
}
