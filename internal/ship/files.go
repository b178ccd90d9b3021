package ship

import (
	"bytes"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf8"
)

// A build holds the game's files in memory. The limits also stop one of a folder that
// is not a game's alone.
const (
	mostFiles = 50_000
	mostBytes = 1536 << 20
)

// IsGoGame reports whether a folder holds a Go program. A generator that a build tag
// sets aside is none.
func IsGoGame(dir string) bool {
	p, _ := build.ImportDir(dir, 0) // its faults are for the compiler to report
	return p.IsCommand()
}

// gatherer reads the files to ship. It follows links.
type gatherer struct {
	Order
	inGo  bool
	files fstest.MapFS
	bytes int64
}

func (o Order) gather() (fstest.MapFS, error) {
	g := gatherer{Order: o, inGo: IsGoGame(o.Dir), files: fstest.MapFS{}}
	return g.files, g.visit(".", nil)
}

func (g *gatherer) visit(name string, above []fs.FileInfo) error {
	full := filepath.Join(g.Dir, filepath.FromSlash(name))
	info, err := os.Stat(full)
	if err != nil {
		if to, notLink := os.Readlink(full); notLink == nil {
			return fmt.Errorf("%s is a link to %s, which cannot be read", full, to)
		}
		return err
	}
	var why string
	switch {
	case !utf8.ValidString(name) || strings.Contains(name, `\`):
		return fmt.Errorf("%q needs a name in UTF-8, with no backslash", full)
	case slices.ContainsFunc(above, func(folder fs.FileInfo) bool { return os.SameFile(folder, info) }):
		why = "a link to a folder above it"
	case info.IsDir() && name != "." && isSite(full):
		why = "an earlier build"
	case info.IsDir():
		return g.visitFolder(name, full, append(above, info))
	case !info.Mode().IsRegular():
		why = "not a plain file"
	case g.bytes+info.Size() > mostBytes || len(g.files) == mostFiles:
		return fmt.Errorf("with %s, the game is over the limit of %d MiB or %d files", full, mostBytes>>20, mostFiles)
	default:
		data, err := os.ReadFile(full)
		if err != nil {
			return err
		}
		if why = unfit(data); why == "" {
			g.files[name], g.bytes = &fstest.MapFile{Data: data}, g.bytes+info.Size()
			return nil
		}
	}
	g.say("left out %s: it is %s", name, why)
	return nil
}

func (g *gatherer) visitFolder(name, full string, above []fs.FileInfo) error {
	entries, err := os.ReadDir(full)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if inner := path.Join(name, entry.Name()); !g.isWorkings(inner) {
			if err := g.visit(inner, above); err != nil {
				return err
			}
		}
	}
	return nil
}

// isWorkings reports whether a name is hidden, an editor's backup, or Go's source.
func (g *gatherer) isWorkings(name string) bool {
	base := path.Base(name)
	switch base {
	case "go.mod", "go.sum", "go.work", "go.work.sum":
		return true
	case "testdata":
		return g.inGo
	}
	return strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~") || path.Ext(base) == ".go" || g.inGo && name == "vendor"
}

// unfit says what a file is, if that is something that a player should not get.
func unfit(data []byte) string {
	switch string(data[:min(len(data), 4)]) {
	case "\x7fELF", "\xcf\xfa\xed\xfe", "MZ\x90\x00", "\x00asm": // for Linux, macOS, Windows and the web
		return "a program"
	}
	if head := data[:min(len(data), 16<<10)]; bytes.Contains(head, []byte("-----BEGIN ")) && bytes.Contains(head, []byte("PRIVATE KEY-----")) {
		return "a private key"
	}
	return ""
}
