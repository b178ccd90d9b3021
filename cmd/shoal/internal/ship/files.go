package ship

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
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
	classifier
	inGo  bool
	files fstest.MapFS
	bytes int64
	// withheld are the files that players should not get, unless the game needs them.
	withheld []withheldFile
	hidden   []string
	matched  map[string]bool // the patterns of Include and Exclude that have found a file

	// What the game's code says.
	quoted     *regexp.Regexp      // finds a file's name in quotes, less any part after a #
	named      map[asset.ID]string // by a string of the code, the file that has the string
	artEndings map[string]string   // the same for the ends of names of art
	setsFiles  bool                // it may give Game.Files an embedded folder
	usesFolder bool
}

type withheldFile struct {
	name string
	size int64
	reason
}

func (o Options) collectFiles() (*collector, error) {
	g := &collector{
		Options: o, classifier: newClassifier(), inGo: IsGoGame(o.Dir), files: fstest.MapFS{},
		matched: map[string]bool{}, named: map[asset.ID]string{}, artEndings: map[string]string{},
		quoted: regexp.MustCompile("[\"'`]([^\"'`\n]+\\.\\w+)(?:#[^\"'`\n.]*)?[\"'`]"),
	}
	if err := g.visit(".", nil); err != nil {
		return nil, err
	}
	for _, pattern := range o.Include {
		if !g.matched[pattern] {
			return nil, fmt.Errorf("--include %s matches no file of %s that can be packed", pattern, o.Dir)
		}
	}
	for _, pattern := range o.Exclude {
		if !g.matched[pattern] {
			return nil, fmt.Errorf("--exclude %s matches no file of %s", pattern, o.Dir)
		}
	}
	if len(g.hidden) > 0 {
		g.logf("left out what is hidden or a backup: %s", strings.Join(g.hidden, ", "))
	}
	return g, g.settleWithheld()
}

func (g *collector) pathOf(name string) string { return filepath.Join(g.Dir, filepath.FromSlash(name)) }

// visit takes a file or a folder, or says why it is left out. The folders above it are
// kept to detect a cycle of links.
func (g *collector) visit(name string, above []fs.FileInfo) error {
	full := g.pathOf(name)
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
	case info.IsDir() && name != "." && (isSite(full) || isApp(full)):
		why = "an earlier build"
	case info.IsDir():
		return g.visitFolder(name, append(above, info))
	case !info.Mode().IsRegular():
		why = "not a plain file"
	case isBuild(full):
		why = "an earlier build"
	default:
		return g.visitFile(name, info.Size())
	}
	g.logf("left out %s: it is %s", name, why)
	return nil
}

func (g *collector) visitFolder(folder string, above []fs.FileInfo) error {
	entries, err := os.ReadDir(g.pathOf(folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		base := entry.Name()
		name := path.Join(folder, base)
		hidden := strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~")
		switch {
		case g.matches(g.Exclude, name):
			g.logf("left out %s, as --exclude asks", name)
		case hidden && (name == ".shoal" || !g.matches(g.Include, name)): // a bundle keeps that name for itself
			g.hidden = append(g.hidden, name)
		case path.Ext(base) == ".go" && !entry.IsDir():
			err = g.readGoSource(name)
		case !g.isForGo(name) || g.matches(g.Include, name):
			err = g.visit(name, above)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// matches reports whether a pattern matches a name. One with no slash matches in any folder.
func (g *collector) matches(patterns []string, name string) (found bool) {
	for _, pattern := range patterns {
		subject := name
		if !strings.ContainsAny(pattern, `/\`) {
			subject = path.Base(name)
		}
		if ok, _ := path.Match(tidy.Name(pattern), subject); ok || tidy.Name(pattern) == name { // a bad pattern matches nothing
			g.matched[pattern] = true
			found = true
		}
	}
	return found
}

// isForGo reports whether only the go command has a use for a file or folder.
func (g *collector) isForGo(name string) bool {
	switch path.Base(name) {
	case "go.mod", "go.sum", "go.work", "go.work.sum":
		return true
	case "testdata":
		return g.inGo
	}
	return g.inGo && name == "vendor"
}

func (g *collector) visitFile(name string, size int64) error {
	for included := name; included != "."; included = path.Dir(included) {
		if g.matches(g.Include, included) {
			return g.take(name, size)
		}
	}
	file, err := os.Open(g.pathOf(name))
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if why := cmp.Or(g.byContent(name, head), g.byName(name)); why.kind != "" {
		why.secret = why.secret || g.byName(name).secret
		g.withheld = append(g.withheld, withheldFile{name, size, why})
		return nil
	}
	return g.take(name, size)
}

func (g *collector) take(name string, size int64) error {
	if g.bytes+size > maxBytes || len(g.files) == maxFiles {
		return fmt.Errorf("with %s, the game is over the limit of %d MiB or %d files", g.pathOf(name), maxBytes>>20, maxFiles)
	}
	data, err := os.ReadFile(g.pathOf(name))
	if err != nil {
		return err
	}
	g.files[name] = &fstest.MapFile{Data: data}
	g.bytes += size
	if tidy.Ext(name) == ".lua" {
		g.noteNames(name, data)
	}
	if filekind.Of(name).Is(filekind.NamesFiles) {
		g.noteArt(name, data)
	}
	if tidy.Ext(name) == ".json" {
		g.noteThemeNames(name, tidy.Text(data))
	}
	return nil
}

func (g *collector) readGoSource(name string) error {
	if !g.inGo || strings.HasSuffix(name, "_test.go") {
		return nil
	}
	code, err := os.ReadFile(g.pathOf(name))
	g.noteNames(name, code)
	g.setsFiles = g.setsFiles || strings.Contains(string(code), "Files")
	g.usesFolder = g.usesFolder || strings.Contains(string(code), "asset.Dir(")
	return err
}

// noteNames keeps the strings of some code that may be names of files.
func (g *collector) noteNames(file string, code []byte) {
	g.noteComputedArt(file, tidy.Text(code))
	for _, match := range g.quoted.FindAllSubmatch(tidy.Text(code), -1) {
		g.named[asset.IDOf(string(match[1]))] = file
	}
}

// noteThemeNames keeps the files that a theme names, which are relative to its folder.
func (g *collector) noteThemeNames(file string, text []byte) {
	if !strings.Contains(string(text), `"skins"`) {
		return
	}
	for _, match := range g.quoted.FindAllSubmatch(text, -1) {
		g.named[asset.IDOf(asset.Resolve(file, string(match[1])))] = file
	}
}

// codeNaming returns the file of code that names a file, from any folder above it, or "".
func (g *collector) codeNaming(name string) string {
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		if code := g.named[asset.IDOf(name)]; code != "" {
			return code
		}
	}
	return ""
}

// settleWithheld packs the withheld files that the game names, and reports the rest. Only
// the game's author can say whether a secret that it names is for players.
func (g *collector) settleWithheld() error {
	for _, f := range g.withheld {
		switch code := cmp.Or(g.codeNaming(f.name), g.codeBuildingName(f.name)); {
		case f.secret && tidy.Ext(f.name) == ".lua":
			return fmt.Errorf("%s is %s, and players can read what is shipped: pass --include %[1]s or --exclude %[1]s", f.name, f.kind)
		case code == "":
			g.logf("left out %s: it is %s", f.name, f.kind)
		case f.secret:
			return fmt.Errorf("%[3]s names %[1]s, which is %[2]s, and players can read what is shipped: pass --include %[1]s or --exclude %[1]s", f.name, f.kind, code)
		default:
			g.logf("packed %s, which is %s, since %s names it", f.name, f.kind, code)
			if err := g.take(f.name, f.size); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(g.withheld, func(f withheldFile) bool { return g.files[f.name] == nil }) {
		g.logf("to pack one of those, pass --include NAME")
	}
	return nil
}

// dropEmbedded leaves out the files that a Go program holds already, unless it may look
// for them in its folder too.
func (g *collector) dropEmbedded(names []string) {
	if g.setsFiles && !g.usesFolder {
		for _, name := range names {
			delete(g.files, name)
		}
	}
}
