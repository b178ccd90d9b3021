// Installing the game, and playing it offline.

function addToHead(tag, properties) {
	document.head.append(Object.assign(document.createElement(tag), properties));
}

// Gives the page the game's icon, unless it has been given one of its own.
function addIcons(files) {
	document.querySelector("link[rel=icon][href='data:,']")?.remove();
	for (const rel of ["icon", "apple-touch-icon"]) {
		if (!document.querySelector(`link[rel~=${rel}]`)) addToHead("link", { rel, href: files.address("game-192.png") });
	}
}

// The copy of a build in the Cache API. The page writes it, and game-worker.js reads it.
//
// A build's files have their hashes in their addresses, so two builds lie side by side.
// game.json says which is played, and is replaced only once all that it needs is there.
class OfflineCopy {
	// Returns null where a game is not to be installed: on plain http, in a frame, from a page
	// in another folder, and from a page that has its own manifest.
	static async open(files) {
		const folder = new URL(".", files.base).href;
		const beside = new URL(".", location.href).href === folder;
		if (!isSecureContext || top !== self || !beside || document.querySelector("link[rel=manifest]")) return null;
		addToHead("link", { rel: "manifest", href: files.address("game.webmanifest") });
		try {
			return new OfflineCopy(files, folder, await caches.open(`shoal ${folder}`));
		} catch (error) { // storage is blocked
			console.warn("There will be no offline copy.", error);
			return null;
		}
	}

	constructor(files, folder, cache) {
		this.files = files;
		this.folder = folder;
		this.cache = cache;
		this.writes = [];
	}

	find(address) { return this.cache.match(address); }

	keep(address, response) {
		const write = this.cache.put(address, response);
		write.catch(() => {}); // complete reports it
		this.writes.push(write);
	}

	// Keeps a file as the server has it now.
	async copy(address) {
		const response = await fetch(address, { cache: "no-cache" });
		if (!response.ok) throw new Error(`${address}: the server answered ${response.status}`);
		// A new response, since one that was redirected cannot answer a navigation.
		await this.cache.put(address, new Response(await response.blob()));
	}

	// Makes the build whose files have been downloaded the one that is played offline.
	async complete() {
		const { files, folder } = this;
		await navigator.serviceWorker.register(folder + "game-worker.js");
		this.whenInstalled(() => {
			navigator.storage.persist(); // not sooner, since a browser may ask the player
			files.download("font.gz").catch(console.warn);
		});

		// What the game cannot start without.
		const page = location.origin + location.pathname;
		const loader = files.address("game-loader.js");
		await Promise.all([...this.writes, this.copy(page), this.copy(files.base), await this.find(loader) ?? this.copy(loader)]);

		// What it can: the page's other names, its icons, and whatever an edited page has loaded.
		const loaded = performance.getEntriesByType("resource")
			.filter(entry => ["link", "script", "img", "css"].includes(entry.initiatorType) && entry.name.startsWith(folder))
			.map(entry => entry.name);
		const needed = [page, files.base, loader];
		const extras = new Set([folder, folder + "index.html", files.address("game.webmanifest"), files.address("game-192.png"), ...loaded]);
		await Promise.allSettled([...extras].filter(address => !needed.includes(address)).map(address => this.copy(address)));

		// Switch builds, and only then drop the files of the old one.
		await this.cache.put(folder + "game.json", new Response(JSON.stringify(files.build)));
		for (const request of await this.cache.keys()) {
			const name = request.url.slice(folder.length).split("?")[0];
			if (files.build[name] && request.url !== files.address(name)) await this.cache.delete(request);
		}
	}

	whenInstalled(callback) {
		if (matchMedia("(display-mode: browser)").matches) addEventListener("appinstalled", callback);
		else callback();
	}
}
