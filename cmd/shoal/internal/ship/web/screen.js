// What the page shows besides the game.

// Makes the page fit a phone: it reaches under the notch, and a finger neither zooms, scrolls,
// selects nor reloads it. :where lets the rules of an edited page win.
function fitPage() {
	document.head.appendChild(document.createElement("style")).textContent = `
		:where(html, body) { overscroll-behavior: none }
		:where(canvas) {
			touch-action: none; user-select: none; -webkit-user-select: none;
			-webkit-touch-callout: none; -webkit-tap-highlight-color: transparent;
		}`;
	const setViewports = () => {
		for (const meta of document.querySelectorAll("meta[name=viewport]")) {
			meta.content = "width=device-width, initial-scale=1, maximum-scale=1, viewport-fit=cover";
		}
	};
	setViewports();
	new MutationObserver(setViewports).observe(document.head, { childList: true }); // Ebitengine adds its own
}

// Covers the page with a bar until the game has drawn, and with a message once it has ended.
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
