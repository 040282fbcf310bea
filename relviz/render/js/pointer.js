// What a mouse, pen or finger does on the canvas: point, rotate, probe and paint.
import { toPixels } from "./draw.js";
import { layersOf, shows } from "./unpack.js";

const inside = ([x, y], [left, top, width, height]) =>
  x >= left && x <= left + width && y >= top && y <= top + height;
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The items nearest a point, by key. */
function targetsAt(point, panels, state) {
  const found = {};
  for (const panel of panels) {
    for (const { kind, xy, key, reach, along } of layersOf(panel, state)) {
      if (kind !== "targets") continue;
      const pixels = toPixels(panel, xy.data, state);
      let nearest = reach;
      for (let k = 0; k < pixels.length; k += 2) {
        const [dx, dy] = [pixels[k] - point[0], pixels[k + 1] - point[1]];
        const distance = Math.hypot(dx * along.includes("x"), dy * along.includes("y"));
        if (distance < nearest) [nearest, found[key]] = [distance, k / 2];
      }
    }
  }
  return found;
}

export function turn(playback, right, down) {
  const { azimuth, elevation } = playback.state;
  playback.look({
    azimuth: Math.round(azimuth + right) % 360,
    elevation: Math.max(-90, Math.min(90, Math.round(elevation + down))),
  });
}

/** Drops the pinned items and the probe. */
export function letGo(playback) {
  const layers = playback.scene.panels.flatMap((panel) => panel.layers);
  const kept = Object.entries(playback.view).filter(([key]) => !layers.some((k) => k.key === key));
  Object.assign(playback, { view: Object.fromEntries(kept), hover: {} });
  playback.changed();
  playback.settle();
  if (playback.overlay.length) playback.model.send({ panel: null });
}

export function followPointer(canvas, playback) {
  let stroke = null;

  function locate({ clientX, clientY }) {
    const { left, top, width } = canvas.getBoundingClientRect();
    const scale = playback.scene.size.width / width;
    const point = [(clientX - left) * scale, (clientY - top) * scale];
    const state = playback.state;
    const panels = playback.scene.panels.filter((p) => shows(p, state) && inside(point, p.box));
    const active = panels.find((p) => p.solid || (p.action && playback.model.send));
    return { point, active, targets: targetsAt(point, panels, state) };
  }

  function hover(targets) {
    if (JSON.stringify(targets) === JSON.stringify(playback.hover)) return;
    playback.hover = targets;
    playback.changed();
  }

  function report(panel, points) {
    const [left, top, width, height] = panel.box;
    const fractions = points.map(([x, y]) => [(x - left) / width, 1 - (y - top) / height]);
    // Wet ink stays until the new picture replaces it, or until it is clear that none is coming.
    if (panel.action === "paint") setTimeout(() => stroke || playback.changed(), 1500);
    else playback.jump(playback.frame);
    playback.model.send({ panel: playback.scene.panels.indexOf(panel), points: fractions });
  }

  function paint(point) {
    if (!inside(point, stroke.panel.box)) return;
    stroke.points.push(point);
    const context = canvas.getContext("2d");
    context.fillStyle = stroke.ink;
    context.beginPath();
    context.arc(...point, 4, 0, 2 * Math.PI);
    context.fill();
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!playback.scene || event.button) return;
    const { point, active } = locate(event);
    stroke = { panel: active, start: point, points: [], camera: playback.state };
    canvas.setPointerCapture(event.pointerId);
    if (active?.action !== "paint") return;
    stroke.ink = [...layersOf(active, playback.state)].find((k) => k.name === "pen")?.color;
    paint(point);
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!playback.scene) return;
    const { point, active, targets } = locate(event);
    if (stroke?.panel?.solid) {
      const { start, camera } = stroke;
      const now = playback.state;
      const right = camera.azimuth + 0.7 * (point[0] - start[0]) - now.azimuth;
      turn(playback, right, camera.elevation + 0.7 * (point[1] - start[1]) - now.elevation);
    } else if (stroke?.panel?.action === "paint") {
      if (apart(point, stroke.points.at(-1)) >= 6) paint(point);
    } else {
      const pointing = Object.keys(targets).length ? "pointer" : "";
      canvas.style.cursor = active ? (active.solid ? "grab" : "crosshair") : pointing;
      hover(targets);
    }
  });

  canvas.addEventListener("pointerup", (event) => {
    if (!stroke) return;
    const { panel, start, points } = stroke;
    const { point, targets } = locate(event);
    stroke = null;
    if (panel?.action === "paint") report(panel, points);
    else if (apart(point, start) > 6) playback.settle();
    else if (panel?.action) report(panel, [start]);
    else if (!Object.keys(targets).length) letGo(playback);
    else {
      playback.look(targets);
      playback.settle();
    }
  });

  canvas.addEventListener("pointercancel", () => (stroke = null));
  canvas.addEventListener("pointerleave", () => hover({}));
  // A finger scrolls the page, except where dragging means something.
  const holdPage = (event) =>
    playback.scene && locate(event.touches[0]).active && event.preventDefault();
  canvas.addEventListener("touchstart", holdPage, { passive: false });
}
