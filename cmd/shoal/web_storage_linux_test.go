//go:build browser

package main

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// keeperGame lists what is stored, and loads each save. Its keys save, and remove a save.
const keeperGame = `
shoal.window { width = 640, height = 360 }
shoal.set_id("keeper")
for _, key in ipairs { "S", "B", "R" } do shoal.input.button(key, key) end
shoal.input.button("remove", "R", { per_frame = true })
shoal.on("start", function() shoal.state.coins = 0 end)
shoal.on("saved", function(event) print("saved " .. event.slot .. ": " .. (event.error or "done")) end)
shoal.on("loaded", function(event) print("loaded " .. event.slot .. ": " .. (event.error or shoal.state.coins)) end)
local function store(slot)
  shoal.state.coins = shoal.state.coins + 7
  shoal.save(slot)
  shoal.storage.write("best", { coins = shoal.state.coins })
end
shoal.system("store", function()
  if shoal.input.pressed("S") then store("one") end
  if shoal.input.pressed("B") then
    local noise = {}
    for i = 1, 100000 do noise[i] = math.random() end
    shoal.state.noise = noise
    store("one")
  end
end)
local looked = false
shoal.system("look", { phase = "frame" }, function()
  if shoal.input.pressed("remove") then
    shoal.remove_save("one")
    shoal.remove_save("two")
  elseif looked then
    return
  end
  looked = true
  local slots = shoal.saves()
  print("slots: [" .. table.concat(slots, " ") .. "], best: " .. (shoal.storage.read("best") or { coins = "none" }).coins)
  if slots[1] then shoal.load(slots[1]) end
end)`

// press holds a key until the game has printed something.
func (b *tab) press(key, until string) {
	b.t.Helper()
	b.evaluate(`printed = ""`)
	b.key("keyDown", key)
	b.awaitPrinted(until)
	b.key("keyUp", key)
}

func TestABrowserCarriesSavesOverToIndexedDBAndSaysWhenItIsFull(t *testing.T) {
	// What a page of the first release left in localStorage.
	native := newProcess(t, "run . --headless --json --ticks 5 --data data --input keys").write("main.lua", keeperGame).write("keys", "1 S 1\n")
	native.report()
	s, b := newSite(t, keeperGame), newTab(t)
	s.write("blank.html", "")
	page := s.serve(nil)
	b.open(strings.Replace(page, "index", "blank", 1))
	for key, file := range map[string]string{"keeper/one": "one", "keeper/two": "one", "keeper/data.best": "data.best", "other/three": "one"} {
		data := base64.StdEncoding.EncodeToString([]byte(native.read(filepath.Join("data", file+".save"))))
		b.evaluate(fmt.Sprintf("localStorage.setItem(%q, %q)", "shoal/"+key, data))
	}

	// The quota is set before the first write, since Chromium remembers how much room there was.
	origin := b.evaluate("location.origin")
	b.call("Storage.overrideQuotaForOrigin", object{"origin": origin, "quotaSize": 400_000})
	b.open(page)
	b.awaitPrinted("slots: [one two], best: 7")
	b.awaitPrinted("loaded one: 7")
	b.awaitTrue(`Object.keys(localStorage).sort().join() === "shoal/keeper/two,shoal/other/three"`)
	b.press("KeyS", "saved one: done")

	// A write that fails loses nothing.
	b.press("KeyB", `saved one: cannot save "one": the browser's storage for this site is full`)
	b.reload()
	b.awaitPrinted("loaded one: 14")
	b.press("KeyR", "slots: []")
	b.awaitTrue(`Object.keys(localStorage).join() === "shoal/other/three"`)

	// The player clears the site's data while the game runs.
	b.call("Storage.clearDataForOrigin", object{"origin": origin, "storageTypes": "indexeddb"})
	b.press("KeyS", "saved one: done")
}

func TestABrowserPlaysAMatchInACrossSiteFrameWithStorageBlocked(t *testing.T) {
	s := newSite(t, walkGame+`
shoal.on("saved", function(event) print("saved: " .. event.error) end)
local tried = false
shoal.system("keep", { phase = "frame" }, function()
  if not tried then
    print("best: " .. tostring(shoal.storage.read("best")))
    shoal.storage.write("best", { 1 })
    shoal.save("one")
  end
  tried = true
end)`)
	m := startWalk(t, "")
	game := s.serve(nil)
	frame := func(address string) string {
		s.write("portal.html", consoleSpy+`<iframe src="`+address+`" width="600" height="330"></iframe>`)
		return onPlainHTTP(strings.Replace(game, "index", "portal", 1))
	}
	b := newTabWith(t, `{"profile": {"default_content_setting_values": {"cookies": 2}}}`)
	b.open(frame(game))
	b.awaitPrinted("best: nil")
	b.awaitPrinted(`saved: cannot save "one": the browser gives this page no storage`)
	b.open(frame(game + "?join=" + m.address))
	b.await("the page to join", func() bool { return m.metric("clients") == 1 })
}
