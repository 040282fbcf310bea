// Reads the bytes that _pack.py writes, and looks up what varies with the state.

const TYPES = { u1: Uint8ClampedArray, "<f4": Float32Array };
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

export async function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(header, (_, value) => {
    if (!value?.shape || !value.dtype) return value;
    const { shape, dtype, start } = value;
    return { ...value, data: new TYPES[dtype](buffer, 4 + length + start, product(shape)) };
  });
}

/** The part of an array that the state selects, or null if it needs an entry that is unset. */
function lookUp({ shape, keys, data }, state) {
  if (keys.some((key) => state[key] == null)) return null;
  const rest = shape.slice(keys.length);
  const size = product(rest);
  const start = size * keys.reduce((at, key, k) => at * shape[k] + state[key], 0);
  return { shape: rest, data: data.slice(start, start + size) };
}

/** The text in this state: that of the k-th place, if there are several. */
export function words(parts, state, k = 0) {
  const found = parts.map((part) => lookUp(part, state)?.data);
  return found.every(Boolean) ? found.map((texts) => texts[k % texts.length]).join("") : "";
}

/** Whether the state meets all the conditions of a panel, a layer, a text or a choice. */
export const shows = (part, state) =>
  Object.entries(part.when).every(([key, wanted]) =>
    [state[key], state[key] == null ? "none" : "any"].includes(wanted),
  );

/** A layer's array, `between` of the way to the next frame. What comes or goes does not move. */
function glide(array, state) {
  const now = lookUp(array, state);
  if (!now || !state.between || !array.keys.includes("frame")) return now;
  const next = lookUp(array, { ...state, frame: state.frame + 1 }).data;
  now.data = now.data.map((value, k) => value + state.between * (next[k] - value || 0));
  return now;
}

/** The layers of a panel that show in this state, with their arrays looked up. */
export function layersOf(panel, state) {
  return panel.layers.flatMap((layer) => {
    if (!shows(layer, state)) return [];
    const read = layer.jumps ? lookUp : glide;
    const arrays = Object.entries(layer).filter(([, value]) => value?.data?.buffer);
    const found = arrays.map(([name, array]) => [name, read(array, state)]);
    return found.every(([, part]) => part) ? { ...layer, ...Object.fromEntries(found) } : [];
  });
}
