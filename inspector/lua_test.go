package inspector_test

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/script"
)

const swarm = `local bats, moths = require "bats", require "moths"
local speed = 2
local waves = { { size = 5, kind = "bat" }, { size = 9, kind = "moth" } }
local function steer(position, velocity)
  local angle = math.atan2(position.y, position.x) + 1.7
  velocity.x = math.cos(angle) * 30 * speed
  velocity.y = math.sin(angle) * 30 * speed
end
shoal.on("start", function()
  shoal.state.lives = 3
  shoal.spawn { name = "king", Position = {} }
  for i = 1, 500 do
    shoal.spawn { Position = { x = math.random(-200, 200), y = math.random(-200, 200) }, Velocity = {} }
  end
end)
shoal.system("steer", function()
  for _, position, velocity in shoal.each("Position", "Velocity") do
    steer(position, velocity)
  end
  near = #shoal.space.in_circle(0, 0, 50) + #waves + bats() + moths()
end)`

func newLuaRig(t *testing.T) (*rig, luatools.Scripts) {
	t.Helper()
	files := fstest.MapFS{
		"main.lua":  {Data: []byte(swarm)},
		"bats.lua":  {Data: []byte("local count, wings = 1, 2 return function() return count * wings end")},
		"moths.lua": {Data: []byte("local count = 7 return function() return count end")},
	}
	a, err := shoal.New(shoal.Game{Files: files, Width: 1280, Height: 720, Setup: script.Plugin(script.Options{Output: io.Discard})}, app.Config{Workers: 1, TickRate: 50})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	w := a.World()
	r := &rig{t: t, app: a, w: w, Devices: ecs.ResourceOf[input.Devices](w), in: ecs.ResourceOf[inspector.Inspector](w)}
	return r, ecs.ResourceOf[luatools.Link](w).Scripts
}

// picture saves the main window, if the flag -shots names a folder.
func (r *rig) picture(name string) {
	dir := flag.Lookup("shots")
	if dir == nil || dir.Value.String() == "" {
		return
	}
	whole, err := render.Screenshot(r.app)
	r.must(err)
	var data bytes.Buffer
	r.must(png.Encode(&data, whole.SubImage(image.Rect(0, 0, 410, 600))))
	r.must(os.WriteFile(filepath.Join(dir.Value.String(), name), data.Bytes(), 0o666))
}

// recordLua returns a check that a game whose inspector stays closed plays the recording.
func (r *rig) recordLua() (replays func()) {
	t := r.t
	var file bytes.Buffer
	recorder, err := replay.Record(r.app, &file, replay.RecordOptions{HashEvery: 1})
	r.must(err)
	return func() {
		r.must(recorder.Close())

		recording, err := replay.Decode(file.Bytes())
		r.must(err)
		again, _ := newLuaRig(t)
		player, err := replay.Play(again.app, recording, replay.PlayOptions{})
		r.must(err)
		r.must(again.app.Step(int(r.tick())))
		r.must(player.Err())
		want(t, "the hash", again.w.Hash(), r.w.Hash())
	}
}

func TestWhatTheConsoleChangesIsRecorded(t *testing.T) {
	r, scripts := newLuaRig(t)
	replays := r.recordLua()
	r.press(input.KeyF1)
	r.click("Lua", "Console", "console")
	answer := func(line string) string {
		t.Helper()
		before := len(scripts.Transcript())
		for _, char := range line {
			r.Type(char)
		}
		r.press(input.KeyEnter)
		var texts []string
		for _, said := range scripts.Transcript()[before+1:] {
			texts = append(texts, said.Text)
		}
		return strings.Join(texts, "|")
	}
	for _, c := range [][2]string{
		{"count", "count is a local of bats.lua and moths.lua: begin the line with one of them, as in bats.lua: count"},
		{"moths.lua: count = count + wings print(count)", "9"},
		{"waves[", "unexpected symbol near '<eof>'"},
		{"speed = 4 while true do end", "the script has run for too long: is this an endless loop?"},
		{"function triple(x) return x * 3 + speed end", ""},
		{"triple(1), moths()", "7, 9"},
		{"waves[2]", `{size = 9, kind = "moth"}`},
		{"speed = 5", ""},
		{`shoal.find("king").Position.x = 40`, ""},
		{`shoal.spawn({ name = "queen" }).name`, `"queen"`},
		{`speed, shoal.find("king").Position`, "5, {x = 40, y = 0}"},
	} {
		want(t, "the answer to "+c[0], answer(c[0]), c[1])
	}

	// While the game is paused a question is answered, and a change waits.
	r.app.Pace().Paused = true
	want(t, "a change", answer("speed = speed + 1"), "That changes the game, so it will run on the next step.")
	want(t, "a question", answer("speed"), "5")
	r.app.Pace().Paused = false
	r.frames(2)
	r.press(input.KeyUp)
	want(t, "the last question, again", answer(""), "6")
	r.picture("lua-console.png")
	replays()
}

func TestLuaIsProfiledAndShownWithNoChangeOfHash(t *testing.T) {
	r, scripts := newLuaRig(t)
	replays := r.recordLua()
	r.press(input.KeyF1)
	r.click("Lua")
	r.frames(60)
	r.picture("lua-profile.png")
	r.frames(1)
	if functions, _ := scripts.Times(); len(functions) == 0 {
		t.Error("nothing is measured")
	}
	r.click("Variables", "waves", "[2]", "shoal.state")
	r.picture("lua-variables.png")
	if functions, _ := scripts.Times(); len(functions) > 0 {
		t.Errorf("out of sight, it measures %v", functions)
	}
	var texts []string
	for _, v := range scripts.Variables(func(path string) bool { return path == "/bats.lua" })[1].Children {
		texts = append(texts, v.Name+" "+v.Text)
	}
	want(t, "the locals of a file", strings.Join(texts, ", "), "count 1, wings 2")
	replays()
}
