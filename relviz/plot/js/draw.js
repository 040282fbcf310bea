// Draws one state of a solved form, in ems: its panels and its text. So does _still.py.
import { css, MARKS, project } from "./marks.js";
import { layersOf, shows, words } from "./unpack.js";

const LEADING = 1.3;
const SHARES = { left: 0, center: 0.5, right: 1 };
const PX = 16; // browsers measure tiny type badly, so text is set in this size and then scaled
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const widthOf = (c, line) => c.measureText(line).width / PX;
const overlap = (a, b) =>
  a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];

/** The text's lines at this width, in the font that it sets. Past `most` it ends in an ellipsis. */
function wrap(c, text, width, bold, most) {
  c.font = `${bold ? "bold" : ""} ${PX}px system-ui, sans-serif`;
  const fits = (line) => widthOf(c, line) <= 1.03 * width;
  const lines = [];
  for (const paragraph of text.split("\n")) {
    let line = "";
    // Each word keeps the space before it. Only one that is too wide alone falls into letters.
    for (const word of paragraph.split(/(?= )/)) {
      for (const piece of fits(word.trim()) ? [word] : word) {
        if (line && !fits(line + piece)) {
          lines.push(line);
          line = piece.trimStart();
        } else line += piece;
      }
    }
    lines.push(line);
  }
  if (lines.length > most) lines[most - 1] = lines[most - 1].replace(/.?$/u, "…");
  return lines.slice(0, most);
}

/** Draws what shows, with the strokes that the kernel has yet to answer. Returns the text. */
export function draw({ context: c, pixels, theme, parts }, state, strokes) {
  const written = [];
  const themed = (color) => theme[color] ?? color;

  /** Writes the lines in a box, in the font that `wrap` has set. */
  function write(lines, [left, top, width], { align, color, halo, upright, size = 1 }) {
    c.save();
    c.translate(left, top);
    if (upright) c.rotate(-Math.PI / 2);
    c.scale(size / PX, size / PX);
    const room = (width * PX) / size;
    Object.assign(c, { textAlign: align, fillStyle: css(themed(color)) });
    Object.assign(c, { strokeStyle: theme.paper, lineWidth: PX / 4 });
    lines.forEach((line, k) => {
      const at = [SHARES[align] * room, (k * LEADING + 1) * PX];
      if (halo) c.strokeText(line, ...at, room);
      c.fillText(line, ...at, room);
    });
    c.restore();
    written.push(lines.join(" "));
  }

  /** A text layer, kept inside its panel or its margin, and clear of the boxes that are taken. */
  function tags(layer, points, { box, margin, taken }) {
    let [left, top, width, height] = box;
    if (layer.outside) [left, width] = [left + width + 0.4, margin - 0.4];
    const room = Math.min(width, (layer.room ?? Infinity) * box[2]);
    points.forEach(([x, y], k) => {
      const text = words(layer.text, state, k);
      if (!text || Number.isNaN(x + y)) return;
      const lines = wrap(c, text, room, layer.bold, layer.room ? 1 : 3);
      const wide = Math.max(...lines.map((line) => widthOf(c, line)));
      const high = lines.length * LEADING - 0.15;
      x = clamp(x + layer.offset[0] - SHARES[layer.align] * wide, left, left + width - wide);
      y += layer.offset[1] - high / 2;
      const free = (points.length > 1 ? [0] : layer.steps)
        .map((step) => [x, clamp(y + step, top - 0.3, top + height + 0.3 - high), wide, high])
        .find((own) => !taken.some((other) => overlap(own, other)));
      if (!free) return;
      taken.push(free);
      write(lines, free, layer);
    });
  }

  function marks(layer, points, panel) {
    const { box: [left, top, width, height], overhang } = panel;
    const area = [left - overhang, top - overhang, width + 2 * overhang, height + 2 * overhang];
    c.save();
    c.beginPath();
    c.resetTransform();
    c.rect(...area.map((at) => Math.round(at * pixels))); // whole pixels clip much faster
    c.clip();
    c.scale(pixels, pixels);
    Object.assign(c, { globalAlpha: layer.alpha ?? 1, lineWidth: layer.width ?? 1 / pixels });
    const look = { ...layer, color: themed(layer.color), edge: themed(layer.edge) };
    MARKS[layer.kind]?.(c, look, points, panel, state);
    c.restore();
  }

  function drawPanel(panel) {
    const ink = strokes.filter((stroke) => stroke.panel === panel.name);
    for (const layer of [...layersOf(panel, state), ...ink]) {
      const put = layer.kind === "text" ? tags : marks;
      put(layer, project(panel, layer.xy.data, state), panel);
    }
  }

  Object.assign(c, { fillStyle: theme.paper, lineJoin: "round" });
  c.fillRect(0, 0, 1e4, 1e4);
  for (const part of parts.filter((one) => shows(one, state))) {
    const { text, box, size, bold, lines } = part;
    if (text) write(wrap(c, words(text, state), box[2] / size, bold, lines), box, part);
    else drawPanel({ ...part, taken: [], farSlopes: [] });
  }
  return written.filter(Boolean);
}
