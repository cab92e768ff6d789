// Bokeh plots that live in the browser alone, and what we use of BokehJS beyond its public API.

// `declared` comes from `serialized` in views/output/figure.py. The plot can be changed once it is `ready`.
export function embed(declared, el, isSvg = false) {
  const bokehDocument = Bokeh.require("document").Document.from_json(JSON.parse(declared))
  const [plot] = bokehDocument.roots()
  if (isSvg) plot.output_backend = "svg"
  const ready = Bokeh.embed.add_document_standalone(bokehDocument, el).then((views) => views.get(plot))
  async function remove() {
    await ready
    bokehDocument.clear()
    Bokeh.documents.splice(Bokeh.documents.indexOf(bokehDocument), 1)
  }
  return {plot, ready, remove}
}

// Firefox closes the socket as soon as a page begins to leave, and Bokeh then reports no lost
// connection. It would log an error for whatever the page, Panel or Bokeh itself still sends.
export function dropMessagesToClosedSockets() {
  const {prototype} = Bokeh.require("client/connection").ClientConnection
  const {send} = prototype
  prototype.send = function (message) {
    if (this.socket?.readyState === WebSocket.OPEN) send.call(this, message)
  }
}

// It has the methods of a canvas's context, and writes SVG.
export function svgPen(width, height) {
  return new (Bokeh.require("core/util/svg").SVGRenderingContext2D)({width, height})
}

// Only in this wrapping does Bokeh read whole numbers as colors or as an image.
export function colorArray(numbers) {
  return new (Bokeh.require("core/util/ndarray").Uint32NDArray)(numbers.buffer, numbers.shape)
}

// BokehJS's own `clone` fails on a property that has no value.
export function copyRenderer({name, glyph, data_source, constructor: Renderer}) {
  const copy = new glyph.constructor(glyph.dirty_attributes)
  return new Renderer({name, glyph: copy, data_source: new data_source.constructor()})
}

// New data and settings for a renderer, at the cost of one update.
export function refill(renderer, columns, settings) {
  renderer.glyph.setv(settings, {silent: true, check_eq: false})
  renderer.data_source.setv({data: columns}, {check_eq: false})
}
