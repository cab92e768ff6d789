// Turns a photo into bare pixels (PPM), since the static site's Python has no decoder.

import {element} from "../runtime/dom.js"

// PNG, JPEG, GIF, WebP, and HEIC or AVIF. Of the browsers, only Safari opens HEIC.
const SIGNATURE = /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|.{4}ftyp(hei[cx]|mif1|avif))/s
const JPEG = /^\xff\xd8\xff/
const JPEG_QUALITY = 0.95

const firstBytes = async (file) => String.fromCharCode(...new Uint8Array(await file.slice(0, 12).arrayBuffer()))

export async function isPhoto(file) {
  return SIGNATURE.test(await firstBytes(file))
}

// Right way up, on white where it is transparent, and shrunk to at most so many pixels.
// For a server, a JPEG may stay one: that is a tenth of the bytes to cross the Wi-Fi.
export async function plainPhoto(file, most, keepsJpeg) {
  const photo = await createImageBitmap(file)
  const share = Math.min(Math.sqrt(most / (photo.width * photo.height)), 1)
  const [width, height] = [photo.width, photo.height].map((side) => Math.max(Math.floor(side * share), 1))
  const pen = element("canvas", {width, height}).getContext("2d")
  Object.assign(pen, {fillStyle: "white", imageSmoothingQuality: "high"})
  pen.fillRect(0, 0, width, height)
  pen.drawImage(photo, 0, 0, width, height)
  photo.close()
  if (keepsJpeg && JPEG.test(await firstBytes(file))) {
    const jpeg = await new Promise((resolve) => pen.canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY))
    return new File([jpeg], file.name)
  }
  const [rgba, rgb] = [pen.getImageData(0, 0, width, height).data, new Uint8Array(3 * width * height)]
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let color = 0; color < 3; color++) rgb[3 * pixel + color] = rgba[4 * pixel + color]
  }
  return new File([`P6 ${width} ${height} 255\n`, rgb], file.name)
}
