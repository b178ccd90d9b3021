package script

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/tidy"
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// files reads through the asset store, which then watches what was read.
type files struct {
	store   *asset.Store
	sources *asset.Cache[source]
	held    *asset.Scope
	// read has each script and data file of the last load as it was then, or nil for a missing one.
	read map[string]source
	// missing has the assets that were asked for in vain, and are watched for.
	missing map[string]bool
	// seed is that of a server, if the top level has had to draw its random numbers again. It
	// counts as data that has changed, so that the old numbers are not kept.
	seed uint64
}

type source []byte

func newFiles(store *asset.Store) *files {
	return &files{
		store: store, held: store.NewScope(), read: map[string]source{}, missing: map[string]bool{},
		sources: asset.SharedCacheOf(store, func(fsys fs.FS, name string) (source, error) { return asset.ReadFile(fsys, name) }),
	}
}

func (f *files) source(name string) ([]byte, error) {
	f.held.Hold(asset.IDOf(name))
	text, err := f.sources.Load(name)
	f.read[name] = text
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFound{fmt.Sprintf("there is no file %q%s", name, suggest.Hint(name, f.names(tidy.Ext(name))))}
	}
	if err != nil || tidy.Ext(name) != ".lua" {
		return text, err
	}
	return luaText(name, text)
}

// luaText returns a file as source, however it was saved.
func luaText(name string, file []byte) ([]byte, error) {
	text := tidy.Text(file)
	if bytes.HasPrefix(file, []byte("\x1bLua")) {
		return nil, &Error{File: name, Line: 1, Message: "this is compiled Lua: give the source"}
	}
	if bytes.IndexByte(text, 0) >= 0 { // which only a string or a comment may hold
		if _, err := syntax.Parse(name, string(text)); err != nil {
			return nil, &Error{File: name, Line: 1, Message: "this is not Lua source, but " + sniff.Kind(file)}
		}
	}
	return text, nil
}

func compileFile(name string, file []byte) (*compile.Chunk, error) {
	text, err := luaText(name, file)
	if err != nil {
		return nil, err
	}
	return compile.Source(name, string(text))
}

// chunk reads and compiles a script.
func (f *files) chunk(name string) (*compile.Chunk, error) {
	text, err := f.source(name)
	if err != nil {
		return nil, err
	}
	return asset.Once(f.store, name, func() (*compile.Chunk, error) { return compile.Source(name, string(text)) })
}

type notFound struct{ message string }

func (e notFound) Error() string { return e.message }
func (notFound) Unwrap() error   { return fs.ErrNotExist }

// editable reports whether the files are in a folder, and not built into a program.
func (f *files) editable() bool {
	_, ok := f.store.FS().(asset.Dir)
	return ok
}

func (f *files) changed() bool {
	for name, old := range f.read {
		if now, _ := f.sources.Load(name); !bytes.Equal(now, old) {
			return true
		}
	}
	return false
}

// dataHash returns a hash of the files that have been read, but for scripts.
func (f *files) dataHash() (sum uint64) {
	sum = f.seed
	for name, text := range f.read {
		if tidy.Ext(name) != ".lua" {
			sum += xxh3.HashSeed(text, xxh3.HashString(name))
		}
	}
	return sum
}

// exists reports whether a name is that of a file, or one that the store was given.
func (f *files) exists(name string) bool {
	if file, err := asset.Open(f.store.FS(), name); err == nil {
		return file.Close() == nil
	}
	if !f.missing[name] && f.store.Name(asset.IDOf(name)) != "" {
		return true
	}
	f.missing[name] = true
	_, _ = f.sources.Load(name) // so that the store watches for it
	return false
}

// maxNames bounds the search of a folder that is not a game's alone.
const maxNames = 20_000

// names returns the files with an extension, or with "" all, outside hidden folders.
func (f *files) names(ext string) []string {
	var names []string
	seen := 0
	_ = fs.WalkDir(f.store.FS(), ".", func(name string, entry fs.DirEntry, _ error) error { // it skips what it cannot read
		seen++
		switch {
		case entry == nil || name == ".":
		case seen > maxNames:
			return fs.SkipAll
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !strings.HasPrefix(entry.Name(), ".") && !entry.IsDir() && (ext == "" || tidy.Ext(name) == ext):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// lines returns the lines of a script that the last load has read.
func (f *files) lines(name string) []string {
	return strings.Split(string(tidy.Text(f.read[name])), "\n")
}

// line returns a line of a script with its number, or "".
func (f *files) line(name string, n int) string {
	lines := f.lines(name)
	if n < 1 || n > len(lines) {
		return ""
	}
	return fmt.Sprintf("%d | %.200s", n, strings.TrimSpace(lines[n-1]))
}
