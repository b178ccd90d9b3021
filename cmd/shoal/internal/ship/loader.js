// Fetches a game behind a loading bar and runs it, or says why it cannot.
// Each argument has a file's size in bytes, and its hash.
async function loadGame(program, bundle) {
	const script = document.currentScript;
	const screen = loadingScreen();
	try {
		if (location.protocol === "file:") {
			throw new Error("A browser cannot run it from a folder. Put the folder on a web server, and open it from there.");
		}
		if (!globalThis.WebAssembly) throw new Error("This browser has no WebAssembly.");
		const probe = document.createElement("canvas").getContext("webgl2");
		if (!probe) throw new Error("This browser has no WebGL 2, or has it turned off.");
		probe.getExtension("WEBGL_lose_context")?.loseContext();

		// Few static servers compress WebAssembly, so there is a copy that is compressed already.
		const gzipped = "DecompressionStream" in globalThis;
		const weight = gzipped ? program.gzipSize : program.size;
		const shares = [0, 0];
		const progress = i => share => {
			shares[i] = share;
			screen.progress(shares[0] * weight + shares[1] * bundle.size, weight + bundle.size);
		};
		const [code, files] = await Promise.all([
			download(script.src, gzipped ? "game.wasm.gz" : "game.wasm", program, progress(0)),
			download(script.src, "game.zip", bundle, progress(1)),
		]);
		screen.starting();
		globalThis.shoalBundle = files;
		await play(code, script.dataset.flags ?? "", screen);
	} catch (error) {
		console.error(error);
		screen.end("The game could not be loaded.", error.message);
	}
}

// Gives the game the pixel font: its small part, which is here in base64, and a way to ask for
// the large one. After a failure the game shows boxes, until a later try succeeds.
function offerFont(small, large) {
	const base = document.currentScript.src;
	globalThis.shoalFont = {
		small: Uint8Array.from(atob(small), c => c.charCodeAt(0)),
		async large(deliver) {
			for (let wait = 1000; wait < 600_000; wait *= 2) {
				try {
					return deliver(await download(base, "font.gz", large, () => {}));
				} catch (error) {
					console.warn(error);
					deliver(null);
					await new Promise(resume => setTimeout(resume, wait));
				}
			}
		},
	};
}

// Returns a file's bytes, and reports the share of them that has come.
async function download(base, name, file, progress) {
	const data = new Uint8Array(file.size);
	let size = 0;
	try {
		const response = await fetch(new URL(`${name}?${file.hash}`, base));
		if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
		const reader = (await expanded(response.body)).getReader();
		for (let part; !(part = await reader.read()).done; ) {
			if (size + part.value.length <= file.size) data.set(part.value, size);
			size += part.value.length;
			progress(Math.min(size / file.size, 1));
		}
	} catch (error) {
		throw new Error(`${name}: ${error.message}`);
	}
	if (size !== file.size) throw new Error(`${name} has ${size} bytes, not ${file.size}: it is cut short, or from another build.`);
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

async function play(code, flags, screen) {
	const go = new Go();
	go.argv = ["game", ...flags.split(/\s+/).filter(Boolean)];
	const { instance } = await WebAssembly.instantiate(code, go.importObject);

	// The end of standard error says why a game has stopped.
	const write = fs.writeSync, decoder = new TextDecoder();
	let stderr = "";
	fs.writeSync = (fd, bytes) => {
		if (fd === 2) stderr = (stderr + decoder.decode(bytes, { stream: true })).slice(-4000);
		return write.call(fs, fd, bytes);
	};
	go.exit = status => {
		if (status === 0) screen.end("The game has ended.", "");
		else screen.end("The game has stopped.", stderr);
	};
	const running = go.run(instance);
	requestAnimationFrame(() => requestAnimationFrame(screen.hide)); // after the game's first frame
	await running;
}

function loadingScreen() {
	const add = (parent, tag, style, text = "") => {
		const element = parent.appendChild(document.createElement(tag));
		element.style.cssText = style;
		element.textContent = text;
		return element;
	};
	const cover = add(document.body, "div", "position: fixed; inset: 0; z-index: 1; display: grid; place-content: center; " +
		"justify-items: center; gap: 18px; padding: 24px; background: #0d1522; color: #dde4f0; color-scheme: dark");
	cover.id = "loading";
	add(cover, "h1", "margin: 0; font-size: 28px; font-weight: 600", document.title);
	const bar = add(cover, "progress", "width: min(360px, 80vw); height: 20px; accent-color: #5ce0c6");
	bar.value = 0;
	bar.ariaLabel = "Loading";
	const status = add(cover, "p", "margin: 0; font-variant-numeric: tabular-nums", "Loading");
	const megabytes = bytes => (bytes / 1e6).toFixed(1);
	let ended = false;
	return {
		progress(done, total) {
			if (ended) return;
			bar.value = done / total;
			status.textContent = `${megabytes(done)} of ${megabytes(total)} MB`;
		},
		starting() { status.textContent = "Starting"; },
		hide() { if (!ended) cover.remove(); },
		end(what, why) {
			if (ended) return;
			ended = true;
			bar.remove();
			status.role = "alert";
			status.textContent = what;
			if (why) add(cover, "pre", "margin: 0; max-width: 80ch; max-height: 50vh; overflow: auto; white-space: pre-wrap; color: #ffb4a8", why);
			add(cover, "button", "padding: 8px 20px; font: inherit", "Reload").onclick = () => location.reload();
			document.body.append(cover);
		},
	};
}
