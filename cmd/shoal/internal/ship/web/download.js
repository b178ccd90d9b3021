// The files of one build. game.json gives each one's size and hash, and for one that is
// compressed, its weight: the size as it is sent.
class BuildFiles {
	constructor(base, build) {
		this.base = base;
		this.build = build;
		this.offline = null; // an OfflineCopy, where there is one
	}

	// The hash in the address keeps a cache from mixing two builds.
	address(name) { return new URL(`${name}?${this.build[name].hash}`, this.base).href; }

	weight(name) { return this.build[name].weight ?? this.build[name].size; }

	// Returns a file's bytes, expanded, and reports the share of them that has come.
	async download(name, progress = () => {}) {
		const address = this.address(name);
		const read = async response => readFile(await response, this.build[name], progress);
		const kept = await this.offline?.find(address).then(response => response && read(response)).catch(() => null);
		if (kept) return kept;
		try {
			// The browser's cache may hold what came in the middle of a deploy, so try once past it.
			const data = await read(fetch(address)).catch(() => read(fetch(address, { cache: "reload" })));
			this.offline?.keep(address, new Response(data));
			return data;
		} catch (error) {
			throw new Error(`${name}: ${error.message}`);
		}
	}
}

// Returns the bytes of a response, if they are those of a file in game.json.
async function readFile(response, file, progress) {
	if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
	const data = new Uint8Array(file.size);
	let size = 0;
	const reader = (await expanded(response.body)).getReader();
	for (let part; !(part = await reader.read()).done; ) {
		if (size + part.value.length <= file.size) data.set(part.value, size);
		size += part.value.length;
		progress(Math.min(size / file.size, 1));
	}
	if (size !== file.size) throw new Error(`it has ${size} bytes, not ${file.size}: it is cut short, or from another build.`);
	if (crypto.subtle) { // which a page on plain http lacks
		const sum = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
		const hex = Array.from(sum, byte => byte.toString(16).padStart(2, "0")).join("");
		if (!hex.startsWith(file.hash)) throw new Error("it is damaged, or from another build.");
	}
	return data;
}

// Expands a stream if it is gzip. Some servers have the browser do that, and some do not.
async function expanded(stream) {
	const [head, whole] = stream.tee();
	const peek = head.getReader();
	const { value } = await peek.read();
	peek.cancel().catch(() => {});
	return value?.[0] === 0x1f ? whole.pipeThrough(new DecompressionStream("gzip")) : whole;
}
