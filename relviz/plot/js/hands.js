// What a mouse, pen or finger does on the picture: point, turn, click, drag and paint.
// A gesture holds its panel's name and fractions of its axes, so a new scene cannot upset it.
import { clamp } from "./draw.js";
import { camera, toPixels } from "./marks.js";
import { layersOf, shows } from "./unpack.js";

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Hands {
  held = null;

  /** `layout()` gives the form on show, in pixels. */
  constructor(playback, layout) {
    Object.assign(this, { playback, layout });
  }

  /** The item of a layer that is nearest a point, within `reach` ems. */
  nearest(point, panel, { xy, reach = 1.4 }) {
    const pixels = toPixels(panel, xy.data, this.playback.state);
    let [index, least] = [null, reach * this.layout().em];
    for (let k = 0; k < pixels.length; k += 2) {
      const distance = apart(point, [pixels[k], pixels[k + 1]]);
      if (distance < least) [index, least] = [k / 2, distance];
    }
    return index;
  }

  /** What lies at a point: a panel, the items there by key, a handle, and what a press would do. */
  at(point) {
    const { state, live } = this.playback;
    const inside = ({ box: [left, top, width, height] }) =>
      point[0] >= left && point[0] <= left + width && point[1] >= top && point[1] <= top + height;
    const panel = this.layout().panels.find((p) => p.name && shows(p, state) && inside(p));
    const found = { panel, targets: {} };
    for (const layer of panel ? layersOf(panel, state) : []) {
      const index = layer.key && this.nearest(point, panel, layer);
      if (index == null) continue;
      if (layer.kind === "targets") found.targets[layer.key] = index;
      else if (live) found.handle = { layer, index };
    }
    const action = found.handle ? "drag" : (live && panel?.action) || (panel?.solid && "turn");
    return { ...found, action };
  }

  hover(targets) {
    if (JSON.stringify(targets) === JSON.stringify(this.playback.hover)) return;
    this.playback.hover = targets;
    this.playback.changed();
  }

  press(point, { panel, action, handle } = this.at(point)) {
    const { playback } = this;
    this.held = { panel, action, handle, start: point, camera: playback.state };
    if (action === "drag") playback.pause();
    if (action !== "paint") return;
    const color = layersOf(panel, playback.state).find((k) => k.name === "pen")?.color ?? "muted";
    this.held.stroke = { panel: panel.name, points: [], color };
    playback.strokes.push(this.held.stroke);
    this.move(point);
  }

  /** Where the gesture is now, in fractions of its panel's axes. */
  fractions([x, y]) {
    const { panel, handle, start } = this.held;
    const now = this.layout().panels.find(
      (p) => p.name === panel.name && shows(p, this.playback.state),
    );
    const [left, top, width, height] = (handle ? panel : (now ?? panel)).box;
    if (!handle) return [(x - left) / width, 1 - (y - top) / height];
    const [right, up] = panel.solid
      ? camera(this.held.camera)
      : [
          [1, 0],
          [0, 1],
        ];
    const from = handle.layer.xy.data.subarray(handle.index * right.length);
    const [u, v] = [(x - start[0]) / width, (start[1] - y) / height];
    return right.map((_, j) => clamp(from[j] + u * right[j] + v * up[j], 0, 1));
  }

  send(kind, fractions, moving = false) {
    const { panel, handle } = this.held;
    const [start, end] = panel.limits;
    const points = fractions.map((f) => f.map((u, j) => start[j] + u * (end[j] - start[j])));
    const grip = handle && { key: handle.layer.key, index: handle.index };
    return this.playback.ask({
      kind,
      panel: panel.name,
      points,
      moving,
      form: this.layout().width,
      ...grip,
    });
  }

  move(point) {
    const { held, playback } = this;
    const { em } = this.layout();
    held.moved ||= apart(point, held.start) > 0.3 * em;
    if (held.action === "paint") {
      const spot = this.fractions(point);
      if (spot.some((u) => u < 0 || u > 1) || (held.last && apart(point, held.last) < 0.4 * em))
        return;
      held.last = point;
      held.stroke.points.push(spot);
      playback.changed();
    } else if (held.action === "drag") {
      if (held.moved) this.send("drag", [this.fractions(point)], true);
    } else if (held.panel?.solid && held.moved) {
      const [right, down] = [0, 1].map((j) => (10 * (point[j] - held.start[j])) / em);
      playback.look(turned(held.camera, right, down));
    }
  }

  release(point) {
    const { panel, action, stroke, moved, start } = this.held;
    const { targets } = this.at(point);
    if (action === "paint")
      stroke.id = stroke.points.length ? this.send("stroke", stroke.points) : 0;
    else if (action === "drag" && moved) this.send("drag", [this.fractions(point)]);
    else if (moved) this.playback.settle();
    else if (this.playback.live && panel?.action === "click") {
      this.held.handle = null;
      this.playback.pause();
      this.send("click", [this.fractions(start)]);
    } else if (action !== "drag") this.pin(targets);
    this.held = null;
  }

  /** Keeps these items on show, and lets go of the others. */
  pin(targets) {
    const { playback } = this;
    const kept = Object.entries(playback.view).filter(
      ([key]) => !playback.scene.targets.includes(key),
    );
    Object.assign(playback, { view: Object.fromEntries(kept), hover: {} });
    playback.settle(targets);
  }
}

export const turned = ({ azimuth, elevation }, right, down) => ({
  azimuth: Math.round(azimuth + right) % 360,
  elevation: clamp(Math.round(elevation + down), -90, 90),
});

export function followPointer(canvas, hands) {
  const CURSORS = { drag: "move", turn: "grab", click: "crosshair", paint: "crosshair" };
  let point;
  const on = (name, handler) =>
    canvas.addEventListener(
      name,
      (event) => {
        const { clientX, clientY } = event.touches?.[0] ?? event;
        const { left, top } = canvas.getBoundingClientRect();
        if (name !== "pointercancel") point = [clientX - left, clientY - top];
        if (hands.layout() && event.isPrimary !== false) handler(event);
      },
      { passive: false },
    );
  on("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    hands.press(point);
  });
  on("pointermove", () => {
    if (hands.held) return hands.move(point);
    const { action, targets } = hands.at(point);
    canvas.style.cursor = CURSORS[action] ?? (Object.keys(targets).length ? "pointer" : "");
    hands.hover(targets);
  });
  on("pointerup", () => hands.held && hands.release(point));
  on("pointercancel", () => hands.held && ((hands.held.moved = true), hands.release(point)));
  on("pointerleave", () => hands.hover({}));
  // A finger scrolls the page, except where dragging means something.
  on(
    "touchstart",
    (event) => ["drag", "turn", "paint"].includes(hands.at(point).action) && event.preventDefault(),
  );
}
