// Reads the frames that packing.py writes. Nothing is fitted or worded in the browser.

const ARRAYS = { float32: Float32Array, uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array };
const NAME_LENGTH = 16;

async function unpack(packed) {
  const stream = new Blob([packed]).slice(NAME_LENGTH).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = await new Response(stream).arrayBuffer();
  const end = 4 + new DataView(bytes).getUint32(0, true);
  const text = new TextDecoder().decode(bytes.slice(4, end));
  const revive = (_, part) => (part?.shape ? table(part, bytes, end + part.start) : part);
  return { name: String.fromCharCode(...packed.slice(0, NAME_LENGTH)), ...JSON.parse(text, revive) };
}

// Undoes `_compressible`.
function restored(Values, planes, count) {
  const width = Values.BYTES_PER_ELEMENT;
  const bits = new ARRAYS[`uint${8 * width}`](count);
  for (let i = 0, last = 0; i < count; last = bits[i++]) {
    for (let byte = 0; byte < width; byte++) last += planes[byte * count + i] << (8 * byte);
    bits[i] = last;
  }
  return new Values(bits.buffer);
}

// A function from the sliders' positions to one row. While the row stays the same, so does the
// array that is returned.
function table({ shape: [knobs, queries, length], type, offset, scale }, bytes, from) {
  const values = restored(ARRAYS[type], new Uint8Array(bytes, from), knobs * queries * length);
  let last, row;
  return ([knob, query]) => {
    const start = (Math.min(knob, knobs - 1) * queries + Math.min(query, queries - 1)) * length;
    if (start !== last) {
      row = Array.from(values.subarray(start, start + length), (v) => offset + scale * v);
    }
    last = start;
    return row;
  };
}

function textAt({ forms, slots }, at) {
  const written = (words) => words.texts[words.table(at)[0]];
  return written(forms).replace(/\{(\w+)\}/g, (_, name) => written(slots[name]));
}

function nearest(count, distance) {
  const distances = Array.from({ length: count }, (_, i) => distance(i));
  return Math.max(distances.indexOf(Math.min(...distances.filter(Number.isFinite))), 0);
}
