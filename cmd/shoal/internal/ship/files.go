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

// A build holds the game's files in memory. The limits also stop a build of the wrong
// folder, such as a home folder.
const (
	maxFiles = 50_000
	maxBytes = 1536 << 20
)

// IsGoGame reports whether a folder holds a Go program. A file that a build tag
// excludes, such as a generator, does not count.
func IsGoGame(dir string) bool {
	p, _ := build.ImportDir(dir, 0) // its faults are for the compiler to report
	return p.IsCommand()
}

// collector reads the files to ship. It follows links.
type collector struct {
	Options
	inGo  bool
	files fstest.MapFS
	bytes int64
}

func (o Options) collectFiles() (fstest.MapFS, error) {
	g := collector{Options: o, inGo: IsGoGame(o.Dir), files: fstest.MapFS{}}
	return g.files, g.visit(".", nil)
}

// visit takes a file or a folder, or says why it is left out. The folders above it are
// kept to detect a cycle of links.
func (g *collector) visit(name string, above []fs.FileInfo) error {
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
	case g.bytes+info.Size() > maxBytes || len(g.files) == maxFiles:
		return fmt.Errorf("with %s, the game is over the limit of %d MiB or %d files", full, maxBytes>>20, maxFiles)
	default:
		data, err := os.ReadFile(full)
		if err != nil {
			return err
		}
		why = excludedKind(data)
		if why == "" {
			g.files[name] = &fstest.MapFile{Data: data}
			g.bytes += info.Size()
			return nil
		}
	}
	g.logf("left out %s: it is %s", name, why)
	return nil
}

func (g *collector) visitFolder(name, full string, above []fs.FileInfo) error {
	entries, err := os.ReadDir(full)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if inner := path.Join(name, entry.Name()); !g.isDevelopmentFile(inner) {
			if err := g.visit(inner, above); err != nil {
				return err
			}
		}
	}
	return nil
}

// isDevelopmentFile reports whether a name is hidden, an editor's backup, or Go's source.
func (g *collector) isDevelopmentFile(name string) bool {
	base := path.Base(name)
	switch base {
	case "go.mod", "go.sum", "go.work", "go.work.sum":
		return true
	case "testdata":
		return g.inGo
	}
	return strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~") || path.Ext(base) == ".go" || g.inGo && name == "vendor"
}

// excludedKind says what a file is, if that is something that a player should not get.
func excludedKind(data []byte) string {
	switch string(data[:min(len(data), 4)]) {
	case "\x7fELF", "\xcf\xfa\xed\xfe", "MZ\x90\x00", "\x00asm": // for Linux, macOS, Windows and the web
		return "a program"
	}
	if head := data[:min(len(data), 16<<10)]; bytes.Contains(head, []byte("-----BEGIN ")) && bytes.Contains(head, []byte("PRIVATE KEY-----")) {
		return "a private key"
	}
	return ""
}
