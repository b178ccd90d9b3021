package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/bundle"
)

const forHere = " --target " + runtime.GOOS + " "

// with adds arguments that may have spaces.
func (p *process) with(args ...string) *process {
	p.Args = append(p.Args, args...)
	return p
}

// as runs another program in place of the command.
func (p *process) as(program string) *process {
	p.Path, p.Args[0] = program, program
	return p
}

// lay writes files, and the folders that they need.
func (p *process) lay(files map[string]string) *process {
	for name, text := range files {
		must(p.t, atomicfile.Write(filepath.Join(p.Dir, name), []byte(text), 0o666))
	}
	return p
}

// wantSaid waits for a status, and finds texts anywhere in standard error.
func (p *process) wantSaid(status int, texts ...string) *process {
	p.t.Helper()
	_ = p.Run() // the status is checked
	if p.ProcessState.ExitCode() != status || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(p.stderr.String(), text) }) {
		p.t.Fatalf("%v: %v, and it said:\n%s\nwant %d and %q", p.Args, p.ProcessState, &p.stderr, status, texts)
	}
	return p
}

func checkout(t *testing.T, path ...string) string {
	full, err := filepath.Abs(filepath.Join("../..", filepath.Join(path...)))
	must(t, err)
	return full
}

// packedNames lists the game's own files in a build.
func packedNames(t *testing.T, file string) string {
	b, err := bundle.Open(file)
	must(t, err)
	defer b.Close()
	var names []string
	for _, f := range b.File {
		if !strings.HasPrefix(f.Name, ".shoal/") {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestALuaGameShipsWithNoGoAndPlaysTheSameFromAnywhere(t *testing.T) {
	t.Parallel()
	source := checkout(t, "demos", "chopper")
	p := newProcess(t, "build --out dist/game.exe"+forHere, "PATH=").with(source).wantSaid(0, "checking", "packed", "built dist/game.exe")
	game := filepath.Join(p.Dir, "dist", "game.exe")
	const run = " --headless --ticks 120 --json --input keys --screenshot last.png"
	keys := allDemos()[0].fumbling(t)
	written, shipped := newProcess(t, "run"+run).with(source).write("keys", keys), newProcess(t, run+" --record r", "PATH=").as(game).write("keys", keys)
	want := written.report()
	if got := shipped.report(); got.Hash != want.Hash || shipped.read("last.png") != written.read("last.png") {
		t.Errorf("shipped %+v, or its picture, differs from %+v", got, want)
	}
	if got := shipped.then("replay r --headless --json").as(game).report(); got.Hash != want.Hash {
		t.Errorf("its recording ends at %+v", got)
	}
	notices := shipped.then("--licenses").as(game).wantSaid(0).stdout.String()
	for _, holder := range []string{"Bigelow & Holmes", "Kim Jeong-Hwan", "The Go Authors"} {
		if !strings.Contains(notices, holder) {
			t.Errorf("the licences lack %s", holder)
		}
	}
	shipped.then("demo").as(game).wantSaid(2, `game.exe: unknown command "demo"`)
}

func TestAShippedGameTakesOnlyItsOwnFilesAndSavesInTheUsersFolder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it makes links, and sets where the user's folder is")
	}
	t.Parallel()
	const build = "build pond --out pond/dist/game" + forHere
	p := newProcess(t, build).lay(map[string]string{
		"pond/main.lua": `shoal.set_id("pond") print(require "lib.word") shoal.system("s", function() if shoal.tick() == 1 then shoal.save("one") end end)`,
		"lib/word.lua":  "return 'packed'", "pond/main.lua~": "", "pond/.env": "", "pond/.git/config": "", "pond/art/.DS_Store": "",
		"pond/art/연못.txt": "", "pond/tls.pem": "-----BEGIN EC PRIVATE KEY-----", "pond/tool.go": "//go:build ignore\n\npackage main",
	})
	must(t, os.Symlink("../lib", filepath.Join(p.Dir, "pond/lib")))
	must(t, os.Symlink("..", filepath.Join(p.Dir, "pond/art/up")))
	first := p.wantSaid(0, "left out tls.pem: it is a private key", "left out art/up: it is a link").read("pond/dist/game")
	if p.then(build).wantSaid(0, "left out dist/game").read("pond/dist/game") != first {
		t.Error("a second build differs from the first")
	}
	game := filepath.Join(p.Dir, "renamed")
	must(t, os.Rename(filepath.Join(p.Dir, "pond/dist/game"), game))
	if names := packedNames(t, game); names != "art/연못.txt lib/word.lua main.lua" {
		t.Errorf("it packed %s", names)
	}
	home := t.TempDir()
	p.write("lib/word.lua", "return 'on disk'").write("main.lua", "error()")
	p.then("--headless --ticks 5", "XDG_DATA_HOME="+home).as(game).wantExit(0, "packed\n", "")
	if saves, _ := fs.Glob(os.DirFS(home), "pond/saves/one*"); len(saves) != 1 {
		t.Errorf("its saves are %v", saves)
	}
}

func TestABuildThatCannotGoOnSaysWhyAndWritesNothing(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"good/main.lua": "shoal.set_id 'good'", "bad/main.lua": "\nx = = 1", "far/main.lua": "local tune = '../tune.json'", "tune.json": "{}",
		"empty/notes.txt": "", "ingo/main.go": "package main", "library/go.mod": "", "mine": "precious", "site/index.html": "precious",
	}
	p := newProcess(t, "").lay(files)
	for args, want := range map[string]struct {
		status int
		text   string
	}{
		"good --out out":                          {2, "needs --target"},
		"good --target mac --out out":             {2, `no target "mac"`},
		"good --target web":                       {2, "needs --out"},
		"good --target web --arch amd64 --out o":  {2, `no --arch "amd64" for web (known: wasm)`},
		"good --target web --headless --out out":  {2, "a browser cannot"},
		"good --target linux --out out/":          {2, "is a folder"},
		"good --target web --out out":             {1, "a build for the web needs Go"},
		"good --target web --out out --engine .":  {1, "not the source of Shoal"},
		"good --target web --out site":            {1, "holds index.html, which shoal did not build"},
		"good --target web --out mine":            {1, "is a file"},
		"good --target web --out good":            {1, "the game's own folder"},
		"good --out out --headless" + forHere:     {1, "with --headless needs Go"},
		"good --out mine" + forHere:               {1, "a file that shoal did not build"},
		"good --out site" + forHere:               {1, "is a folder"},
		"ingo --out out" + forHere:                {1, "written in Go needs Go"},
		"library --out out" + forHere:             {1, "no main package"},
		"none --out out" + forHere:                {1, "there is no folder none"},
		"empty --out out --check=false" + forHere: {1, "has no main.lua"},
		"bad --out out" + forHere:                 {1, "main.lua:2: unexpected symbol near '='"},
		"far --out out" + forHere:                 {1, "outside the game's folder"},
	} {
		p.then("build "+args, "PATH=").wantSaid(want.status, want.text)
	}
	p.then("build good --target web --out out").wantSaid(2, "give the folder of its source with --engine")
	must(t, fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if text, laid := files[name]; err == nil && !entry.IsDir() && (!laid || p.read(name) != text) {
			t.Errorf("%s was written", name)
		}
		return err
	}))
	p.then("build bad --out out --check=false"+forHere).wantSaid(0, "built out")
}

func TestTheScriptsOfAGoGameAreCheckedOnlyForSyntax(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "check .").lay(map[string]string{"main.go": "package main", "main.lua": "game.refuel('in-assets.png')"})
	p.wantSaid(0, "found no fault").write("main.lua", "if").then("check .").wantExit(1, "main.lua:1: unexpected symbol near '<eof>'", "")
}

func TestAShippedGameOpensTheInspectorOnlyIfAsked(t *testing.T) {
	t.Parallel()
	p := newProcess(t, "").lay(map[string]string{
		"plain/main.lua": "shoal.window{title = 'Pond'}", "asking/main.lua": "shoal.window{title = 'Pond', inspector = true}", "f1": "0 inspector 1",
	})
	for build, want := range map[string]bool{"plain": false, "plain --inspector": true, "asking": true} {
		p.then("build --out game.exe" + forHere + build).wantSaid(0)
		game := filepath.Join(p.Dir, "game.exe")
		p.then("--headless --ticks 4 --screenshot closed.png").as(game).wantSaid(0)
		p.then("--headless --ticks 4 --screenshot pressed.png --input f1").as(game).wantSaid(0)
		if opened := p.read("closed.png") != p.read("pressed.png"); opened != want {
			t.Errorf("%s: opened is %v", build, opened)
		}
	}
}
