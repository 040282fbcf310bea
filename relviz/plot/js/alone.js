// A player with no kernel. The element's data, from _embed.py, holds what a widget's traits would.
import { element, Playback } from "./playback.js";
import { mount, selector } from "./player.js";

const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function mountAlone(el) {
  const [opening, variants] = JSON.parse(el.dataset.relviz);
  delete el.dataset.relviz;
  const [traits, ignore] = [{}, () => {}];
  const load = (take) =>
    Object.assign(traits, take, { scene: bytes(take.scene), preview: bytes(take.preview) });
  load(opening);
  const model = { get: (name) => traits[name], on: ignore, set: ignore, save_changes: ignore };
  const playback = new Playback(model);

  // A variant is one change from the opening picture, so the other menus go back.
  function show(take, control) {
    for (const other of controls) if (other !== control) other.lastChild.selectedIndex = 0;
    load({ ...(take ?? opening), take });
    traits.view = { ...traits.view, details: playback.view.details || traits.view.details };
    playback.reload();
  }
  const controls = Object.entries(variants).map(([label, options]) => {
    const [names, takes] = [0, 1].map((k) => options.map((option) => option[k]));
    const next = () => takes[(Math.max(0, takes.indexOf(traits.take)) + 1) % takes.length];
    const control = names[0]
      ? selector(label, names, (name) => show(takes[names.indexOf(name)], control))
      : element("button", { textContent: label, onclick: () => show(next()) });
    return control;
  });
  mount(el, playback, controls);
}

/** Starts each player as soon as it has arrived, since on a slow link the rest may take long. */
export function standAlone() {
  const start = () => document.querySelectorAll("[data-relviz]").forEach(mountAlone);
  new MutationObserver(start).observe(document, { childList: true, subtree: true });
  start();
}
