// Reads what encoding.py writes.

const TYPES = {f: Float32Array, i: Int32Array, u: Uint32Array}

function array(old, [type, start, shape], planes) {
  const count = shape.reduce((product, side) => product * side, 1)
  const bytes = new Uint8Array(4 * count)
  if (ArrayBuffer.isView(old)) bytes.set(new Uint8Array(old.buffer).subarray(0, bytes.length))
  for (let plane = 0; plane < 4; plane++) {
    const from = (plane * planes.length) / 4 + start
    for (let at = 0; at < count; at++) bytes[4 * at + plane] += planes[from + at]
  }
  return Object.assign(new TYPES[type](bytes.buffer), {shape})
}

function patched(old, change, planes) {
  if (Array.isArray(change)) return change[0]
  if (change.$) return array(old, change.$, planes)
  const parts = change["!"] ? {} : {...old, ...(Array.isArray(old) && {length: old.length})}
  for (const key in change) {
    if (key !== "!") parts[key] = patched(parts[key], change[key], planes)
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
