// Draws one state of a scene on a canvas. _still.py does the same with matplotlib.
import { layersOf, shows, words } from "./unpack.js";

const FAMILY = '"DejaVu Sans", "Helvetica Neue", Arial, sans-serif';
const CLIPPED = ["points", "lines", "ellipses"];
const SIDES = { square: 0.5, diamond: Math.SQRT1_2 };

/** Fractions of a panel's axes as pixels: x, y, x, y, … */
export function toPixels(panel, data, state) {
  const [left, top, width, height] = panel.box;
  const [a, e] = [state.azimuth, state.elevation].map((angle) => (angle * Math.PI) / 180);
  const [sinA, cosA, sinE, cosE] = [Math.sin(a), Math.cos(a), Math.sin(e), Math.cos(e)];
  const pixels = [];
  for (let k = 0; k < data.length; k += panel.solid ? 3 : 2) {
    let [u, v] = [data[k], data[k + 1]];
    if (panel.solid) {
      const [x, y, z] = [u - 0.5, v - 0.5, data[k + 2] - 0.5];
      [u, v] = [0.5 + cosA * x - sinA * y, 0.5 + sinE * (sinA * x + cosA * y) + cosE * z];
    }
    pixels.push(left + u * width, top + (1 - v) * height);
  }
  return pixels;
}

class Painter {
  constructor(context, size, state, theme) {
    Object.assign(this, { context, size, state, theme, written: [] });
  }

  color(name) {
    return this.theme[name] ?? name;
  }

  write(text, x, y, { align = "center", color = "ink", bold = false, halo = false } = {}) {
    const c = this.context;
    if (!text) return 0;
    c.font = `${bold ? "bold " : ""}${this.size.font}px ${FAMILY}`;
    Object.assign(c, { textAlign: align, fillStyle: this.color(color), lineJoin: "round" });
    Object.assign(c, { strokeStyle: this.theme.paper, lineWidth: 3 });
    text.split("\n").forEach((line, k) => {
      const baseline = y + k * this.size.leading + this.size.font / 3;
      if (halo) c.strokeText(line, x, baseline);
      c.fillText(line, x, baseline);
    });
    return c.measureText(text).width;
  }

  panel(panel) {
    const c = this.context;
    const [left, top, width] = panel.box;
    c.fillStyle = this.theme.paper;
    if (panel.opaque) c.fillRect(...panel.box);
    const title = words(panel.title, this.state);
    this.write(title, left + width / 2, top - 11, { bold: true });
    this.written.push(title);
    for (const layer of layersOf(panel, this.state)) {
      c.save();
      if (CLIPPED.includes(layer.kind)) {
        c.beginPath();
        c.rect(...panel.box.map(Math.round)); // whole pixels clip much faster
        c.clip();
      }
      c.globalAlpha = layer.alpha ?? 1;
      c.beginPath();
      this[layer.kind]?.(layer, layer.xy && toPixels(panel, layer.xy.data, this.state), panel);
      c.restore();
    }
    if (panel.axes) this.axes(panel);
  }

  axes({ box: [left, top, width, height], axes: [x, y] }) {
    const c = this.context;
    const bottom = top + height;
    const frame = new Path2D();
    frame.rect(left, top, width, height);
    for (const [at, label] of x.ticks) {
      frame.rect(left + at * width, bottom, 0, 3);
      this.write(label, left + at * width, bottom + 11);
    }
    const widths = y.ticks.map(([at, label]) => {
      frame.rect(left - 3, bottom - at * height, 3, 0);
      return this.write(label, left - 5, bottom - at * height, { align: "right" });
    });
    this.write(x.label, left + width / 2, bottom + (x.ticks.length ? 26 : 10));
    c.save();
    c.translate(left - Math.max(-5, ...widths) - 15, top + height / 2);
    c.rotate(-Math.PI / 2);
    this.write(y.label, 0, 0);
    c.restore();
    Object.assign(c, { strokeStyle: this.theme.faint, lineWidth: 1 }).stroke(frame);
    this.written.push(x.label, y.label);
  }

  image({ values, colors, extent, smooth }, _, panel) {
    const [rows, columns, channels] = values.shape;
    const bitmap = new ImageData(columns, rows);
    for (let k = 0; k < rows * columns; k++) {
      const [source, at] = colors ? [colors.data, 4 * values.data[k]] : [values.data, channels * k];
      for (let j = 0; j < 4; j++) bitmap.data[4 * k + j] = j === channels ? 255 : source[at + j];
    }
    const sheet = new OffscreenCanvas(columns, rows);
    sheet.getContext("2d", { willReadFrequently: true }).putImageData(bitmap, 0, 0);
    const [x0, y0, x1, y1] = toPixels(panel, extent.flat(), this.state);
    this.context.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
    this.context.imageSmoothingEnabled = smooth;
    this.context.drawImage(sheet, 0, 0, 1, 1);
  }

  points({ color, size, edge, marker }, xy) {
    const c = this.context;
    Object.assign(c, {
      lineWidth: 1.5,
      strokeStyle: this.color(edge),
      fillStyle: this.color(color),
    });
    const r = size * (SIDES[marker] ?? 0.5);
    for (let k = 0; k < xy.length; k += 2) {
      const [x, y] = [xy[k], xy[k + 1]];
      c.beginPath();
      if (marker === "circle") c.arc(x, y, r, 0, 2 * Math.PI);
      else if (marker === "square") c.rect(x - r, y - r, size, size);
      else
        for (const [i, j] of [
          [r, 0],
          [0, r],
          [-r, 0],
          [0, -r],
        ])
          c.lineTo(x + i, y + j);
      if (marker === "diamond") c.closePath();
      if (Array.isArray(color)) c.fillStyle = color[k / 2];
      if (color) c.fill();
      if (edge) c.stroke();
    }
  }

  lines(layer, xy) {
    const c = this.context;
    const vertices = layer.xy.shape.at(-2);
    const shown = Math.min(vertices, layer.upto?.data[0] ?? vertices);
    Object.assign(c, { strokeStyle: this.color(layer.color), fillStyle: this.color(layer.color) });
    Object.assign(c, { lineWidth: layer.width, lineJoin: "round" });
    c.setLineDash(layer.dashed ? [6, 4] : []);
    for (let start = 0; start < xy.length; start += 2 * vertices) {
      const end = start + 2 * shown;
      // Where a metric is flat, most of its segments are too short to see.
      const [dx, dy] = [xy[end - 2] - xy[start], xy[end - 1] - xy[start + 1]];
      if (vertices === 2 && !(Math.hypot(dx, dy) > 0.3)) continue;
      c.beginPath();
      for (let k = start; k < end; k += 2) {
        c[k === start || Number.isNaN(xy[k - 2] + xy[k - 1]) ? "moveTo" : "lineTo"](
          xy[k],
          xy[k + 1],
        );
      }
      c.stroke();
      if (layer.arrow) this.arrowhead(...xy.slice(end - 4, end));
    }
  }

  arrowhead(x0, y0, x, y) {
    const length = Math.hypot(x - x0, y - y0);
    const [u, v] = [(x - x0) / length, (y - y0) / length];
    this.context.beginPath();
    for (const [along, across] of [
      [2, 0],
      [-8, 4.5],
      [-8, -4.5],
    ]) {
      this.context.lineTo(x + along * u - across * v, y + along * v + across * u);
    }
    this.context.fill();
  }

  ellipses({ radii, color, width }, xy, { box }) {
    const c = this.context;
    Object.assign(c, { strokeStyle: this.color(color), lineWidth: width });
    for (let k = 0; k < xy.length / 2; k++) {
      const axes = Array.from(
        radii.data.subarray(4 * k, 4 * k + 4),
        (r, j) => r * (j % 2 ? -box[3] : box[2]),
      );
      c.save();
      c.transform(...axes, xy[2 * k], xy[2 * k + 1]);
      c.beginPath();
      c.arc(0, 0, 1, 0, 2 * Math.PI);
      c.restore();
      c.stroke();
    }
  }

  text(layer, [x, y]) {
    const text = words(layer.text, this.state);
    this.write(text, x + layer.offset[0], y + layer.offset[1], layer);
    if (!Number.isNaN(x + y)) this.written.push(text);
  }
}

/** Draws the panels that show, and returns the text on them. */
export function draw(context, panels, size, state, theme) {
  const painter = new Painter(context, size, state, theme);
  context.fillStyle = theme.paper;
  context.fillRect(0, 0, size.width, size.height);
  for (const panel of panels) if (shows(panel, state)) painter.panel(panel);
  return painter.written.filter(Boolean);
}
