// Reads what encoding.py writes.

const TYPES = {f4: Float32Array, i4: Int32Array, u1: Uint8Array}

function patched(old, change, arrays) {
  if (Array.isArray(change)) return change[0]
  if (change.$) {
    const [type, start, size] = change.$
    const bytes = arrays.slice(start, start + size)
    if (ArrayBuffer.isView(old)) {
      const before = new Uint8Array(old.buffer)
      for (let at = Math.min(size, before.length) - 1; at >= 0; at--) bytes[at] += before[at]
    }
    return new TYPES[type](bytes.buffer)
  }
  const parts = change["!"] ? {} : {...old, ...(Array.isArray(old) && {length: old.length})}
  for (const key in change) {
    if (key !== "!") parts[key] = patched(parts[key], change[key], arrays)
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
