// What a mouse, pen or finger does on the picture: point, turn, click, drag and paint.
// A gesture holds its panel's name and fractions of its axes, so a new scene cannot upset it.
import { clamp } from "./draw.js";
import { camera, runs, seen } from "./marks.js";
import { layersOf, shows } from "./unpack.js";

const BEHIND = 0.25; // what a pixel of depth counts, so that a hill's face wins over what it hides
const namesake = (panel, panels) => panels?.find(({ name }) => name === panel?.name);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The point, kept inside a box; with no point, the box's middle. */
export function within([left, top, width, height], [x, y] = [left + width / 2, top + height / 2]) {
  return [clamp(x, left + 1, left + width - 1), clamp(y, top + 1, top + height - 1)];
}

export class Hands {
  layout = null; // the form on show, in pixels
  held = null; // the gesture that is under way

  constructor(playback) {
    this.playback = playback;
  }

  /** The panels on show. */
  get panels() {
    const { state } = this.playback;
    return this.layout.panels.filter((panel) => panel.name && shows(panel, state));
  }

  /** The item of a layer that is nearest a point, within `reach` ems. `behind` prices depth. */
  nearest([x, y], panel, { xy, reach = 1.4, along = "xy" }, behind = 0) {
    let [index, least] = [null, reach * this.layout.em];
    seen(panel, xy.data, this.playback.state).forEach(([u, v, back], k) => {
      const aside = Math.hypot(along === "y" ? 0 : u - x, along === "x" ? 0 : v - y);
      const distance = aside + behind * back;
      if (distance < least) [index, least] = [k, distance];
    });
    return index;
  }

  /** What lies at a point: a panel, the items there by key, a handle, and what a press would do. */
  at(point) {
    const { state, live } = this.playback;
    const panel = this.panels.find(({ box }) => apart(point, within(box, point)) === 0);
    const found = { panel, targets: {} };
    for (const layer of panel ? layersOf(panel, state) : []) {
      const index = layer.key && this.nearest(point, panel, layer);
      if (index == null) continue;
      if (layer.kind === "targets") found.targets[layer.key] = index;
      else if (live || this.places(panel)?.key === layer.key) found.handle = { layer, index };
    }
    const action = found.handle ? "drag" : (live && panel?.action) || (panel?.solid && "turn");
    return { ...found, action: action || (this.places(panel) && "click") };
  }

  /** With no kernel: the handle of this panel whose places were all worked out beforehand. */
  places(panel) {
    const same = namesake(panel, this.playback.touched?.panels);
    return same?.layers.find(({ kind, xy }) => kind === "handle" && xy.keys.includes("place"));
  }

  /** Shows what was worked out for the place that is nearest the gesture. */
  recall() {
    const { held, playback } = this;
    const panel = namesake(held.panel, this.panels);
    const { xy } = this.places(panel);
    const place = this.nearest(held.point, panel, { xy, reach: Infinity }, BEHIND * panel.box[2]);
    playback.scrub(playback.read.frame);
    playback.look({ place });
  }

  hover(targets) {
    if (JSON.stringify(targets) === JSON.stringify(this.playback.hover)) return;
    this.playback.hover = targets;
    this.playback.changed();
  }

  press(point, { panel, action, handle } = this.at(point)) {
    const { playback } = this;
    this.held = { panel, action, handle, start: point, point, camera: playback.state };
    if (action === "drag") playback.pause();
    if (action === "paint") this.move(point);
  }

  /** Adds ink. Until the kernel answers, a stroke shows as one more layer of its panel. */
  paint() {
    const { held, playback } = this;
    if (!held.stroke) {
      const { panel } = held;
      const color = layersOf(panel, playback.state).find((k) => k.name === "pen")?.color ?? "muted";
      held.stroke = { panel: panel.name, kind: "points", xy: { data: [] }, color, size: 0.55 };
      playback.strokes.push(held.stroke);
    } else if (apart(held.point, held.inked) < 0.4 * this.layout.em) return;
    held.inked = held.point;
    held.stroke.xy.data.push(...this.place);
    playback.changed();
  }

  /** A stroke ends when the pen is lifted, and when it leaves its panel. */
  endStroke() {
    const { stroke } = this.held;
    if (stroke) stroke.id = this.send("stroke", runs(stroke.xy.data, 2));
    this.held.stroke = null;
  }

  /** Where the gesture is now, in fractions of its panel's axes. */
  get place() {
    const { panel, handle, start, point } = this.held;
    const [left, top, width, height] = ((!handle && namesake(panel, this.panels)) || panel).box;
    if (!handle) return [(point[0] - left) / width, 1 - (point[1] - top) / height];
    const [right, up] = camera(panel, this.held.camera);
    const from = runs([...handle.layer.xy.data], right.length)[handle.index];
    const [u, v] = [(point[0] - start[0]) / width, (start[1] - point[1]) / height / panel.stretch];
    return from.map((at, j) => clamp(at + u * right[j] + v * up[j], 0, 1));
  }

  send(kind, places, moving = false) {
    if (!this.playback.live) return this.recall();
    const { panel, handle } = this.held;
    const [start, end] = panel.limits;
    const points = places.map((place) => place.map((u, j) => start[j] + u * (end[j] - start[j])));
    const grip = handle && { key: handle.layer.key, index: handle.index };
    const form = this.layout.width;
    return this.playback.ask({ kind, panel: panel.name, points, moving, form, ...grip });
  }

  move(point) {
    const { held, playback } = this;
    const { em } = this.layout;
    held.point = point;
    held.moved ||= apart(point, held.start) > 0.3 * em;
    if (held.action === "paint") {
      if (this.place.some((u) => u < 0 || u > 1)) this.endStroke();
      else this.paint();
    } else if (held.action === "drag") {
      if (held.moved) this.send("drag", [this.place], true);
    } else if (held.panel?.solid && held.moved) {
      const [right, down] = [0, 1].map((j) => (10 * (point[j] - held.start[j])) / em);
      playback.look(turned(held.camera, right, down));
    }
  }

  release() {
    if (!this.held) return;
    const { panel, action, moved, point } = this.held;
    if (action === "paint") this.endStroke();
    else if (action === "drag" && moved) this.send("drag", [this.place]);
    else if (moved) this.playback.settle();
    else if (this.playback.live ? panel?.action === "click" : this.places(panel)) {
      this.held.handle = null;
      this.playback.pause();
      this.send("click", [this.place]);
    } else if (action !== "drag") this.pin(this.at(point).targets);
    this.held = null;
  }

  /** Keeps these items on show, and lets go of the others, unless the scene always shows one. */
  pin(targets) {
    const { playback } = this;
    const view = { ...playback.view };
    for (const key of playback.scene.targets) if (!(key in playback.scene.view)) delete view[key];
    Object.assign(playback, { view, hover: {} }).settle(targets);
  }
}

export const turned = ({ azimuth, elevation }, right, down) => ({
  azimuth: Math.round(azimuth + right) % 360,
  elevation: clamp(Math.round(elevation + down), -90, 90),
});

export function followPointer(canvas, hands) {
  const CURSORS = { drag: "move", turn: "grab", click: "crosshair", paint: "crosshair" };
  const place = (event) => [event.offsetX, event.offsetY];
  const on = (name, handler) =>
    canvas.addEventListener(name, (event) => hands.layout && event.isPrimary && handler(event));
  on("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    hands.press(place(event));
  });
  on("pointermove", (event) => {
    if (hands.held) return hands.move(place(event));
    const { action, targets } = hands.at(place(event));
    canvas.style.cursor = CURSORS[action] ?? (Object.keys(targets).length ? "pointer" : "");
    hands.hover(targets);
  });
  on("pointerup", () => hands.release());
  on("pointercancel", () => {
    const { held } = hands;
    if (held?.action === "turn") hands.move(held.start); // a scroll is no turn
    if (held) held.moved = true; // nor is it a click
    hands.release();
  });
  on("pointerleave", () => hands.hover({}));
  // A finger that sets off up or down scrolls the page, unless it is on a handle or paints.
  const hold = (event) => ["drag", "paint"].includes(hands.held?.action) && event.preventDefault();
  canvas.addEventListener("touchstart", hold, { passive: false });
}
