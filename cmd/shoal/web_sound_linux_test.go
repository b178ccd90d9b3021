//go:build browser

package main

import (
	"strings"
	"testing"
)

// toneGame starts 750 Hz on the left at each click, and prints a line.
const toneGame = `
shoal.window { width = 640, height = 360 }
shoal.sound.generate("tone", { rate = 48000 }, function(t) return 0.5 * math.sin(2 * math.pi * 750 * t), 0 end)
shoal.input.button("start", "MouseLeft")
shoal.on("start", function() print("ready") end)
shoal.system("start", function()
  if shoal.input.pressed("start") then
    shoal.spawn { SoundLoop = "tone" }
    print("clicked")
  end
end)`

// listener puts the browser's own analyser between a page's sound and the speakers.
// heard(side) gives the loudest pitch there, or 0. overlaps counts buffers that begin
// before the one before has ended. longestQueue is the most frames that were waiting to play.
const listener = `
const connect = AudioNode.prototype.connect, start = AudioBufferSourceNode.prototype.start;
let splitter, analysers, end = 0;
window.AudioContext = class extends AudioContext {
	constructor(options) {
		super(options);
		window.sound = this;
		splitter = this.createChannelSplitter(2);
		analysers = [0, 1].map(side => connect.call(splitter, new AnalyserNode(this, { smoothingTimeConstant: 0 }), side));
	}
};
AudioNode.prototype.connect = function (to) {
	connect.call(this, splitter);
	return connect.call(this, to);
};
window.overlaps = window.joins = window.longestQueue = 0;
AudioBufferSourceNode.prototype.start = function (when) {
	const frame = Math.round(when * 48000);
	overlaps += frame < end;
	joins += frame === end;
	end = frame + this.buffer.length;
	longestQueue = Math.max(longestQueue, end - this.context.currentTime * 48000);
	start.call(this, when);
};
window.heard = side => {
	const levels = new Float32Array(1024);
	analysers[side].getFloatFrequencyData(levels);
	const loudest = Math.max(...levels);
	return loudest < -60 ? 0 : levels.indexOf(loudest) * 24000 / 1024;
};`

func TestABrowserOnPlainHTTPSoundsAtTheFirstClickAndNotWhileHidden(t *testing.T) {
	s, b := newSite(t, toneGame), newTab(t)
	s.addScript(listener)
	b.open(onPlainHTTP(s.serve(nil)))
	b.awaitPrinted("ready")
	b.awaitTrue(`!document.querySelector("progress") && !isSecureContext && sound.state === "suspended"`)
	b.call("Input.dispatchMouseEvent", object{"type": "mousePressed", "x": 9, "y": 9, "button": "left", "clickCount": 1})
	b.awaitTrue(`heard(0) === 750 && heard(1) === 0 && joins > 10`)

	window := b.call("Browser.getWindowForTarget", object{"targetId": b.target}).WindowID
	show := func(state string) {
		b.call("Browser.setWindowBounds", object{"windowId": window, "bounds": object{"windowState": state}})
	}
	show("minimized")
	b.awaitTrue(`document.hidden && sound.state === "suspended"`)
	b.evaluate("joins = 0")
	show("normal")
	b.awaitTrue(`sound.state === "running" && heard(0) === 750 && joins > 10 && overlaps === 0`)

	// The device fails, and the game goes on.
	b.call("Input.dispatchMouseEvent", object{"type": "mouseReleased", "x": 9, "y": 9, "button": "left", "clickCount": 1})
	b.evaluate(`sound.createBuffer = () => { throw new Error("unplugged") }`)
	b.awaitPrinted("the game goes on without sound")
	b.click(9, 9)
	b.await("a second click", func() bool { return strings.Count(b.printed(), "clicked") == 2 })
}

func TestABrowserQueuesEnoughSoundToOutlastItsSlowFrames(t *testing.T) {
	s, b := newSite(t, toneGame), newTab(t)
	s.addScript(listener)
	b.open(onPlainHTTP(s.serve(nil)))
	b.awaitPrinted("ready")
	b.click(9, 9)
	b.awaitTrue(`heard(0) === 750`)
	// The clock steps by whole buffers of the device, so a queue may seem that much shorter.
	b.awaitTrue(`longestQueue >= 4096 - 1024`)

	// The page stalls until 200 ms of sound have gone by. The next such frame must find enough.
	b.evaluate(`{ const from = sound.currentTime; while (sound.currentTime < from + 0.2); longestQueue = 0 }`)
	b.awaitTrue(`longestQueue > 0.2 * 48000`)
}
