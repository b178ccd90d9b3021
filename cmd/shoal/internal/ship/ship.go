// Package ship turns a game's folder into one executable, or into a folder for a web
// server.
//
// Each is a program and a bundle of the game's files. A Go game is its own program.
// That of a Lua game is package player, or a copy of the running command where that
// will do and the player cannot be compiled.
package ship

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/hajimehoshi/bitmapfont/v4"

	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/internal/licenses"
	"github.com/shoal/shoal/internal/pixelfont"
)

// Web is the target that is not a GOOS.
const Web = "web"

// Options says what to build.
type Options struct {
	Dir, Out     string
	Target, Arch string
	Identity
	// Headless leaves out the window and the sound device.
	Headless bool
	// Engine is the folder of Shoal's source, or empty.
	Engine string
	// Include and Exclude are patterns of files and folders to pack, and to leave out,
	// whatever they are. Exclude wins.
	Include, Exclude []string
	// Inspector lets players open the inspector.
	Inspector bool
	// Check is given the files that the game will have, before anything is written.
	Check func(fs.FS) error
	// Progress gets a line for each step, and what the go command says.
	Progress io.Writer
}

// program is what a bundle is joined to.
type program struct {
	code     []byte
	licenses string
	embedded []string // the game's files that it holds already
	glue     []byte   // for the web, the wasm_exec.js of the Go that made it
	fontless bool     // it looks for the built-in font in its bundle
}

// Build checks, compiles and packs a game. It replaces an earlier build, and nothing else.
func Build(ctx context.Context, o Options) error {
	if err := o.checkOut(); err != nil {
		return err
	}
	collected, err := o.collectFiles()
	if err != nil {
		return err
	}
	files := collected.files
	if err := o.Check(files); err != nil {
		return err
	}
	p, err := o.program(ctx, files)
	if err != nil {
		return err
	}
	collected.dropEmbedded(p.embedded)
	contents := bundle.Contents{Title: o.Title, Version: o.Version, Licenses: p.licenses, Inspector: o.Inspector, Files: files, Names: slices.Sorted(maps.Keys(files))}
	if p.fontless {
		contents.SmallFont, contents.LargeFont = pixelfont.Pack(bitmapfont.Face)
	}
	packed, err := bundle.Pack(contents)
	if err != nil {
		return err
	}
	o.logf("packed %s into %s", plural(len(contents.Names), "file"), formatSize(len(packed)))
	if err := ctx.Err(); err != nil {
		return context.Cause(ctx)
	}
	if o.Target == Web {
		return o.writeSite(p, packed)
	}
	return o.writeExecutable(p, packed)
}

func (o Options) program(ctx context.Context, files fstest.MapFS) (program, error) {
	if IsGoGame(o.Dir) {
		return o.compileGame(ctx)
	}
	p, err := o.compilePlayer(ctx, o.needsOf(files))
	copyWillDo := o.Target == runtime.GOOS && o.Arch == runtime.GOARCH && o.Headless == isHeadless()
	if err == nil || !copyWillDo || ctx.Err() != nil {
		return p, err
	}
	o.logf("copying this program, which plays Lua games; one of half the size cannot be compiled: %v", err)
	self, err := os.Executable()
	if err != nil {
		return program{}, err
	}
	code, err := os.ReadFile(self)
	return program{code: code, licenses: licenses.Engine()}, err
}

// isHeadless reports whether the running program was built with the tag.
func isHeadless() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-tags" && slices.Contains(strings.Split(s.Value, ","), "headless")
	})
}

func (o Options) logf(format string, args ...any) { fmt.Fprintf(o.Progress, format+"\n", args...) }

func plural(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func formatSize(bytes int) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d kB", (bytes+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
