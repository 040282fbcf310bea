// What a mouse, pen or finger does on the picture: point, turn, click, drag and paint.
// A point is in ems on the canvas. A place is in fractions of a panel's axes, so a new scene
// cannot upset it.
import { clamp } from "./draw.js";
import { camera, project, runs } from "./marks.js";
import { layersOf, shows } from "./unpack.js";

const BEHIND = 0.25; // what an em of depth counts, so that a hill's face wins over what it hides
const CURSORS = { drag: "move", turn: "grab", click: "crosshair", paint: "crosshair" };
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const inside = (place) => place.every((u) => u >= 0 && u <= 1);
const placeIn = ({ box: [left, top, width, height] }, [x, y]) => [
  (x - left) / width,
  1 - (y - top) / height,
];
export const named = (panels, name) => panels?.find((panel) => panel.name === name);

export const turned = ({ azimuth, elevation }, right, down) => ({
  azimuth: Math.round(azimuth + right) % 360,
  elevation: clamp(Math.round(elevation + down), -90, 90),
});

/** Follows the pointer on the canvas of `root`. Returns what the keyboard needs to do the same. */
export function followPointer(canvas, root, playback) {
  let held = null; // the gesture that is under way

  const panels = () => root.layout.parts.filter((one) => one.name && shows(one, playback.state));

  /** With no kernel: the handle of this panel whose places were all worked out beforehand. */
  const prepared = ({ name }) =>
    !playback.live &&
    named(playback.preview?.contents, name)?.layers.find(
      ({ kind, xy }) => kind === "handle" && xy.keys.includes("place"),
    );

  /** What a press on the panel itself does, if anything answers it. */
  const actionOf = (panel) => (playback.live ? panel.action : prepared(panel) && "click");

  /** The item of a layer that is nearest a point, within `reach` ems. `behind` prices depth. */
  function nearest([x, y], panel, { xy, reach = 1.4, along }, behind = 0) {
    let index = null;
    project(panel, xy.data, playback.state).forEach(([u, v, , back], k) => {
      const aside = Math.hypot(along === "y" ? 0 : u - x, along === "x" ? 0 : v - y);
      const distance = aside + behind * back;
      if (distance < reach) [index, reach] = [k, distance];
    });
    return index;
  }

  /** What lies at a point: a panel, the items there by key, a handle, and what a press would do. */
  function at(point) {
    const panel = panels().find((one) => inside(placeIn(one, point)));
    const found = { panel, targets: {} };
    if (!panel) return found;
    for (const layer of layersOf(panel, playback.state)) {
      const { key, kind, xy } = layer;
      const index = key && nearest(point, panel, layer);
      if (index == null) continue;
      if (kind === "targets") found.targets[key] = index;
      else if (playback.live || prepared(panel)?.key === key) {
        Object.assign(found, { handle: { key, index }, xy });
      }
    }
    return { ...found, action: found.handle ? "drag" : actionOf(panel) || (panel.solid && "turn") };
  }

  /** The place where the gesture is now. A handle moves in the plane of the screen. */
  function place() {
    const { panel, handle, xy, start, point, state } = held;
    if (!handle) return placeIn(named(panels(), panel.name) ?? panel, point);
    const [right, up] = camera(panel, state);
    const [[u0, v0], [u, v]] = [placeIn(panel, start), placeIn(panel, point)];
    const from = runs([...xy.data], right.length)[handle.index];
    const moved = (at, j) => at + (u - u0) * right[j] + ((v - v0) * up[j]) / panel.stretch;
    return from.map((at, j) => clamp(moved(at, j), 0, 1));
  }

  /** Asks the kernel. With none, it shows what was worked out for the nearest place. */
  function send(kind, places, moving = false) {
    const { panel, handle, point } = held;
    if (!playback.live) {
      playback.scrub(playback.read.frame);
      const everywhere = { ...prepared(panel), reach: Infinity };
      return playback.look({ place: nearest(point, panel, everywhere, BEHIND) });
    }
    const [start, end] = panel.limits;
    const points = places.map((place) => place.map((u, j) => start[j] + u * (end[j] - start[j])));
    const form = root.layout.width;
    return playback.ask({ kind, panel: panel.name, points, moving, form, ...handle });
  }

  /** Adds ink. Until the kernel answers, a stroke shows as one more layer of its panel. */
  function paint() {
    if (!held.stroke) {
      const { panel, state } = held;
      const color = named(layersOf(panel, state), "pen")?.color ?? "muted";
      held.stroke = { panel: panel.name, kind: "points", xy: { data: [] }, color, size: 0.55 };
      playback.strokes.push(held.stroke);
    } else if (apart(held.point, held.inked) < 0.4) return;
    held.inked = held.point;
    held.stroke.xy.data.push(...place());
    playback.changed();
  }

  /** A stroke ends when the pen is lifted, and when it leaves its panel. */
  function endStroke() {
    const { stroke } = held;
    if (stroke) stroke.id = send("stroke", runs(stroke.xy.data, 2));
    held.stroke = null;
  }

  /** Begins a gesture, and returns the handle that it holds, if any. */
  function press(point) {
    release();
    held = { ...at(point), start: point, point, state: playback.state };
    if (held.action === "drag") playback.pause();
    if (held.action === "paint") paint();
    return held.handle;
  }

  function move(point) {
    if (!held) {
      const { action, targets } = at(point);
      canvas.style.cursor = CURSORS[action] ?? (Object.keys(targets).length ? "pointer" : "");
      return playback.point(targets);
    }
    const { panel, action, start, state } = held;
    held.point = point;
    held.moved ||= apart(point, start) > 0.3;
    if (action === "paint") return inside(place()) ? paint() : endStroke();
    if (!held.moved) return;
    if (action === "drag") send("drag", [place()], true);
    else if (panel?.solid) {
      playback.look(turned(state, 10 * (point[0] - start[0]), 10 * (point[1] - start[1])));
    }
  }

  function release() {
    if (!held) return;
    const { panel, action, moved, targets } = held;
    if (action === "paint") endStroke();
    else if (action === "drag" && moved) send("drag", [place()]);
    else if (moved) playback.settle();
    else if (panel && actionOf(panel) === "click") {
      held.handle = null;
      playback.pause();
      send("click", [place()]);
    } else if (action !== "drag") playback.pin(targets);
    held = null;
  }

  const holds = () => ["drag", "paint"].includes(held?.action);
  const pointOf = (event) => [event.offsetX / root.layout.em, event.offsetY / root.layout.em];
  const on = (name, handler) =>
    canvas.addEventListener(name, (event) => root.layout && event.isPrimary && handler(event));
  on("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    press(pointOf(event));
  });
  on("pointermove", (event) => move(pointOf(event)));
  on("pointerup", release);
  on("pointercancel", () => {
    if (!held) return;
    if (!holds()) move(held.start); // a scroll is no turn
    held.moved = true; // nor is it a click
    release();
  });
  on("pointerleave", () => playback.point({}));
  // A finger that sets off up or down scrolls the page, unless it is on a handle or paints.
  const hold = (event) => holds() && event.preventDefault();
  canvas.addEventListener("touchstart", hold, { passive: false });
  return { playback, panels, actionOf, press, move, release };
}
