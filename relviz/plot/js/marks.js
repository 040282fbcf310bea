// A panel's layers on a canvas, in pixels. _marks.py draws the same with matplotlib.

const ARROWHEAD = [[0.15, 0], [-0.5, 0.3], [-0.5, -0.3]]; // in ems, pointing right
const SHADES = 6; // of a surface, from face-on to edge-on
const LIGHT = [-0.33, 0.27, 0.27]; // from the viewer's upper left, in the camera's axes
const AMBIENT = 0.66;
/** A flat list, cut into runs of `size` numbers. */
export const runs = (values, size) =>
  Array.from({ length: values.length / size }, (_, k) => values.slice(size * k, size * (k + 1)));
const dot = (a, b) => a.reduce((sum, x, j) => sum + x * b[j], 0);
const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];
const same = (a, b) => a.length === b.length && a.every((x, k) => x === b[k]);
let kept; // the ground that was painted last

/** The unit normal of the face that has n corners, from the `first` point of `data` on. */
function normal(data, first, n) {
  const side = (a, b) => [0, 1, 2].map((j) => data[3 * (first + a) + j] - data[3 * (first + b) + j]);
  const across = cross(side(2, 0), side(n - 1, 1));
  const length = Math.sqrt(dot(across, across)) + 1e-12;
  return across.map((x) => x / length);
}

/** The screen's right and up in a panel's coordinates. Only a cube turns with the camera. */
export function camera({ solid }, { azimuth, elevation }) {
  if (!solid) return [[1, 0], [0, 1]];
  const [a, e] = [(azimuth * Math.PI) / 180, (elevation * Math.PI) / 180];
  const up = [Math.sin(e) * Math.sin(a), Math.sin(e) * Math.cos(a), Math.cos(e)];
  return [[Math.cos(a), -Math.sin(a), 0], up];
}

/** Fractions of a panel's axes as pixels: x, y, x, y, … */
export function toPixels(panel, data, state) {
  const [left, top, width, height] = panel.box;
  const [right, up] = camera(panel, state);
  const pixels = [];
  for (let k = 0; k < data.length; k += right.length) {
    let [u, v] = [0.5, 0];
    for (let j = 0; j < right.length; j++) {
      u += right[j] * (data[k + j] - 0.5);
      v += up[j] * (data[k + j] - 0.5);
    }
    pixels.push(left + u * width, top + (0.5 - v * panel.stretch) * height);
  }
  return pixels;
}

/** Each point's place in pixels, and how far back it lies on the floor of a cube. */
export function seen(panel, data, state) {
  const [[x, y]] = camera(panel, state);
  const back = (k) => (panel.solid ? x * data[3 * k + 1] - y * data[3 * k] : 0);
  return runs(toPixels(panel, data, state), 2).map(([u, v], k) => [u, v, back(k)]);
}

/** Draws on a context `c`. Each kind of layer has a method, which gets it and its pixels. */
export class Marks {
  constructor(context, em, state, theme) {
    Object.assign(this, { c: context, em, state, theme });
  }

  /** The k-th item's colour, from a name or from rows of RGBA, which `light` may dim. */
  color(color, k = 0, light = 1) {
    if (!color?.data) return this.theme[color] ?? color;
    const at = (4 * k) % color.data.length;
    const channel = (j) => Math.round(color.data[at + j] * light);
    return `rgba(${channel(0)},${channel(1)},${channel(2)},${color.data[at + 3] / 255})`;
  }

  /** Adds a line through the vertices to a path. A NaN breaks the line. */
  trace(xy, path = this.c) {
    for (let k = 0; k < xy.length; k += 2) {
      const fresh = Number.isNaN(xy[k - 2] + xy[k - 1]); // as it is before the first vertex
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

  /** A marker is a circle, unless it has `corners`. */
  points({ color, size, edge, corners }, xy) {
    const { c } = this;
    const across = size * this.em;
    c.lineWidth = this.em * Math.min(0.14, size / 8);
    c.strokeStyle = this.color(edge);
    runs(xy, 2).forEach(([x, y], k) => {
      c.beginPath();
      if (corners) this.trace(corners.flatMap(([u, v]) => [x + u * across, y - v * across]));
      else c.arc(x, y, across / 2, 0, 2 * Math.PI);
      if (k === 0 || color?.data) c.fillStyle = this.color(color, k);
      if (color) c.fill();
      if (edge) c.stroke();
    });
  }

  lines({ xy: { shape, data }, color, width, dashed, arrow, upto, draped }, xy, panel) {
    const { c, em } = this;
    // A point is out of sight if a slope that faces away covers it, and is no further off.
    const covered = ([x, y, back]) =>
      this.farSlopes.some(
        ([low, high]) => x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1] && back >= low[2],
      );
    const inSight = (at) => (covered(at) ? [NaN, NaN] : at.slice(0, 2));
    if (draped) xy = seen(panel, data, this.state).flatMap(inSight);
    c.setLineDash(dashed ? [0.4 * em, 0.3 * em] : []);
    runs(xy, 2 * shape.at(-2)).forEach((line, k) => {
      // Where a metric is flat, most of its segments are too short to see.
      if (line.length === 4 && !(Math.hypot(line[2] - line[0], line[3] - line[1]) > 0.3)) return;
      c.lineWidth = width * em;
      c.strokeStyle = this.color(color, k);
      c.beginPath();
      const drawn = line.slice(0, upto ? 2 * upto.data[0] : undefined);
      this.trace(drawn);
      c.stroke();
      if (arrow) this.arrowhead(...drawn.slice(-4));
    });
  }

  /** At (x, y), pointing away from (x0, y0). */
  arrowhead(x0, y0, x, y) {
    this.c.save();
    this.c.translate(x, y);
    this.c.rotate(Math.atan2(y - y0, x - x0));
    this.points({ color: this.c.strokeStyle, size: 1, corners: ARROWHEAD }, [0, 0]);
    this.c.restore();
  }

  /** Each is the unit circle, with its two semi-axes as the axes of the canvas. */
  ellipses({ radii, color, width }, xy, { box: [, , wide, high] }) {
    const { c } = this;
    c.lineWidth = width * this.em;
    runs(xy, 2).forEach((centre, k) => {
      const [x1, y1, x2, y2] = radii.data.subarray(4 * k);
      const matrix = [x1 * wide, -y1 * high, x2 * wide, -y2 * high, ...centre];
      if (!matrix.every(Number.isFinite)) return;
      c.save();
      c.transform(...matrix);
      c.beginPath();
      c.arc(0, 0, 1, 0, 2 * Math.PI);
      c.restore();
      c.strokeStyle = this.color(color, k);
      c.stroke();
    });
  }

  shapes({ xy: { shape }, color }, xy) {
    runs(xy, 2 * shape.at(-2)).forEach((corners, k) => {
      this.c.beginPath();
      this.trace(corners);
      this.c.fillStyle = this.color(color, k);
      this.c.fill();
    });
  }

  /** Lit faces from the back to the front. Each swells by half a pixel, which closes the seams. */
  ground({ xy: { shape, data }, color, rise }, panel) {
    const { c } = this;
    const [n, cube] = [shape[1], data.slice()];
    let floor = Infinity;
    for (let k = 2; k < data.length; k += 3) floor = Math.min(floor, data[k]);
    for (let k = 2; rise && k < data.length; k += 3) cube[k] = floor + rise.data[0] * (data[k] - floor);
    const [right, up] = camera(panel, this.state);
    const sight = cross(right, up);
    const light = [0, 1, 2].map((j) => dot(LIGHT, [right[j], up[j], sight[j]]));
    const faces = runs(seen(panel, cube, this.state), n).map((corners, k) => {
      const outward = normal(cube, n * k, n);
      return { k, corners, outward, back: corners[0][2] + corners[2][2] };
    });
    this.farSlopes = faces
      .filter(({ outward }) => dot(outward, sight) < 0)
      .map(({ corners }) =>
        [Math.min, Math.max].map((most) => [0, 1, 2].map((j) => most(...corners.map((at) => at[j])))),
      );
    for (const { k, corners, outward } of faces.sort((a, b) => b.back - a.back)) {
      c.beginPath();
      corners.forEach(([x, y], j) => {
        const opposite = corners[(j + 2) % n];
        c.lineTo(x + Math.sign(x - opposite[0]) / 2, y + Math.sign(y - opposite[1]) / 2);
      });
      c.fillStyle = this.color(color, k, Math.min(1, AMBIENT + dot(outward, light)));
      c.fill();
    }
  }

  /** The ground is slow to paint and a drag over it changes none of it, so its pixels are kept. */
  keptGround(layer, panel) {
    const { c, state } = this;
    const { width, height } = c.canvas;
    const view = [width, height, ...panel.box, panel.stretch, state.azimuth, state.elevation];
    const { xy, color, rise } = layer;
    const inputs = [view, xy.data, color.data ?? [this.color(color)], rise?.data ?? []];
    if (!kept?.inputs.every((old, k) => same(old, inputs[k]))) {
      const sheet = new OffscreenCanvas(width, height).getContext("2d");
      sheet.setTransform(c.getTransform());
      kept = { inputs, marks: new Marks(sheet, this.em, state, this.theme) };
      kept.marks.ground(layer, panel);
    }
    this.farSlopes = kept.marks.farSlopes;
    c.resetTransform();
    c.drawImage(kept.marks.c.canvas, 0, 0);
  }

  /** Faces that look alike are filled as one path, which leaves no seams between them. */
  surface(layer, xy, panel) {
    const { xy: { shape, data }, color, alpha } = layer;
    if (alpha === 1) return this.keptGround(layer, panel);
    const [sight, n, paths] = [cross(...camera(panel, this.state)), shape[1], new Map()];
    runs(xy, 2 * n).forEach((corners, face) => {
      const facing = dot(normal(data, n * face, n), sight);
      const shade = Math.sign(facing) * Math.ceil(Math.abs(facing) * SHADES);
      if (!paths.has(shade)) paths.set(shade, new Path2D());
      this.trace(corners, paths.get(shade));
    });
    this.c.fillStyle = this.color(color);
    for (const [shade, path] of paths) {
      this.c.globalAlpha = Math.min(1, alpha * (SHADES / Math.abs(shade)) ** 0.6);
      if (shade) this.c.fill(path);
    }
  }
}
