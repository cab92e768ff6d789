// The site's service worker. It keeps one build whole, so that a later visit needs no network.
/* global site */ // the build writes it above these lines

const PATIENCE_MS = 3000
const prefix = `somlab ${self.registration.scope} ` // other sites may share this origin
const opened = caches.open(prefix + site.build)
const address = (path) => new URL(path, self.registration.scope).href
const [index, lasting] = [address("index.html"), new Set([...site.files, ...site.later].map(address))]

async function keep(url) {
  const changes = url.endsWith(".html") // every other address names its content
  const earlier = !changes && (await caches.match(url))
  const cache = await opened
  await (earlier ? cache.put(url, earlier) : cache.add(new Request(url, {cache: changes ? "reload" : "force-cache"})))
}

async function dropOtherBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(prefix) && name !== prefix + site.build) await caches.delete(name)
  }
  await self.clients.claim()
}

// The network goes first, so that a new build shows at once.
async function page(request) {
  const fresh = fetch(request.url, {cache: "no-cache", redirect: "manual"})
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))
  return (await Promise.race([fresh.catch(() => null), late])) ?? (await (await opened).match(index)) ?? fresh
}

async function file(url) {
  const cache = await opened
  const kept = await cache.match(url, {ignoreVary: true})
  if (kept) return kept
  const response = await fetch(url)
  if (response.ok) await cache.put(url, response.clone())
  return response
}

self.addEventListener("install", (event) => {
  event.waitUntil(Promise.all(site.files.map(address).map(keep)).then(() => self.skipWaiting()))
})
self.addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds()))
self.addEventListener("fetch", (event) => {
  const [url] = event.request.url.split(/[?#]/)
  if (url === index || url === self.registration.scope) event.respondWith(page(event.request))
  else if (lasting.has(url)) event.respondWith(file(url))
})
