// A panel's layers on a canvas `c`, whose unit is the em. _marks.py draws the same with matplotlib.

const ARROWHEAD = [[0.15, 0], [-0.5, 0.3], [-0.5, -0.3]]; // pointing right
let kept; // the ground that was painted last

/** A list, cut into runs of `size` items. */
export const runs = (items, size) =>
  Array.from({ length: items.length / size }, (_, k) => items.slice(size * k, size * (k + 1)));

/** In a panel's coordinates: the screen's right and up, the line of sight, and the floor's back. */
export function camera({ solid }, { azimuth, elevation }) {
  if (!solid) return [[1, 0], [0, 1], [], []];
  const { sin, cos, PI } = Math;
  const [a, e] = [(azimuth * PI) / 180, (elevation * PI) / 180];
  const tilted = (angle) => [sin(angle) * sin(a), sin(angle) * cos(a), cos(angle)];
  return [[cos(a), -sin(a), 0], tilted(e), tilted(e - PI / 2), tilted(PI / 2)];
}

/** Fractions of a panel's axes as points: x and y on the canvas, how near, and how far back. */
export function project(panel, data, state) {
  const [left, top, width, height] = panel.box;
  const [right, up, sight, back] = camera(panel, state);
  const points = [];
  const along = (axis, k) => axis.reduce((sum, share, j) => sum + share * (data[k + j] - 0.5), 0);
  for (let k = 0; k < data.length; k += right.length) {
    const x = left + width * (0.5 + along(right, k));
    const y = top + height * (0.5 - along(up, k) * panel.stretch);
    points.push([x, y, width * along(sight, k), width * along(back, k)]);
  }
  return points;
}

/** The k-th item's colour, from a name or from rows of RGBA, which `light` may dim. */
export function css(color, k = 0, light = 1) {
  if (!color?.data) return color;
  const at = (4 * k) % color.data.length;
  const channel = (j) => Math.round(color.data[at + j] * light);
  return `rgba(${channel(0)},${channel(1)},${channel(2)},${color.data[at + 3] / 255})`;
}

/** Begins a path through the points. A NaN breaks it. */
function trace(c, points) {
  c.beginPath();
  let broken = false;
  for (const [x, y] of points) {
    c[broken ? "moveTo" : "lineTo"](x, y);
    broken = Number.isNaN(x + y);
  }
}

/** How squarely a face meets the line of sight, and a light at the viewer's upper left. */
function lighting(corners) {
  const diagonal = (from, to) => to.map((at, j) => at - from[j]);
  const [a, b, c] = diagonal(corners[0], corners[2]);
  const [d, e, f] = diagonal(corners[1], corners.at(-1));
  const [x, y, z] = [c * e - b * f, a * f - c * d, b * d - a * e];
  const length = Math.hypot(x, y, z) || 1;
  return { facing: z / length, light: 0.66 + (0.27 * (z - y) - 0.33 * x) / length };
}

/** Faces from the back to the front. Opaque ones are lit, and their edges close the seams. */
function paintFaces(c, { xy, color, alpha, rise, floor }, points, panel, state) {
  const raised = (at, k) => (k % 3 === 2 ? floor + rise.data[0] * (at - floor) : at);
  if (rise) points = project(panel, xy.data.map(raised), state);
  const faces = runs(points, xy.shape[1]);
  const back = (k) => faces[k][0][3] + faces[k][2][3];
  for (const k of [...faces.keys()].sort((a, b) => back(b) - back(a))) {
    const { facing, light } = lighting(faces[k]);
    const bounds = (most) => faces[k][0].map((_, j) => most(...faces[k].map((at) => at[j])));
    if (facing < 0) panel.farSlopes.push([bounds(Math.min), bounds(Math.max)]);
    c.globalAlpha = Math.min(1, alpha / Math.abs(facing) ** 0.6);
    c.fillStyle = c.strokeStyle = css(color, k, alpha < 1 ? 1 : Math.min(1, light));
    trace(c, faces[k]);
    c.fill();
    if (alpha === 1) c.stroke();
  }
}

/** Whether a slope that faces away covers the point, and is no further off. */
const covers = ([low, high], [x, y, , back]) =>
  x >= low[0] && x <= high[0] && y >= low[1] && y <= high[1] && back >= low[3];

/** For each kind of layer, a function of the canvas, the layer, its points, and their panel. */
export const MARKS = {
  image(c, { values, smooth }, [[x0, y0], [x1, y1]]) {
    const [rows, columns] = values.shape;
    const sheet = new OffscreenCanvas(columns, rows);
    const bitmap = new ImageData(values.data, columns);
    sheet.getContext("2d", { willReadFrequently: true }).putImageData(bitmap, 0, 0);
    c.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
    c.imageSmoothingEnabled = smooth;
    c.drawImage(sheet, 0, 0, 1, 1);
  },

  /** A marker is a circle, unless it has `corners`. */
  points(c, { color, size, edge, corners }, points) {
    c.lineWidth = Math.min(0.14, size / 8);
    c.strokeStyle = edge;
    points.forEach(([x, y], k) => {
      c.beginPath();
      if (corners) trace(c, corners.map(([u, v]) => [x + u * size, y - v * size]));
      else c.arc(x, y, size / 2, 0, 2 * Math.PI);
      c.fillStyle = css(color, k);
      if (color) c.fill();
      if (edge) c.stroke();
    });
  },

  lines(c, { xy, color, dashed, arrow, upto, draped }, points, { farSlopes }) {
    const inSight = (point) => (farSlopes.some((slope) => covers(slope, point)) ? [] : point);
    c.setLineDash(dashed ? [0.4, 0.3] : []);
    runs(draped ? points.map(inSight) : points, xy.shape.at(-2)).forEach((whole, k) => {
      const line = whole.slice(0, upto?.data[0]);
      c.strokeStyle = css(color, k);
      trace(c, line);
      c.stroke();
      if (!arrow || line.length < 2) return;
      const [[x0, y0], [x, y]] = line.slice(-2);
      const angle = Math.atan2(y - y0, x - x0);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      trace(c, ARROWHEAD.map(([u, v]) => [x + u * cos - v * sin, y + u * sin + v * cos]));
      c.fillStyle = c.strokeStyle;
      c.fill();
    });
  },

  /** Each is the unit circle, with its two semi-axes as the axes of the canvas. */
  ellipses(c, { radii, color }, points, { box: [, , width, height] }) {
    points.forEach(([x, y], k) => {
      const [x1, y1, x2, y2] = radii.data.subarray(4 * k);
      const matrix = [x1 * width, -y1 * height, x2 * width, -y2 * height, x, y];
      if (!matrix.every(Number.isFinite)) return;
      c.save();
      c.transform(...matrix);
      c.beginPath();
      c.arc(0, 0, 1, 0, 2 * Math.PI);
      c.restore();
      c.strokeStyle = css(color, k);
      c.stroke();
    });
  },

  shapes(c, { xy, color }, points) {
    runs(points, xy.shape.at(-2)).forEach((corners, k) => {
      trace(c, corners);
      c.fillStyle = css(color, k);
      c.fill();
    });
  },

  /** Ground is slow to paint and a drag over it changes none of it, so its pixels are kept. */
  surface(c, layer, points, panel, state) {
    if (layer.alpha < 1 || state.between) return paintFaces(c, layer, points, panel, state);
    const { width, height } = c.canvas;
    const key = JSON.stringify([layer.checksum, state, panel.box, width, height]);
    if (kept?.key !== key) {
      const sheet = new OffscreenCanvas(width, height).getContext("2d");
      sheet.setTransform(c.getTransform());
      sheet.lineWidth = c.lineWidth;
      paintFaces(sheet, layer, points, panel, state);
      kept = { key, sheet, farSlopes: panel.farSlopes };
    }
    panel.farSlopes = kept.farSlopes;
    c.resetTransform();
    c.drawImage(kept.sheet.canvas, 0, 0);
  },
};
