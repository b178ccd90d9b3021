//go:build shipping

package main

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// readerGame prints a file of its folder, one that it embeds, and a library's word.
const readerGame = `package main

import (
	_ "embed"
	"fmt"

	"example.com/library"
	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
)

//go:embed inside.txt
var inside string

func main() {
	shoal.Main(shoal.Game{ID: "reader", Files: asset.Dir("./assets"), Setup: func(a *app.App) error {
		text, err := asset.ReadText(ecs.ResourceOf[asset.Store](a.World()).FS(), "word.txt")
		fmt.Println(string(text), inside, library.Word, ecs.ResourceOf[save.Saves](a.World()).Game)
		return err
	}})
}
`

func TestShippingAGoGameTakesItsFilesAndItsLibrariesLicences(t *testing.T) {
	const module = "module example.com/reader\n\ngo 1.26.0\n\nrequire example.com/library v1.0.0\n\nreplace example.com/library => ../library\n"
	build := func(p *process) *process {
		return p.then("build game --out reader.bin" + forHere + "--engine").with(checkout(t))
	}
	p := newProcess(t, "").lay(map[string]string{
		"game/main.go": readerGame, "game/go.mod": module, "game/inside.txt": "embedded", "game/assets/word.txt": "packed", "game/testdata/big": "",
		"library/go.mod": "module example.com/library\n", "library/word.go": `package library; const Word = "linked"`, "library/LICENSE": "The library's terms",
	})
	game := filepath.Join(build(p).wantSaid(0, "compiling for linux").Dir, "reader.bin")
	// The game reads a folder, so it may look for the embedded file there too.
	if names := packedNames(t, game); names != "assets/word.txt inside.txt" || p.read("game/go.mod") != module {
		t.Errorf("it packed %s, and left go.mod as %s", names, p.read("game/go.mod"))
	}
	newProcess(t, "--headless --ticks 1").as(game).lay(map[string]string{"assets/word.txt": "on disk"}).wantExit(0, "packed embedded linked reader\n", "")
	notices := newProcess(t, "--licenses").as(game).wantSaid(0).stdout.String()
	if !strings.Contains(notices, "The library's terms") || !strings.Contains(notices, "ebiten") {
		t.Error("the licences are not those of what the game links")
	}
	build(p.write("game/main.go", "package main\nimport _ \"github.com/shoal/shoal/ecs\"\nfunc main() { oops }")).wantSaid(1, "main.go:3:15: undefined: oops")
	newProcess(t, "--headless --ticks 1").as(game).wantSaid(0)
}

func TestShippingAServerGivesAStaticProgram(t *testing.T) {
	source := checkout(t, "examples", "tag")
	p := newProcess(t, "build --headless --out server"+forHere).with(source, "--engine", checkout(t)).wantSaid(0)
	server := filepath.Join(p.Dir, "server")
	file, err := elf.Open(server)
	must(t, err)
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("it needs a dynamic loader")
	}
	const run = " --headless --ticks 30 --json --seed 1 --serve 127.0.0.1:0" // without a seed, a server picks a secret one
	if got, want := newProcess(t, run).as(server).report(), newProcess(t, "run"+run).with(source).report(); got.Hash != want.Hash {
		t.Errorf("%+v, want %+v", got, want)
	}
	newProcess(t, "").as(server).wantSaid(1, "use --headless")
}

// These cannot be run here.
func TestShippingForWindowsAndMacOSGivesTheirKindsOfFile(t *testing.T) {
	p := newProcess(t, "").lay(map[string]string{"game/main.lua": luaStarter})
	build := func(target string) string {
		out := filepath.Join(p.Dir, target)
		p.then("build game --target "+target).with("--out", out, "--engine", checkout(t)).wantSaid(0)
		if names := packedNames(t, out); names != "main.lua" {
			t.Errorf("for %s it packed %s", target, names)
		}
		return out
	}
	windows, err := pe.Open(build("windows"))
	must(t, err)
	defer windows.Close()
	mac, err := macho.Open(build("darwin"))
	must(t, err)
	defer mac.Close()
	if windows.Machine != pe.IMAGE_FILE_MACHINE_AMD64 || mac.Cpu != macho.CpuArm64 {
		t.Errorf("their CPUs are %#x and %v", windows.Machine, mac.Cpu)
	}
}
