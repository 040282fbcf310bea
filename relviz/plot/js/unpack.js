// Reads the bytes that _pack.py writes, and looks up what varies with the state.

const TYPES = { u1: Uint8Array, "<f4": Float32Array };
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

export async function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(header, (_, value) => {
    if (!value?.shape || !(value.type in TYPES)) return value;
    const { shape, type, start } = value;
    return { ...value, data: new TYPES[type](buffer, 4 + length + start, product(shape)) };
  });
}

/** The part of an array that the state selects, or null if it needs an entry that is unset. */
function lookUp({ shape, keys, data }, state) {
  if (keys.some((key) => state[key] == null)) return null;
  const rest = shape.slice(keys.length);
  const size = product(rest);
  const start = size * keys.reduce((at, key, k) => at * shape[k] + state[key], 0);
  return { shape: rest, data: data.subarray(start, start + size) };
}

/** The text in this state: that of the k-th place, if there are several. */
export function words(parts, state, k = 0) {
  const found = parts.map((part) => {
    const numbers = part.strings && lookUp(part, state)?.data;
    return part.strings ? part.strings[numbers?.[k % numbers.length]] : part;
  });
  return found.includes(undefined) ? "" : found.join("");
}

/** Whether the state meets all the conditions of a panel, a layer, a text or a choice. */
export const shows = (part, state) =>
  Object.entries(part.when).every(([key, wanted]) =>
    [state[key], state[key] == null ? "none" : "any"].includes(wanted),
  );

/** The layers of a panel that show in this state, with their arrays looked up. */
export function layersOf(panel, state) {
  return panel.layers.flatMap((layer) => {
    const arrays = Object.entries(layer).filter(([, value]) => value?.data);
    const found = arrays.map(([name, array]) => [name, lookUp(array, state)]);
    const whole = shows(layer, state) && found.every(([, part]) => part);
    return whole ? [{ ...layer, ...Object.fromEntries(found) }] : [];
  });
}
