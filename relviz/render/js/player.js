// The player's controls around the canvas, and anywidget's entry point.
import { draw } from "./draw.js";
import { Playback } from "./playback.js";
import { followPointer, letGo, turn } from "./pointer.js";
import { shows } from "./unpack.js";

const TEMPLATE = `
  <div class="relviz-choices"></div>
  <div class="relviz-picture">
    <canvas role="img" tabindex="0" data-lm-suppress-shortcuts="true"></canvas>
    <div class="relviz-status" role="status" hidden><span></span><progress></progress></div>
  </div>
  <div class="relviz-transport">
    <button type="button" data-lm-suppress-shortcuts="true">Rewind</button>
    <button type="button" data-lm-suppress-shortcuts="true">Play</button>
    <button type="button" data-lm-suppress-shortcuts="true">Step</button>
    <input type="range" aria-label="Frame" min="0" data-lm-suppress-shortcuts="true">
    <span class="relviz-caption"> </span>
    <select aria-label="Speed" data-lm-suppress-shortcuts="true">
      <option value="30">fast</option><option value="8">slow</option><option value="1.5">crawl</option>
    </select>
  </div>
  <div class="relviz-text"></div>`;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Assigns only what differs: even an unchanged value makes the browser restyle the page. */
function set(node, values) {
  for (const [name, value] of Object.entries(values)) if (node[name] !== value) node[name] = value;
}

function selector({ key, label, options }, playback) {
  const select = document.createElement("select");
  select.append(...options.map((option) => new Option(option)));
  select.ariaLabel = label;
  select.dataset.lmSuppressShortcuts = "true";
  select.onchange = () => {
    playback.look({ [key]: options[select.selectedIndex] });
    playback.settle();
  };
  const wrapper = document.createElement("label");
  wrapper.append(label, select);
  return wrapper;
}

function press(event, playback) {
  const [right, down] = ARROWS[event.key] ?? [];
  if (!playback.scene || event.target.matches("select") || event.ctrlKey || event.metaKey) return;
  if (event.key === " " && !event.target.matches("button")) playback.toggle();
  else if (event.key === "Escape") letGo(playback);
  else if (event.key === "Home") playback.jump(0);
  else if (event.key === "End") playback.jump(playback.last);
  else if (right === undefined) return;
  else if (!event.shiftKey) playback.jump(playback.frame + right - down);
  else {
    turn(playback, 10 * right, 10 * down);
    playback.settle();
  }
  event.preventDefault();
  event.stopPropagation();
}

function mount(el, playback) {
  const root = Object.assign(document.createElement("div"), { className: "relviz-player" });
  root.innerHTML = TEMPLATE;
  el.append(root);
  const find = (name) => root.querySelector(name);
  const [canvas, slider, speed] = ["canvas", "input", "select"].map(find);
  const [choices, status] = [".relviz-choices", ".relviz-status"].map(find);
  const [rewind, play, step] = root.querySelectorAll("button");
  let furnished = null;
  let pending = null;
  let surface = null;

  function furnish(scene) {
    furnished = scene;
    choices.replaceChildren(...scene.choices.map((choice) => selector(choice, playback)));
    canvas.ariaLabel = scene.description;
    slider.max = playback.last;
    find(".relviz-transport").style.visibility = playback.last ? "" : "hidden";
  }

  function updateControls({ choices: offered, captions }, state) {
    const hidden = playback.model.get("hidden");
    offered.forEach((choice, k) => {
      set(choices.children[k], { hidden: !shows(choice, state) || hidden.includes(choice.key) });
      set(choices.children[k].lastChild, { selectedIndex: state[choice.key] });
    });
    // Replacing a button's text between a press and its release would lose the click.
    set(play.firstChild, { data: playback.clock ? "Pause" : "Play" });
    set(slider, { value: String(state.frame), ariaValueText: captions[state.frame] });
    set(speed, { value: String(playback.speed) });
    set(find(".relviz-caption").firstChild, { data: captions[state.frame] });
    const { message = "", progress = 0, failed = false } = playback.model.get("status");
    set(status, { hidden: !message });
    set(status.firstChild, { textContent: message });
    set(status.lastChild, { hidden: failed, value: progress });
    root.classList.toggle("relviz-stale", failed);
    set(root, { ariaBusy: String(Boolean(message) && !failed) });
  }

  /** The canvas at the screen's resolution, and the theme. Finding them costs a page layout. */
  function measure(size) {
    const scale = (devicePixelRatio * (canvas.clientWidth || size.width)) / size.width;
    set(canvas, { width: Math.round(size.width * scale), height: Math.round(size.height * scale) });
    const context = canvas.getContext("2d");
    context.setTransform(scale, 0, 0, scale, 0, 0);
    const { color, backgroundColor } = getComputedStyle(root);
    const theme = { ink: color, paper: backgroundColor, faint: "#8a8a8a" };
    return { context, theme, density: devicePixelRatio };
  }

  function remeasure() {
    surface = null;
    schedule();
  }

  function repaint() {
    pending = null;
    const { scene, overlay } = playback;
    if (!scene) return;
    if (scene !== furnished) furnish(scene);
    const state = playback.state;
    updateControls(scene, state);
    if (surface?.density !== devicePixelRatio) surface = measure(scene.size);
    const written = draw(
      surface.context,
      [...scene.panels, ...overlay],
      scene.size,
      state,
      surface.theme,
    );
    if (!playback.clock) set(find(".relviz-text"), { textContent: written.join("\n") });
    root.dataset.frame = state.frame;
  }

  const schedule = () => (pending ??= Promise.resolve().then(repaint));
  rewind.onclick = () => playback.jump(0);
  play.onclick = () => playback.toggle();
  step.onclick = () => playback.jump(playback.frame + 1);
  slider.oninput = () => {
    playback.stop();
    playback.show(Number(slider.value));
  };
  slider.onchange = () => playback.settle();
  speed.onchange = () => (playback.speed = Number(speed.value));
  root.onkeydown = (event) => press(event, playback);
  followPointer(canvas, playback);

  const resizing = new ResizeObserver(() => requestAnimationFrame(remeasure));
  const theming = new MutationObserver(remeasure);
  resizing.observe(canvas);
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  const listening = new AbortController();
  const report = () => furnished && updateControls(furnished, playback.state);
  playback.addEventListener("change", schedule, { signal: listening.signal });
  playback.addEventListener("status", report, { signal: listening.signal });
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

/** Plays a scene with no kernel. `settings` holds what the widget's traits would. */
export function standAlone(el, settings) {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const traits = { ...settings, scene: bytes(settings.scene), overlay: bytes(settings.overlay) };
  const ignore = () => {};
  mount(
    el,
    new Playback({ get: (name) => traits[name], on: ignore, set: ignore, save_changes: ignore }),
  );
}
