// The game's service worker. It asks the network first, so a deploy shows at once. When that
// fails, it answers from the copy that the page has made. It keeps nothing itself.

// How many milliseconds a network that is there, but does not answer, is waited for.
const patience = 4000;

addEventListener("install", () => skipWaiting());

addEventListener("fetch", event => {
	const { request } = event;
	const plain = request.url.split(/[?#]/)[0];
	if (request.method !== "GET" || !plain.startsWith(registration.scope)) return;
	if (request.mode === "navigate" || plain === registration.scope + "game.json") {
		event.respondWith(answer(request, plain));
	} else if (request.destination) { // the loader looks for its own downloads
		event.respondWith(answer(request, request.url));
	}
});

async function answer(request, key) {
	const kept = await caches.match(key, { cacheName: `shoal ${registration.scope}` }).catch(() => null);
	if (!kept) return fetch(request);
	const fresh = fetch(request).then(response => response.status >= 500 ? kept : response, () => kept);
	return Promise.race([fresh, new Promise(resolve => setTimeout(resolve, patience, kept))]);
}
