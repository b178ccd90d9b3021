// Finds out which build is current, and runs that build's loader. A browser may keep this file
// for as long as it likes, so it is the same in every build.
(async script => {
	try {
		if (location.protocol === "file:") {
			throw new Error("A browser cannot run it from a folder. Put the folder on a web server, and open it from there.");
		}
		// The time makes an address that no cache on the way has seen.
		const build = await fetch(new URL(`game.json?${Date.now()}`, script.src), { cache: "no-store" })
			.then(response => response.ok ? response.json() : Promise.reject(new Error(`the server answered ${response.status}`)))
			.catch(error => Promise.reject(new Error(`game.json: ${error.message}`)));
		await new Promise((resolve, reject) => {
			const loader = document.createElement("script");
			loader.src = new URL(`game-loader.js?${build["game-loader.js"].hash}`, script.src);
			loader.onload = resolve;
			loader.onerror = () => reject(new Error("game-loader.js is missing."));
			document.head.append(loader);
		});
		await loadGame(script, build);
	} catch (error) {
		console.error(error);
		const message = document.body.appendChild(document.createElement("p"));
		message.role = "alert";
		message.style.cssText = "padding: 24px; text-align: center";
		message.textContent = `The game could not be loaded. ${error.message}`;
	}
})(document.currentScript);
