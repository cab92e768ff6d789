// Reads what encoding.py writes.

const TYPES = {f: Float32Array, i: Int32Array, u: Uint32Array, byte: Uint8Array}

function array(old, [type, start, shape], differences) {
  const length = shape.reduce((product, side) => product * side, 1)
  const count = Math.ceil((length * TYPES[type].BYTES_PER_ELEMENT) / 4) // of words
  const bytes = new Uint8Array(4 * count)
  if (ArrayBuffer.isView(old)) bytes.set(new Uint8Array(old.buffer).subarray(0, bytes.length))
  for (let byte = 0; byte < 4; byte++) {
    const from = (byte * differences.length) / 4 + start
    for (let at = 0; at < count; at++) bytes[4 * at + byte] += differences[from + at]
  }
  return Object.assign(new TYPES[type](bytes.buffer, 0, length), {shape})
}

function patched(old, change, differences) {
  if (Array.isArray(change)) return change[0]
  if (change.$) return array(old, change.$, differences)
  const parts = change["!"] ? {} : {...old, ...(Array.isArray(old) && {length: old.length})}
  for (const key in change) {
    if (key !== "!") parts[key] = patched(parts[key], change[key], differences)
  }
  return "length" in parts ? Array.from(parts) : parts
}

// The frames of one message. Each builds on the one before, and the first on `previous`.
export async function decode(packed, previous) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer())
  const split = bytes.indexOf(10)
  const changes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)))
  return changes.map((change) => (previous = patched(previous, change, bytes.subarray(split + 1))))
}
