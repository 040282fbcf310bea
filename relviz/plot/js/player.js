// The player's controls around the canvas, the choice of a form, and the two entry points.
import { draw, inPixels } from "./draw.js";
import { followPointer, Hands } from "./hands.js";
import { placeStops, press } from "./keys.js";
import { Playback } from "./playback.js";
import { shows } from "./unpack.js";

const TEMPLATE = `
  <div class="relviz-choices"></div>
  <div class="relviz-picture">
    <canvas role="img" tabindex="0"></canvas>
    <div class="relviz-stops"></div>
    <div class="relviz-status" role="status" hidden><span></span><progress></progress><button>Close</button></div>
  </div>
  <div class="relviz-bar">
    <div class="relviz-transport">
      <button>Rewind</button><button>Play</button><button>Step</button>
      <input type="range" aria-label="Frame" min="0">
    </div>
    <button>Details</button><button>Present</button>
    <div class="relviz-choices"></div>
  </div>
  <div class="relviz-details"></div>
  <div class="relviz-text"></div>`;
const PACES = { usual: 1, slow: 0.3, crawl: 0.08 };

/** Assigns only what differs: even an unchanged value makes the browser restyle the page. */
function set(node, values) {
  for (const [name, value] of Object.entries(values)) if (node[name] !== value) node[name] = value;
}

function selector(label, options, choose) {
  const select = Object.assign(document.createElement("select"), { ariaLabel: label });
  select.append(...options.map((option) => new Option(option)));
  select.dataset.lmSuppressShortcuts = "true";
  select.onchange = () => choose(options[select.selectedIndex]);
  const wrapper = document.createElement("label");
  wrapper.append(label, select);
  return wrapper;
}

/** The widest form whose type is large enough; or on a full screen, the one that covers most. */
function chooseForm(forms, width, screenHeight, details) {
  const sized = forms.map((form) => {
    const height = form.height + (details ? form.below : 0) + 5;
    const em = Math.min(width / form.width, (screenHeight ?? Infinity) / height);
    return { form, em, area: em * em * form.width * height };
  });
  if (screenHeight) return sized.reduce((a, b) => (b.area > a.area ? b : a));
  const least = innerWidth >= 1800 ? 22 : innerWidth >= 600 ? 14 : 12;
  return sized.findLast(({ em }) => em >= least) ?? sized[0];
}

function mount(el, playback) {
  const root = Object.assign(document.createElement("div"), { className: "relviz-player" });
  root.innerHTML = TEMPLATE;
  el.append(root);
  for (const node of root.querySelectorAll("button, input, canvas")) {
    node.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  }
  const part = (name) => root.querySelector(`.relviz-${name}`);
  const [canvas, slider] = [root.querySelector("canvas"), root.querySelector("input")];
  const [front, back] = root.querySelectorAll(".relviz-choices");
  const [close, rewind, play, step, details, present] = root.querySelectorAll("button");
  const speed = selector("Speed", Object.keys(PACES), (name) => (playback.pace = PACES[name]));
  const hands = new Hands(playback, () => layout);
  let layout, selectors, furnished, pending;

  function furnish({ choices, description }) {
    if (furnished !== (furnished = JSON.stringify(choices))) {
      selectors = choices.map(({ key, label, options }) =>
        selector(label, options, (option) => playback.settle({ [key]: option })),
      );
      front.replaceChildren(...selectors.filter((_, k) => choices[k].front));
      back.replaceChildren(...selectors.filter((_, k) => !choices[k].front), speed);
    }
    set(canvas, { ariaLabel: description });
    set(slider, { max: String(playback.last) });
    for (const node of [part("transport"), speed]) set(node, { hidden: !playback.last });
  }

  function updateControls() {
    const { scene, state, model } = playback;
    scene.choices.forEach((choice, k) => {
      set(selectors[k], {
        hidden: !shows(choice, state) || model.get("hidden").includes(choice.key),
      });
      set(selectors[k].lastChild, { selectedIndex: state[choice.key] });
    });
    // Replacing a button's text between a press and its release would lose the click.
    set(play.firstChild, { data: playback.clock ? "Pause" : "Play" });
    set(slider, { value: String(state.frame), ariaValueText: scene.captions[state.frame] });
    const more = playback.live || playback.last || scene.forms[0].below || back.children.length > 1;
    set(details, { ariaExpanded: String(Boolean(state.details)), hidden: !more });
    set(back, { hidden: !state.details });
    const { message = "", progress = 0, failed = false } = model.get("status") ?? {};
    set(part("status"), { hidden: !message });
    set(part("status").firstChild, { textContent: message });
    set(close.previousSibling, { hidden: failed, value: progress });
    set(close, { hidden: !failed });
    root.classList.toggle("relviz-stale", failed);
    set(root, { ariaBusy: String(Boolean(message) && !failed) });
  }

  /** The form, the canvas and the theme. Finding them costs a page layout. */
  function measure(scene, open) {
    const screenHeight = root.matches(":fullscreen") ? innerHeight : null;
    const { form, em } = chooseForm(scene.forms, root.clientWidth || 840, screenHeight, open);
    Object.assign(root.style, { fontSize: `${em}px` }).setProperty("--width", `${form.width}em`);
    const [gap, below] = [part("bar").offsetHeight, open ? form.below * em : 0];
    const [width, height] = [form.width * em, form.height * em + (below && gap + below)];
    part("picture").style.height = `${form.height * em}px`;
    part("details").style.height = `${below}px`;
    const density = devicePixelRatio;
    set(canvas, { width: Math.round(width * density), height: Math.round(height * density) });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const context = canvas.getContext("2d");
    context.setTransform(density, 0, 0, density, 0, 0);
    const { color: ink, backgroundColor: paper } = getComputedStyle(root);
    const mixed = (share) => `color-mix(in srgb, ${ink} ${share}%, ${paper})`;
    const theme = { ink, paper, muted: mixed(70), faint: mixed(32) };
    return {
      ...inPixels(scene, form, em, gap),
      width: form.width,
      scene,
      open,
      density,
      context,
      theme,
    };
  }

  function repaint() {
    pending = null;
    const { scene, strokes } = playback;
    if (!scene) return;
    const { state } = playback;
    if (scene !== layout?.scene) furnish(scene);
    updateControls();
    const stale = scene !== layout?.scene || layout.stale || layout.density !== devicePixelRatio;
    if (stale || layout.open !== state.details)
      root.layout = layout = measure(scene, state.details);
    const written = draw(layout.context, layout, state, layout.theme, strokes);
    if (!playback.clock) {
      set(part("text"), { textContent: written.join("\n") });
      placeStops(part("stops"), hands);
    }
    root.dataset.frame = state.frame;
  }

  const schedule = () => (pending ??= Promise.resolve().then(repaint));
  const remeasure = () => layout && ((layout.stale = true), schedule());
  close.onclick = () => playback.ask({ kind: "close" });
  rewind.onclick = () => playback.jump(0);
  play.onclick = () => playback.toggle();
  step.onclick = () => playback.jump(playback.frame + 1);
  details.onclick = () => playback.settle({ details: !playback.state.details });
  present.onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
  present.hidden = !document.fullscreenEnabled;
  root.onfullscreenchange = () => {
    present.firstChild.data = document.fullscreenElement ? "Exit" : "Present";
    canvas.focus({ preventScroll: true });
    remeasure();
  };
  slider.oninput = () => {
    playback.stop();
    playback.show(Number(slider.value));
  };
  slider.onchange = () => playback.settle();
  root.onkeydown = (event) => press(event, hands);
  followPointer(canvas, hands);

  const resizing = new ResizeObserver(() => requestAnimationFrame(remeasure));
  const theming = new MutationObserver(remeasure);
  resizing.observe(root);
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  const listening = new AbortController();
  playback.addEventListener("change", schedule, { signal: listening.signal });
  playback.addEventListener("status", () => layout && schedule(), { signal: listening.signal });
  addEventListener("resize", remeasure, { signal: listening.signal });
  schedule();
  return () => {
    resizing.disconnect();
    theming.disconnect();
    listening.abort();
  };
}

export default function player() {
  let playback;
  return {
    initialize({ model }) {
      playback = new Playback(model);
      return () => playback.stop();
    },
    render: ({ el }) => mount(el, playback),
  };
}

/** Plays a scene with no kernel. The element's data holds what the widget's traits would. */
export function standAlone(el) {
  const traits = JSON.parse(el.dataset.relviz);
  delete el.dataset.relviz;
  traits.scene = Uint8Array.from(atob(traits.scene), (letter) => letter.charCodeAt(0));
  const ignore = () => {};
  const model = { get: (name) => traits[name], on: ignore, set: ignore, save_changes: ignore };
  mount(el, new Playback(model));
}
