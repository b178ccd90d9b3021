package ship

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hajimehoshi/bitmapfont/v4"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/bundle"
	"github.com/shoal/shoal/internal/pixelfont"
)

// The files of a web build. Their names keep clear of those that a game's maker may add.
const (
	pageFile     = "index.html"
	startFile    = "game.js"
	indexFile    = "game.json"
	loaderFile   = "game-loader.js"
	workerFile   = "game-worker.js"
	manifestFile = "game.webmanifest"
	programFile  = "game.wasm"
	gzipFile     = programFile + ".gz"
	bundleFile   = "game.zip"
	fontFile     = "font.gz"
	licenseFile  = "licenses.txt"
)

var (
	//go:embed web/start.js
	startScript []byte
	//go:embed web/worker.js
	workerScript []byte
	//go:embed web/loader.js web/download.js web/offline.js web/screen.js
	loaderParts embed.FS
)

// page returns index.html. It holds nothing that depends on the build, since the loader
// makes the rest. So a page that has been edited can be kept.
func page(title string) []byte {
	return fmt.Appendf(nil, `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<link rel="icon" href="data:,">
<link rel="license" href="licenses.txt">
<body style="margin: 0; background: #000; color: #dde4f0; font: 16px system-ui, sans-serif">
<noscript>This game needs JavaScript.</noscript>
<script src="game.js" data-flags="" onerror="document.body.append('The game could not be loaded: game.js is missing.')"></script>
</html>
`, html.EscapeString(title))
}

// isSite reports whether a folder is a web build.
func isSite(dir string) bool { return isBuild(filepath.Join(dir, bundleFile)) }

func (o Options) checkSite(out fs.FileInfo) error {
	if !out.IsDir() {
		return fmt.Errorf("--out %s is a file, and a web build is a folder", o.Out)
	}
	if game, err := os.Stat(o.Dir); err == nil && os.SameFile(game, out) {
		return fmt.Errorf("--out %s is the game's own folder: name a new one", o.Out)
	}
	entries, err := os.ReadDir(o.Out)
	if err != nil || isSite(o.Out) {
		return err
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }); i >= 0 {
		return fmt.Errorf("--out %s holds %s, which shoal did not build, so it is left alone: name a new or empty folder", o.Out, entries[i].Name())
	}
	return nil
}

// pageIsEdited reports whether there is a page, and not as the last build left it.
func (o Options) pageIsEdited() bool {
	last, err := bundle.Open(filepath.Join(o.Out, bundleFile))
	if err != nil {
		return false
	}
	defer last.Close()
	text, err := os.ReadFile(filepath.Join(o.Out, pageFile))
	return !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(text, page(last.Title()))
}

func gzipOf(data []byte) []byte {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	_, _ = compressor.Write(data) // a buffer cannot fail
	_ = compressor.Close()
	return out.Bytes()
}

// siteFile is a file of a web build that the loader may fetch.
type siteFile struct {
	name    string
	data    []byte
	gzipped []byte // what is written in place of data, or nil
}

func (f siteFile) hash() string { return fmt.Sprintf("%.8x", sha256.Sum256(f.data)) }

func (f siteFile) contents() []byte {
	if f.gzipped != nil {
		return f.gzipped
	}
	return f.data
}

// indexEntry is what game.json says of a file.
type indexEntry struct {
	Size   int    `json:"size"`
	Hash   string `json:"hash"`
	Weight int    `json:"weight,omitempty"` // its size as it is sent, if it is gzipped
}

// loaderScript returns all that runs in a page once it knows its build.
func loaderScript(glue, smallFont []byte) []byte {
	script := fmt.Appendf(nil, "%s\nconst smallFont = %q;\n", glue, base64.StdEncoding.EncodeToString(smallFont))
	parts, _ := fs.Glob(loaderParts, "web/*") // embedded files cannot fail
	for _, name := range parts {
		part, _ := loaderParts.ReadFile(name)
		script = fmt.Appendf(script, "\n%s", part)
	}
	return script
}

func (o Options) writeSite(p program, packed []byte) error {
	o.logf("compressing the program")
	smallFont, largeFont := pixelfont.Pack(bitmapfont.Face)
	gzipped := gzipOf(p.code)
	loader := loaderScript(p.glue, smallFont)
	installing, err := o.manifestFiles()
	if err != nil {
		return err
	}
	files := append([]siteFile{
		{name: bundleFile, data: packed}, // first, since it marks the folder as a build
		{name: programFile, data: p.code},
		{name: gzipFile, data: p.code, gzipped: gzipped},
		{name: fontFile, data: largeFont, gzipped: gzipOf(largeFont)},
		{name: loaderFile, data: loader},
	}, installing...)

	// The index names each of those by its hash. The rest keep their addresses from build to build.
	entries := map[string]indexEntry{}
	for _, f := range files {
		entries[f.name] = indexEntry{Size: len(f.data), Hash: f.hash(), Weight: len(f.gzipped)}
	}
	index, err := json.MarshalIndent(entries, "", "\t")
	if err != nil {
		return err
	}
	files = append(files,
		siteFile{name: licenseFile, data: []byte(p.licenses)},
		siteFile{name: workerFile, data: workerScript},
		siteFile{name: indexFile, data: index},
		siteFile{name: startFile, data: startScript},
	)

	if err := o.checkOut(); err != nil { // a build is long enough for that to change
		return err
	}
	if o.pageIsEdited() {
		o.logf("kept %s, which has been edited", pageFile)
	} else {
		files = append(files, siteFile{name: pageFile, data: page(o.Title)})
	}
	for _, f := range files {
		if err := atomicfile.Write(filepath.Join(o.Out, f.name), f.contents(), 0o666); err != nil {
			return err
		}
	}
	download := len(startScript) + len(index) + len(loader) + len(gzipped) + len(packed)
	o.logf("built %s for the web: a player downloads %s; serve the folder with any static server", o.Out, formatSize(download))
	return nil
}
