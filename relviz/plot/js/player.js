// The player's controls around the canvas, the choice of a form, and the widget's entry point.
import { draw } from "./draw.js";
import { followPointer } from "./hands.js";
import { placeStops, pressKey } from "./keys.js";
import { element, Playback } from "./playback.js";
import { shows } from "./unpack.js";

// The data attribute keeps JupyterLab from taking the arrow keys.
const TEMPLATE = `<div class="relviz-player" data-lm-suppress-shortcuts="true">
  <div class="relviz-choices"></div>
  <div class="relviz-picture">
    <canvas role="img" aria-label="Picture" tabindex="0"></canvas>
    <div class="relviz-stops"></div>
    <div class="relviz-status" role="status"><span></span><progress></progress><button>Close</button></div>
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
  <div class="relviz-text" role="figure"></div>
</div>`;
const BAR = 2.25; // ems for the play controls, and as many for selectors above the picture
const NOTEBOOK = 176; // px of a window's height for Jupyter's own bars and an explorer's menus

/** Assigns only what differs: even an unchanged value makes the browser restyle the page. */
function set(node, values) {
  for (const [name, value] of Object.entries(values)) if (node[name] !== value) node[name] = value;
}

export function selector(label, options, choose) {
  const select = element("select", { ariaLabel: label });
  select.append(...options.map((option) => new Option(option)));
  select.onchange = () => choose(options[select.selectedIndex]);
  const wrapper = element("label");
  wrapper.append(label, select);
  return wrapper;
}

/** The widest form whose type is large enough, and its type size. It shrinks to fit the height: on
 * a full screen always, and otherwise while its type stays large enough, unless it may scroll. */
function chooseForm(forms, width, room, full, details, controls) {
  const least = innerWidth >= 1800 ? 22 : innerWidth >= 600 ? 14 : 12;
  const form = forms.findLast((one) => width / one.width >= least) ?? forms[0];
  const height = form.height + controls + (full && details ? form.below : 0);
  const em = Math.min(width / form.width, room / height);
  if (full) return { form, em };
  return { form, em: form.scrolls ? width / form.width : Math.max(least, em) };
}

/** `variants` are further controls, to stand above the picture. */
export function mount(el, playback, variants = []) {
  el.innerHTML = TEMPLATE;
  const root = el.firstChild;
  const part = (name) => root.querySelector(`.relviz-${name}`);
  const [canvas, message, meter, slider] = root.querySelectorAll("canvas, span, progress, input");
  const [front, back] = root.querySelectorAll(".relviz-choices");
  const [close, rewind, play, step, details, present] = root.querySelectorAll("button");
  const hands = followPointer(canvas, root, playback);
  let selectors, furnished, pending, stale;

  function updateControls({ scene, state, status }) {
    if (furnished !== JSON.stringify(scene.choices)) {
      furnished = JSON.stringify(scene.choices);
      selectors = scene.choices.map(({ key, label, options }) =>
        selector(label, options, (option) => playback.settle({ [key]: option })),
      );
      front.replaceChildren(...variants, ...selectors.filter((_, k) => scene.choices[k].front));
      back.replaceChildren(...selectors.filter((node) => !node.parentNode));
    }
    scene.choices.forEach((choice, k) => {
      set(selectors[k], { hidden: !shows(choice, state) });
      set(selectors[k].lastChild, { selectedIndex: state[choice.key] });
    });
    set(part("transport"), { hidden: !playback.last });
    // Replacing a button's text between a press and its release would lose the click.
    set(play.firstChild, { data: playback.clock ? "Pause" : "Play" });
    set(slider, {
      max: String(playback.last),
      valueAsNumber: state.frame,
      ariaValueText: scene.captions[state.frame],
    });
    const more = playback.live || scene.forms[0].below || back.firstChild;
    set(details, { ariaExpanded: String(Boolean(state.details)), hidden: !more });
    set(message, { textContent: status.message ?? "" });
    set(meter, { value: status.progress ?? 0 });
    set(root, { ariaBusy: String("progress" in status) });
    root.classList.toggle("relviz-stale", "failed" in status);
  }

  /** The form, the canvas and the theme. Finding them costs a page layout. */
  function measure(scene, open) {
    const full = root.matches(":fullscreen");
    const room = innerHeight - (full ? 0 : playback.live ? NOTEBOOK : 16);
    const width = root.clientWidth || 840;
    const controls = front.firstChild ? 2 * BAR : BAR;
    const { form, em } = chooseForm(scene.forms, width, room, full, open, controls);
    Object.assign(root.style, { fontSize: `${em}px` }).setProperty("--width", `${form.width}em`);
    root.style.setProperty("--headline", `${form.head}em`); // a question covers it down to here
    const below = open ? form.below : 0;
    part("picture").style.height = `${form.height}em`;
    part("details").style.height = `${below}em`;

    // One canvas lies behind the picture, the play controls and the details.
    const gap = below && part("bar").offsetHeight / em;
    const parts = form.parts.map((one) => {
      const box = one.box[1] > form.height ? one.box.with(1, one.box[1] + gap) : one.box;
      return { ...one, ...scene.contents[one.content], box };
    });
    const pixels = em * devicePixelRatio;
    canvas.width = Math.round(form.width * pixels);
    canvas.height = Math.round((form.height + gap + below) * pixels);
    const context = canvas.getContext("2d");
    context.scale(pixels, pixels);
    const { color: ink, backgroundColor: paper } = getComputedStyle(root);
    const mixed = (share) => `color-mix(in srgb, ${ink} ${share}%, ${paper})`;
    const theme = { ink, paper, muted: mixed(70), faint: mixed(32) };
    return { ...form, parts, em, pixels, scene, open, context, theme };
  }

  function repaint() {
    pending = null;
    if (!playback.scene) return;
    const { scene, state, strokes } = playback;
    updateControls(playback);
    if (stale || scene !== root.layout?.scene || state.details !== root.layout.open) {
      root.layout = measure(scene, state.details);
      stale = false;
    }
    const written = draw(root.layout, state, strokes);
    if (!playback.clock) {
      // Both are on the one element, which a question hides while it waits.
      set(part("text"), { textContent: written.join("\n"), ariaLabel: scene.description });
      placeStops(part("stops"), hands);
    }
    root.dataset.frame = state.frame;
  }

  const schedule = () => (pending ??= Promise.resolve().then(repaint));
  function remeasure() {
    stale = true;
    schedule();
  }
  close.onclick = () => playback.dismiss();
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
  slider.oninput = () => playback.scrub(slider.valueAsNumber);
  slider.onchange = () => playback.settle();
  root.onkeydown = (event) => pressKey(event, playback);

  const resizing = new ResizeObserver(() => requestAnimationFrame(remeasure));
  const theming = new MutationObserver(remeasure);
  resizing.observe(root);
  theming.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  playback.views.add(schedule);
  addEventListener("resize", remeasure);
  schedule();
  return () => {
    resizing.disconnect();
    theming.disconnect();
    playback.views.delete(schedule);
    removeEventListener("resize", remeasure);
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
