// A panel's layers on a canvas, in pixels. _marks.py draws the same with matplotlib.

const SHADES = 6; // of a surface, from face-on to edge-on
const ring = (n, radius, turn = 0) =>
  Array.from({ length: n }, (_, k) => {
    const angle = (2 * Math.PI * k) / n + turn;
    return [Math.sin(angle) * radius(k), -Math.cos(angle) * radius(k)];
  });
const OUTLINES = {
  square: ring(4, () => Math.SQRT1_2, Math.PI / 4),
  diamond: ring(4, () => Math.SQRT1_2),
  star: ring(10, (k) => (k % 2 ? 0.19 : 0.5)),
};
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];

/** The screen's right and up in a cube's coordinates. */
export function camera({ azimuth, elevation }) {
  const [a, e] = [(azimuth * Math.PI) / 180, (elevation * Math.PI) / 180];
  const up = [Math.sin(e) * Math.sin(a), Math.sin(e) * Math.cos(a), Math.cos(e)];
  return [[Math.cos(a), -Math.sin(a), 0], up];
}

/** Fractions of a panel's axes as pixels: x, y, x, y, … */
export function toPixels({ box: [left, top, width, height], solid }, data, state) {
  const [right, up] = camera(state);
  const pixels = [];
  for (let k = 0; k < data.length; k += solid ? 3 : 2) {
    const centred = solid && [data[k] - 0.5, data[k + 1] - 0.5, data[k + 2] - 0.5];
    const u = solid ? 0.5 + dot(centred, right) : data[k];
    const v = solid ? 0.5 + dot(centred, up) : data[k + 1];
    pixels.push(left + u * width, top + (1 - v) * height);
  }
  return pixels;
}

/** A method for each kind of layer, named after it. */
export class Marks {
  constructor(context, em, state, theme) {
    Object.assign(this, { c: context, em, state, theme });
  }

  /** The k-th item's colour, from a name or from rows of RGBA. */
  color(color, k = 0) {
    if (!color?.data) return this.theme[color] ?? color;
    const at = (4 * k) % color.data.length;
    const [r, g, b, a] = color.data.subarray(at, at + 4);
    return `rgb(${r} ${g} ${b} / ${a / 255})`;
  }

  /** Adds the vertices from `start` to `end` to a path. A NaN breaks the line. */
  trace(xy, start, end, path = this.c) {
    for (let k = start; k < end; k += 2) {
      const fresh = k === start || Number.isNaN(xy[k - 2] + xy[k - 1]);
      path[fresh ? "moveTo" : "lineTo"](xy[k], xy[k + 1]);
    }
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
    this.c.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
    this.c.imageSmoothingEnabled = smooth;
    this.c.drawImage(sheet, 0, 0, 1, 1);
  }

  points({ color, size, edge, marker }, xy) {
    const { c, em } = this;
    c.lineWidth = em * Math.min(0.14, size / 8);
    c.strokeStyle = this.color(edge);
    for (let k = 0; k < xy.length; k += 2) {
      c.beginPath();
      if (marker === "circle") c.arc(xy[k], xy[k + 1], (size * em) / 2, 0, 2 * Math.PI);
      for (const [u, v] of OUTLINES[marker] ?? [])
        c.lineTo(xy[k] + u * size * em, xy[k + 1] + v * size * em);
      if (marker !== "circle") c.closePath();
      if (k === 0 || color?.data) c.fillStyle = this.color(color, k / 2);
      if (color) c.fill();
      if (edge) c.stroke();
    }
  }

  lines(layer, xy) {
    const { c, em } = this;
    const vertices = layer.xy.shape.at(-2);
    const shown = Math.min(vertices, layer.upto?.data[0] ?? vertices);
    Object.assign(c, { lineWidth: layer.width * em, lineJoin: "round" });
    c.setLineDash(layer.dashed ? [0.4 * em, 0.3 * em] : []);
    for (let k = 0, start = 0; start < xy.length; k++, start += 2 * vertices) {
      const end = start + 2 * shown;
      const [x0, y0, x, y] = xy.slice(Math.max(start, end - 4), end);
      // Where a metric is flat, most of its segments are too short to see.
      if (shown < 3 && !(Math.hypot(x - x0, y - y0) > 0.3)) continue;
      if (k === 0 || layer.color.data || shown < 3) c.strokeStyle = this.color(layer.color, k);
      c.beginPath();
      this.trace(xy, start, end);
      c.stroke();
      if (!layer.arrow) continue;
      const [u, v] = [x - x0, y - y0].map((d) => (d * em) / Math.hypot(x - x0, y - y0));
      const wing = (side) => [x - 0.5 * u - side * v, y - 0.5 * v + side * u];
      c.beginPath();
      this.trace([x + 0.15 * u, y + 0.15 * v, ...wing(0.3), ...wing(-0.3)], 0, 6);
      c.fillStyle = c.strokeStyle;
      c.fill();
    }
  }

  ellipses({ radii, color, width }, xy, { box }) {
    const { c } = this;
    c.lineWidth = width * this.em;
    for (let k = 0; k < xy.length / 2; k++) {
      const axes = [...radii.data.subarray(4 * k, 4 * k + 4)];
      const matrix = [
        ...axes.map((r, j) => r * (j % 2 ? -box[3] : box[2])),
        xy[2 * k],
        xy[2 * k + 1],
      ];
      if (!matrix.every(Number.isFinite)) continue;
      c.save();
      c.transform(...matrix);
      c.beginPath();
      c.arc(0, 0, 1, 0, 2 * Math.PI);
      c.restore();
      c.strokeStyle = this.color(color, k);
      c.stroke();
    }
  }

  shapes(layer, xy) {
    const size = 2 * layer.xy.shape.at(-2);
    for (let start = 0; start < xy.length; start += size) {
      this.c.beginPath();
      this.trace(xy, start, start + size);
      this.c.fillStyle = this.color(layer.color, start / size);
      this.c.fill();
    }
  }

  /** Faces that look alike are filled as one path, which leaves no seams between them. */
  surface({ xy: { shape, data }, color, alpha }, xy) {
    const [sight, n, paths] = [cross(...camera(this.state)), shape[1], new Map()];
    for (let face = 0; face < shape[0]; face++) {
      const side = (a, b) =>
        [0, 1, 2].map((j) => data[3 * (n * face + a) + j] - data[3 * (n * face + b) + j]);
      const normal = cross(side(2, 0), side(n - 1, 1));
      const facing = dot(normal, sight) / (Math.hypot(...normal) + 1e-12);
      const shade = Math.sign(facing) * Math.ceil(Math.abs(facing) * SHADES);
      if (!paths.has(shade)) paths.set(shade, new Path2D());
      this.trace(xy, 2 * n * face, 2 * n * (face + 1), paths.get(shade));
    }
    this.c.fillStyle = this.color(color);
    for (const [shade, path] of paths) {
      this.c.globalAlpha = Math.min(1, alpha * (SHADES / Math.abs(shade)) ** 0.6);
      if (shade) this.c.fill(path);
    }
  }
}
