// Draws one state of a solved form: its panels, their frames and its text. So does _still.py.
import { Marks, runs, toPixels } from "./marks.js";
import { layersOf, shows, words } from "./unpack.js";

const LEADING = 1.3;
const SHARES = { left: 0, center: 0.5, right: 1 };
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const overlap = (a, b) =>
  a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** A form in pixels. `gap` pixels, for the play controls, come before the details. */
export function inPixels(scene, form, em, gap) {
  const down = (top) => top * em + (top > form.height ? gap : 0);
  const panels = form.panels.map((place) => {
    const [left, top, width, height] = place.box;
    const box = [left * em, down(top), width * em, height * em];
    return { ...place, ...scene.panels[place.panel], box, margin: place.margin * em };
  });
  const texts = form.texts.map((box) => {
    const [left, top, width] = [box.left * em, down(box.top), box.width * em];
    return { ...box, text: scene.texts[box.text], left, top, width };
  });
  return { em, panels, texts };
}

/** Adds text and whole panels to the marks. `written` collects the text, for screen readers. */
class Painter extends Marks {
  written = [];

  /** The text's lines at this width in the given look. Past `most` lines it ends in an ellipsis. */
  wrap(text, width, most, { bold, size = 1 }) {
    this.c.font = `${bold ? "bold " : ""}${size * this.em}px system-ui, sans-serif`;
    const fits = (line) => this.c.measureText(line).width <= 1.03 * width + 0.5;
    const lines = [];
    for (const paragraph of text.split("\n")) {
      let line = "";
      // Each word keeps the space before it. Only one that is too wide alone falls into letters.
      const pieces = paragraph.split(/(?= )/).flatMap((w) => (fits(w.trim()) ? w : [...w]));
      for (const piece of pieces) {
        if (line && !fits(line + piece)) {
          lines.push(line);
          line = piece.trimStart();
        } else line += piece;
      }
      lines.push(line);
    }
    if (lines.length <= most) return lines;
    const last = [...lines[most - 1]];
    while (last.length > 1 && !fits(`${last.join("")}…`)) last.pop();
    return [...lines.slice(0, most - 1), `${last.join("")}…`];
  }

  /** Writes the lines in their box, in the font that `wrap` has set. */
  write(lines, { left, top, width, align, color, halo, upright, size = 1 }) {
    const { c, em } = this;
    c.save();
    if (upright) c.transform(0, -1, 1, 0, left, top + width);
    else c.translate(left, top);
    Object.assign(c, { textAlign: align, fillStyle: this.color(color) });
    Object.assign(c, { strokeStyle: this.theme.paper, lineWidth: em / 4 });
    lines.forEach((line, k) => {
      const at = [SHARES[align] * width, ((k + 0.5) * LEADING + 0.35) * size * em];
      if (halo) c.strokeText(line, ...at, width + 1);
      c.fillText(line, ...at, width + 1);
    });
    c.restore();
    this.written.push(lines.join(" "));
  }

  /** A text layer, kept inside its panel or its margin, and clear of the texts before it. */
  text(layer, xy, { box: [left, top, width, height], margin }) {
    const { em, taken } = this;
    let room = (layer.room ?? 1) * width;
    if (layer.outside) [left, width] = [left + width + 0.4 * em, margin - 0.4 * em];
    room = Math.min(room, width);
    runs(xy, 2).forEach((spot, k) => {
      const text = words(layer.text, this.state, k);
      const [x, y] = spot.map((at, j) => at + layer.offset[j] * em);
      if (!text || Number.isNaN(x + y)) return;
      const lines = this.wrap(text, room, layer.room ? 1 : 3, layer);
      const wide = Math.min(room, Math.max(...lines.map((line) => this.c.measureText(line).width)));
      const high = (lines.length * LEADING - 0.15) * em;
      const start = clamp(x - SHARES[layer.align] * wide, left, left + width - wide);
      // A lone text tries its own level, and then steps above and below it in turn.
      const boxes = Array.from({ length: xy.length > 2 ? 1 : 26 }, (_, j) => {
        const at = y - high / 2 + (j >> 1) * (j % 2 ? 0.4 : -0.4) * em;
        return [start, clamp(at, top - 0.3 * em, top + height + 0.3 * em - high), wide, high];
      });
      const free = boxes.find((box) => !taken.some((other) => overlap(box, other)));
      if (!free) return;
      taken.push(free);
      this.write(lines, { ...layer, left: start, top: free[1] - 0.075 * em, width: wide });
    });
  }

  /** A panel's layers, then any `extra` ones, then its frame. */
  panel(panel, extra) {
    const { c, em, state } = this;
    const [left, top, width, height] = panel.box;
    this.taken = [];
    for (const layer of [...layersOf(panel, state), ...extra]) {
      const pad = layer.kind === "image" ? 0 : panel.overhang * em;
      c.save();
      c.beginPath();
      c.rect(...[left - pad, top - pad, width + 2 * pad, height + 2 * pad].map(Math.round));
      if (layer.kind !== "text") c.clip(); // whole pixels clip much faster
      Object.assign(c, { globalAlpha: layer.alpha ?? 1, lineJoin: "round" });
      this[layer.kind]?.(layer, layer.xy && toPixels(panel, layer.xy.data, state), panel);
      c.restore();
    }
    c.beginPath();
    for (const line of panel.outline) this.trace(toPixels(panel, line.flat(), state));
    Object.assign(c, { strokeStyle: this.theme.faint, lineWidth: Math.max(1, em / 15) }).stroke();
  }
}

/** Draws what shows, with the strokes that the kernel has yet to answer. Returns the text. */
export function draw({ context, em, theme, panels, texts }, state, strokes) {
  const painter = new Painter(context, em, state, theme);
  context.fillStyle = theme.paper;
  context.fillRect(0, 0, 1e5, 1e5);
  for (const box of texts.filter((box) => shows(box, state))) {
    painter.write(painter.wrap(words(box.text, state), box.width, box.lines, box), box);
  }
  for (const panel of panels.filter((panel) => shows(panel, state))) {
    const ink = strokes.filter((stroke) => stroke.panel === panel.name);
    painter.panel(panel, ink);
  }
  return painter.written.filter(Boolean);
}
