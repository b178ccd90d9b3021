//go:build wine

package main

import (
	"bytes"
	"debug/pe"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tc-hib/winres"
	winversion "github.com/tc-hib/winres/version"

	"github.com/shoal/shoal/internal/testtool"
)

// windowsMachine is a Wine prefix, its display, and the command built for it.
type windowsMachine struct {
	env     []string
	display string
	shoal   string
}

func newWindowsMachine(t *testing.T) *windowsMachine {
	dir := t.TempDir()
	prefix := filepath.Join(dir, "prefix")
	m := &windowsMachine{display: "DISPLAY=" + testtool.Display(t, "800x600"), shoal: filepath.Join(dir, "shoal.exe")}
	m.env = []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", m.display}
	tool := func(name, args string) *process { return newProcess(t, args, m.env...).as(testtool.Need(t, name)) }

	// A shell that waits for input keeps Wine up between programs. The server is this prefix's alone.
	must(t, m.command(t, "wine", "wineboot", "--init").Run())
	shell := m.command(t, "wine", "cmd")
	input, err := shell.StdinPipe()
	must(t, err)
	must(t, shell.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = m.command(t, "wineserver", "--kill").Run() // it may have ended
		_ = m.command(t, "wineserver", "--wait").Run()
		_ = shell.Wait()
	})

	// Go's runtime takes random bytes from a library that Wine 8 lacks, so that is made here.
	library := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
	if _, err := os.Stat(library); err != nil {
		const exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
		tool("ld", "-m i386pep --shared -e 0 exports.def -o").with(library).write("exports.def", exports).wantSaid(0)
	}
	build := newProcess(t, "build -o", "GOOS=windows").with(m.shoal, "./cmd/shoal").as(testtool.Need(t, "go"))
	build.Dir = checkout(t)
	build.wantSaid(0)
	return m
}

// command has no pipes, which Wine's own services would inherit and keep open.
func (m *windowsMachine) command(t *testing.T, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(testtool.Need(t, name), args...)
	cmd.Env = append(os.Environ(), m.env...)
	return cmd
}

// run returns a process of a program for Windows, in the folder of another. For the same reason,
// its output goes through files.
func (m *windowsMachine) run(in *process, program, args string) *process {
	const script = `wine "$0" "$@" >out 2>err; status=$?; cat out; cat err >&2; exit $status`
	return in.then("", m.env...).as(testtool.Need(in.t, "sh")).with("-c", script, program).with(strings.Fields(args)...)
}

// xdotool reports whether it found a window of that title, and did what is asked.
func (m *windowsMachine) xdotool(t *testing.T, title string, actions ...string) bool {
	return m.command(t, "xdotool", append([]string{"search", "--onlyvisible", "--name", title}, actions...)...).Run() == nil
}

func TestWine(t *testing.T) {
	m := newWindowsMachine(t)
	t.Run("the demos give the hashes of Linux", m.testHashes)
	t.Run("Lua is compiled, and does what the interpreter does", m.testJIT)
	t.Run("a path that starts with two backslashes opens", m.testUNCPath)
	t.Run("a window has keys, saves and hot reload", m.testWindow)
	t.Run("a shipped game has an icon, a version and a message box", m.testShipped)
}

func (m *windowsMachine) testHashes(t *testing.T) {
	for _, d := range allDemos() {
		args := d.arguments(4500) + "--headless --ticks 600 --input keys"
		here := newProcess(t, args).write("keys", d.fumbling(t))
		want := here.report()
		there := m.run(here, m.shoal, args)
		if got := there.report(); got.Hash != want.Hash || got.Ticks != 600 {
			t.Errorf("%s: got %+v, want %+v", d.name, got, want)
		}
		if strings.Contains(there.stdout.String(), `"p50":0,`) {
			t.Errorf("%s: its ticks took no time: %s", d.name, &there.stdout)
		}
	}
}

func (m *windowsMachine) testJIT(t *testing.T) {
	const args = "test -vet=off -count=1 -short -exec wine -run TiersAgree|Compile ./script/internal/lua"
	tests := newProcess(t, args, append([]string{"GOOS=windows"}, m.env...)...).as(testtool.Need(t, "go"))
	tests.Dir = checkout(t)
	if err := tests.Run(); err != nil {
		t.Errorf("%v\n%s%s", err, &tests.stdout, &tests.stderr)
	}
}

func (m *windowsMachine) testUNCPath(t *testing.T) {
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	p := newProcess(t, "").write("sky.png", picture.String())
	folder := `\\?\Z:` + strings.ReplaceAll(p.Dir, "/", `\`) // Wine's Z: is the root
	p.write("a.tmx", `<map width="1" height="1" tilewidth="8" tileheight="8"><imagelayer><image source="sky.png"/></imagelayer>
<imagelayer><image source="`+folder+`\sky.png"/></imagelayer></map>`)
	m.run(p, m.shoal, "map --out a.png").with(folder + `\a.tmx`).wantSaid(0)
}

// keyGame saves at the first press of Right. It ends once it is reloaded with another word.
const keyGame = `
shoal.window { title = "Keys", width = 320, height = 180 }
local word = "first"
local pressed = false
shoal.system("press", function()
  if not pressed and shoal.input.axis("move") > 0 then
    pressed = true
    shoal.save("slot")
  end
  if word ~= "first" then
    print("the " .. word .. " version, pressed: " .. tostring(pressed))
    shoal.quit()
  end
end)`

func (m *windowsMachine) testWindow(t *testing.T) {
	p := newProcess(t, "").lay(map[string]string{"game/main.lua": keyGame})
	game := m.run(p, m.shoal, "run game --data data")
	must(t, game.Start())
	eventually(t, "a key to make a save", func() bool {
		m.xdotool(t, "^Keys$", "windowfocus", "keyup", "--window", "0", "Right", "keydown", "--window", "0", "Right")
		saves, _ := filepath.Glob(filepath.Join(p.Dir, "data", "slot.*"))
		return len(saves) > 0
	})
	m.xdotool(t, "^Keys$", "keyup", "--window", "0", "Right")
	p.write("game/main.lua", strings.Replace(keyGame, `word = "first"`, `word = "second"`, 1))
	eventually(t, "the window to close", func() bool { return !m.xdotool(t, "^Keys$") })
	if err := game.Wait(); err != nil || !strings.Contains(game.stdout.String(), "the second version, pressed: true") {
		t.Fatalf("%v; it printed %q and %q", err, &game.stdout, &game.stderr)
	}

	// The save opens on Linux.
	const loader = `
shoal.on("start", function() shoal.load("slot") end)
shoal.system("show", function() if pressed then print("it was pressed") end end)`
	p.write("game/main.lua", keyGame+loader).then("run game --data data --headless --ticks 5").wantExit(0, "it was pressed", "")
}

func (m *windowsMachine) testShipped(t *testing.T) {
	var icon bytes.Buffer
	must(t, png.Encode(&icon, image.NewGray(image.Rect(0, 0, 16, 16))))
	const main = `shoal.window { title = "Boxed", version = "1.2.3", icon = "icon.png" }`
	p := newProcess(t, "build game --target windows --out boxed.exe --engine").with(checkout(t))
	p.lay(map[string]string{"game/main.lua": main, "game/icon.png": icon.String()}).wantSaid(0)

	exe := strings.NewReader(p.read("boxed.exe"))
	file, err := pe.NewFile(exe)
	must(t, err)
	if subsystem := file.OptionalHeader.(*pe.OptionalHeader64).Subsystem; subsystem != pe.IMAGE_SUBSYSTEM_WINDOWS_GUI {
		t.Errorf("its subsystem is %d, which has a console", subsystem)
	}
	resources, err := winres.LoadFromEXE(exe)
	must(t, err)
	_, err = resources.GetIcon(winres.Name("APP"))
	must(t, err)
	info, err := winversion.FromBytes(resources.Get(winres.RT_VERSION, winres.ID(1), winversion.LangDefault))
	if err != nil || info.FileVersion != [4]uint16{1, 2, 3, 0} {
		t.Errorf("its version is %+v: %v", info, err)
	}
	m.run(p, "boxed.exe", "--version").wantExit(0, "Boxed 1.2.3", "")

	// "start" gives it no output, as a double click does.
	clicked := m.command(t, "wine", "start", "/wait", "boxed.exe", "--monitor", "9")
	clicked.Dir = p.Dir
	must(t, clicked.Start())
	eventually(t, "a message box", func() bool { return m.xdotool(t, "^Boxed$") })
	eventually(t, "it to close", func() bool { return !m.xdotool(t, "^Boxed$", "windowfocus", "key", "--window", "0", "Return") })
	_ = clicked.Wait() // it has failed, as it should
	prefix := strings.TrimPrefix(m.env[0], "WINEPREFIX=")
	logs, _ := filepath.Glob(filepath.Join(prefix, "drive_c/users/*/AppData/Local/shoal/crashes/boxed-output.txt"))
	if len(logs) != 1 {
		t.Fatal("there is no file of what it printed")
	}
	if text, _ := os.ReadFile(logs[0]); !strings.Contains(string(text), "there is no monitor 9") {
		t.Errorf("it printed %q", text)
	}
}
