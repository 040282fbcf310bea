// Draws one state of a solved form: its panels, their frames and its text. So does _still.py.
import { Marks, toPixels } from "./marks.js";
import { layersOf, shows, words } from "./unpack.js";

const LEADING = 1.3;
const SHARES = { left: 0, center: 0.5, right: 1 };
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const overlap = (a, b) =>
  a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** A form in pixels. `gap` pixels, for the play controls, come before the details. */
export function inPixels(scene, form, em, gap) {
  const down = (top) => top * em + (top > form.height ? gap : 0);
  const panels = form.places.map((place) => {
    const [left, top, width, height] = place.box;
    const box = [left * em, down(top), width * em, height * em];
    return { ...place, ...scene.panels[place.panel], box, margin: place.margin * em };
  });
  const writings = form.writings.map((writing) => {
    const [left, top, width] = [writing.left * em, down(writing.top), writing.width * em];
    return { ...writing, text: scene.texts[writing.text], left, top, width };
  });
  return { em, panels, writings };
}

class Painter extends Marks {
  written = [];

  /** The text's lines at this width in the given look. Past `most` lines it ends in an ellipsis. */
  wrap(text, width, most, { bold, size = 1 }) {
    this.c.font = `${bold ? "bold " : ""}${size * this.em}px system-ui, sans-serif`;
    const fits = (line) => this.c.measureText(line).width <= 1.03 * width + 0.5;
    const lines = [];
    for (const paragraph of text.split("\n")) {
      let line = "";
      for (const word of paragraph.split(/(?= )/).flatMap((w) => (fits(w.trim()) ? w : [...w]))) {
        if (line && !fits(line + word)) (lines.push(line), (line = word.trimStart()));
        else line += word;
      }
      lines.push(line);
    }
    if (lines.length <= most) return lines;
    const last = [...lines[most - 1]];
    while (last.length > 1 && !fits(`${last.join("")}…`)) last.pop();
    return [...lines.slice(0, most - 1), `${last.join("")}…`];
  }

  write(lines, left, top, width, { align, color, halo, size = 1 }) {
    const { c, em } = this;
    Object.assign(c, { textAlign: align, fillStyle: this.color(color), lineJoin: "round" });
    Object.assign(c, { strokeStyle: this.theme.paper, lineWidth: em / 4 });
    lines.forEach((line, k) => {
      const at = [left + SHARES[align] * width, top + ((k + 0.5) * LEADING + 0.35) * size * em];
      if (halo) c.strokeText(line, ...at, width + 1);
      c.fillText(line, ...at, width + 1);
    });
    this.written.push(lines.join(" "));
  }

  writing(writing) {
    const { left, top, width, upright } = writing;
    const lines = this.wrap(words(writing.text, this.state), width, writing.lines, writing);
    if (!upright) return this.write(lines, left, top, width, writing);
    this.c.save();
    this.c.transform(0, -1, 1, 0, left, top + width);
    this.write(lines, 0, 0, width, writing);
    this.c.restore();
  }

  /** A text layer, kept inside its panel and clear of the texts before it. */
  text(layer, xy, { box: [left, top, width, height], margin }) {
    const { em, taken } = this;
    const room = Math.min(layer.outside ? margin - 0.4 * em : width, (layer.room ?? 1e3) * width);
    const look = layer.outside ? { ...layer, align: "left" } : layer;
    for (let k = 0; k < xy.length; k += 2) {
      const text = words(layer.text, this.state, k / 2);
      const [x, y] = [xy[k] + layer.offset[0] * em, xy[k + 1] + layer.offset[1] * em];
      if (!text || Number.isNaN(x + y)) continue;
      const lines = this.wrap(text, room, layer.room ? 1 : 3, layer);
      const wide = Math.min(room, Math.max(...lines.map((line) => this.c.measureText(line).width)));
      const high = (lines.length * LEADING - 0.15) * em;
      const inside = clamp(x - SHARES[layer.align] * wide, left, left + width - wide);
      const start = layer.outside ? left + width + 0.4 * em : inside;
      const boxes = Array.from({ length: xy.length > 2 ? 1 : 26 }, (_, j) => {
        const at = y - high / 2 + (j >> 1) * (j % 2 ? 0.4 : -0.4) * em;
        return [start, clamp(at, top - 0.3 * em, top + height + 0.3 * em - high), wide, high];
      });
      const free = boxes.find((box) => !taken.some((other) => overlap(box, other)));
      if (!free) continue;
      taken.push(free);
      this.write(lines, start, free[1] - 0.075 * em, wide, look);
    }
  }

  panel(panel) {
    const { c, em } = this;
    const [left, top, width, height] = panel.box;
    this.taken = [];
    for (const layer of layersOf(panel, this.state)) {
      const pad = panel.frame === "box" || layer.kind === "image" ? 0 : 0.4 * em;
      c.save();
      c.beginPath();
      c.rect(...[left - pad, top - pad, width + 2 * pad, height + 2 * pad].map(Math.round));
      if (layer.kind !== "text") c.clip(); // whole pixels clip much faster
      c.globalAlpha = layer.alpha ?? 1;
      this[layer.kind]?.(layer, layer.xy && toPixels(panel, layer.xy.data, this.state), panel);
      c.restore();
    }
    if (!panel.frame) return;
    const [right, bottom] = [left + width, top + height];
    c.beginPath();
    const rim = [left, top, left, bottom, right, bottom, right, top, left, top];
    this.trace(rim, 0, panel.frame === "box" ? 10 : 6);
    for (const at of panel.x_ticks) c.rect(left + at * width, bottom, 0, em / 4);
    for (const at of panel.y_ticks) c.rect(left, bottom - at * height, -em / 4, 0);
    Object.assign(c, { strokeStyle: this.theme.faint, lineWidth: Math.max(1, em / 15) }).stroke();
  }
}

/** Draws what shows, with the strokes that the kernel has yet to answer. Returns the text. */
export function draw(context, { em, panels, writings }, state, theme, strokes) {
  const painter = new Painter(context, em, state, theme);
  context.fillStyle = theme.paper;
  context.fillRect(0, 0, 1e5, 1e5);
  for (const writing of writings) if (shows(writing, state)) painter.writing(writing);
  for (const panel of panels.filter((panel) => shows(panel, state))) {
    painter.panel(panel);
    for (const { points, color } of strokes.filter((stroke) => stroke.panel === panel.name)) {
      painter.points(
        { color, size: 0.55, marker: "circle" },
        toPixels(panel, points.flat(), state),
      );
    }
  }
  return painter.written.filter(Boolean);
}
