//go:build browser

package main

import (
	"image/color"
	"strings"
	"testing"
)

func newPhone(t *testing.T, game string) *tab {
	s, b := newSite(t, game), newTab(t)
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 640, "height": 360, "deviceScaleFactor": 1, "mobile": true})
	b.call("Emulation.setTouchEmulationEnabled", object{"enabled": true, "maxTouchPoints": 5})
	b.open(s.serve(nil))
	b.awaitTrue(`document.querySelector("canvas") !== null && !document.querySelector("progress")`)
	return b
}

// touch sends an event with the fingers that are down, each as its x and y.
func (b *tab) touch(event string, fingers ...[2]int) {
	points := []object{}
	for id, at := range fingers {
		points = append(points, object{"id": id, "x": at[0], "y": at[1]})
	}
	b.call("Input.dispatchTouchEvent", object{"type": event, "touchPoints": points})
}

func TestABrowserGivesEachTouchItsEdgesAndTheWheelInNotches(t *testing.T) {
	b := newPhone(t, `
shoal.window { width = 640, height = 360 }
shoal.input.button("zoom", "WheelDown")
shoal.system("watch", { phase = "frame" }, function()
  for _, f in ipairs(shoal.input.fingers()) do
    if f.pressed then print("down", f.at.x, f.at.y) end
    if f.released then print(f.cancelled and "cancelled" or "up", f.at.x, f.at.y) end
  end
end)
shoal.system("zoom", function()
  if shoal.input.value("zoom") > 0 then print("notches", shoal.input.value("zoom"), "turned") end
end)`)
	b.evaluate(`{
		const canvas = document.querySelector("canvas"), finger = [new Touch({ identifier: 7, target: canvas, clientX: 30, clientY: 40 })];
		canvas.dispatchEvent(new TouchEvent("touchstart", { touches: finger, targetTouches: finger, changedTouches: finger }));
		canvas.dispatchEvent(new TouchEvent("touchend", { changedTouches: finger }));
	}`) // a tap within one frame
	b.awaitPrinted("down\t30\t40\nup\t30\t40\n")
	b.touch("touchStart", [2]int{100, 50}, [2]int{500, 300})
	b.awaitPrinted("down\t500\t300")
	b.touch("touchCancel")
	b.awaitPrinted("cancelled\t100\t50")
	b.awaitPrinted("cancelled\t500\t300")

	b.call("Input.dispatchMouseEvent", object{"type": "mouseWheel", "x": 9, "y": 9, "deltaX": 0, "deltaY": 100})
	b.awaitPrinted("notches\t1\tturned")
}

func TestABrowserOnAPhoneHasAStickAndAButton(t *testing.T) {
	b := newPhone(t, `
shoal.window { width = 640, height = 360, background = "#16243a" }
shoal.input.button("jump", "Space")
shoal.on("start", function() shoal.spawn { tag = "it", Position = { 320, 180 }, Sprite = { src = { 0, 0, 80, 80 }, tint = "#5ce0c6" } } end)
shoal.system("controls", { phase = "frame" }, function()
  shoal.ui.touch_control("move")
  shoal.ui.touch_control("jump", { label = "Jump" })
end)
shoal.system("steer", function()
  local it = shoal.find("it")
  it.Position.x = math.min(it.Position.x + 20 * shoal.input.axis("move"), 600)
  if shoal.input.pressed("jump") then it.Sprite.tint = "#ffd24a" end
end)`)
	stick, button := [2]int{140, 276}, [2]int{582, 302}
	b.touch("touchStart", stick)
	b.awaitColour("moved", 630, color.RGBA{0x5c, 0xe0, 0xc6, 0xff})
	b.touch("touchStart", stick, button)
	b.awaitColour("jumped", 630, color.RGBA{0xff, 0xd2, 0x4a, 0xff})
}

func TestABrowserOnAPhoneTypesComposesAndPastesIntoAField(t *testing.T) {
	b := newPhone(t, `
shoal.window { width = 640, height = 360 }
local name = ""
shoal.system("ask", { phase = "frame" }, function()
  shoal.ui.menu("Who?", function()
    local before = name
    name = shoal.ui.text_field("", name)
    if name ~= before then print("name=" .. name .. ".") end
  end)
end)`)
	field := [2]int{400, 195}
	b.look("field")
	b.touch("touchStart", field)
	b.touch("touchEnd")
	b.awaitTrue(`document.activeElement.tagName === "INPUT"`) // which brings up the keyboard
	b.await("the field to take the tap", func() bool {
		return b.evaluate(`document.activeElement.style.height`) != "0px"
	})

	b.call("Input.insertText", object{"text": "Zoë!"})
	b.awaitPrinted("name=Zoë!.")
	b.evaluate(`document.execCommand("delete")`) // as a phone's Backspace does, with no key
	b.awaitPrinted("name=Zoë.")
	b.call("Input.imeSetComposition", object{"text": "は", "selectionStart": 1, "selectionEnd": 1})
	b.call("Input.insertText", object{"text": "葉"})
	b.awaitPrinted("name=Zoë葉.")
	b.evaluate(`{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", " Lee");
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
	}`)
	b.awaitPrinted("name=Zoë葉 Lee.")
	if strings.Contains(b.printed(), "は") {
		t.Errorf("an unfinished composition reached the text:\n%s", b.printed())
	}
}

func TestABrowserCopiesFromAFieldToTheClipboard(t *testing.T) {
	s, b := newSite(t, `
shoal.window { width = 640, height = 360 }
shoal.system("ask", { phase = "frame" }, function()
  shoal.ui.menu("Who?", function() shoal.ui.text_field("", "물고기") end)
end)`), newTab(t)
	b.call("Emulation.setDeviceMetricsOverride", object{"width": 640, "height": 360, "deviceScaleFactor": 1, "mobile": false})
	s.addScript(`addEventListener("copy", event => { window.copied = event.clipboardData.getData("text/plain") });`)
	b.open(onPlainHTTP(s.serve(nil)))
	b.awaitTrue(`document.querySelector("canvas") !== null && !document.querySelector("progress")`)
	b.look("field")
	b.click(400, 195)
	b.awaitTrue(`document.activeElement.tagName === "INPUT" && document.activeElement.style.height !== "0px"`)
	const control = 2 // among the protocol's modifiers
	for _, key := range []string{"a", "c"} {
		b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "modifiers": control})
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "modifiers": control})
	}
	b.awaitTrue(`window.copied === "물고기"`)
}

func TestABrowserPutsTheHatOfAnUnknownGamepadOnTheDPad(t *testing.T) {
	s, b := newSite(t, `
shoal.window { width = 640, height = 360 }
for _, way in ipairs { "Up", "Right", "Down", "Left" } do
  shoal.input.button(way, "Pad" .. way)
  shoal.system(way, function() if shoal.input.pressed(way) then print(way) end end)
end
shoal.input.button("ready", "PadSouth")
shoal.system("ready", function() if shoal.input.pressed("ready") then print("ready") end end)`), newTab(t)
	s.addScript(`
window.pad = { index: 0, id: "Odd pad", mapping: "", connected: true, axes: [0, 0, 9 / 7], buttons: [{ pressed: true, value: 1 }] };
navigator.getGamepads = () => [pad];`)
	b.open(s.serve(nil))
	b.awaitPrinted("ready\n")
	want := "ready\n"
	for _, turn := range [][2]string{{"-1", "Up"}, {"-3 / 7", "Right"}, {"1 / 7", "Down"}, {"5 / 7", "Left"}} {
		b.evaluate("pad.axes[2] = " + turn[0])
		want += turn[1] + "\n"
		b.awaitPrinted(want)
	}
}
