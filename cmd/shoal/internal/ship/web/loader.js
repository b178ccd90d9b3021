// Fetches a game behind a loading bar and runs it, or says why it cannot. It is given the
// page's script element and the contents of game.json.
async function loadGame(script, build) {
	fitPage();
	const screen = loadingScreen();
	try {
		checkBrowser();
		const files = new BuildFiles(script.src, build);
		files.offline = await OfflineCopy.open(files);
		addIcons(files);

		// Few static servers compress WebAssembly, so there is a copy that is compressed already.
		const names = ["DecompressionStream" in globalThis ? "game.wasm.gz" : "game.wasm", "game.zip"];
		const weights = names.map(name => files.weight(name));
		const done = names.map(() => 0);
		const sum = numbers => numbers.reduce((a, b) => a + b);
		const [code, bundle] = await Promise.all(names.map((name, i) => files.download(name, share => {
			done[i] = share * weights[i];
			screen.progress(sum(done), sum(weights));
		})));

		screen.starting();
		files.offline?.complete().catch(error => console.warn("The offline copy was not brought up to date.", error));
		globalThis.shoalBundle = bundle;
		offerFont(files);
		await play(code, script.dataset.flags ?? "", screen);
	} catch (error) {
		console.error(error);
		screen.end("The game could not be loaded.", error.message);
	}
}

function checkBrowser() {
	if (!globalThis.WebAssembly) throw new Error("This browser has no WebAssembly.");
	const probe = document.createElement("canvas").getContext("webgl2");
	if (!probe) throw new Error("This browser has no WebGL 2, or has it turned off.");
	probe.getExtension("WEBGL_lose_context")?.loseContext();
}

// Gives the game the pixel font: its small part, which the build puts in this script as
// smallFont, and a way to ask for the large one. After a failure the game shows boxes, until
// a later try succeeds.
function offerFont(files) {
	globalThis.shoalFont = {
		small: Uint8Array.from(atob(smallFont), c => c.charCodeAt(0)),
		async large(deliver) {
			for (let wait = 1000; wait < 600_000; wait *= 2) {
				try {
					return deliver(await files.download("font.gz"));
				} catch (error) {
					console.warn(error);
					deliver(null);
					await new Promise(resume => setTimeout(resume, wait));
				}
			}
		},
	};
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
	atFirstDraw(() => requestAnimationFrame(screen.hide));
	await go.run(instance);
}

// Calls back once, in the game's first frame. On a slow device that comes seconds after the
// program starts, and the canvas is black until then.
function atFirstDraw(callback) {
	const gl = WebGL2RenderingContext.prototype;
	const draw = gl.drawElements;
	let drawn = false;
	gl.drawElements = function (...args) {
		if (!drawn) callback();
		drawn = true;
		gl.drawElements = draw;
		return draw.apply(this, args);
	};
}
