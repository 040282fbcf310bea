// Reads the bytes that _pack.py writes, and looks up what varies with the state.

const TYPES = { uint8: Uint8Array, float32: Float32Array };
const ANY = -1;
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

export async function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(header, (_, value) => {
    if (!value?.shape) return value;
    const { shape, keys, strings, type, start } = value;
    const data = strings ?? new TYPES[type](buffer, 4 + length + start, product(shape));
    return { shape, keys, data };
  });
}

/** The part of an array that the state selects, or null if it needs an entry that is unset. */
export function lookUp({ shape, keys, data }, state) {
  if (keys.some((key) => state[key] == null)) return null;
  const rest = shape.slice(keys.length);
  const size = product(rest);
  const start = size * keys.reduce((at, key, k) => at * shape[k] + state[key], 0);
  const part = data.subarray?.(start, start + size) ?? data.slice(start, start + size);
  return { shape: rest, data: part };
}

export function words(parts, state) {
  const found = parts.map((part) => (part.keys ? lookUp(part, state)?.data[0] : part));
  return found.includes(undefined) ? "" : found.join("");
}

export const shows = (part, state) =>
  Object.entries(part.when).every(([key, index]) =>
    index === ANY ? state[key] != null : state[key] === index,
  );

/** The layers of a panel that show in this state, with their arrays looked up. */
export function* layersOf(panel, state) {
  for (const layer of panel.layers.filter((layer) => shows(layer, state))) {
    const arrays = Object.entries(layer).filter(([, value]) => value?.data);
    const found = arrays.map(([name, array]) => [name, lookUp(array, state)]);
    if (found.every(([, part]) => part)) yield { ...layer, ...Object.fromEntries(found) };
  }
}
