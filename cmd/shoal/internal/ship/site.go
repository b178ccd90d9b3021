package ship

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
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

// The files of a web build.
const (
	pageFile    = "index.html"
	loaderFile  = "game.js"
	programFile = "game.wasm"
	gzipFile    = programFile + ".gz"
	bundleFile  = "game.zip"
	fontFile    = "font.gz"
	licenseFile = "licenses.txt"
)

//go:embed loader.js
var loader string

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

func (o Options) writeSite(p program, packed []byte) error {
	o.logf("compressing the program")
	smallFont, largeFont := pixelfont.Pack(bitmapfont.Face)
	gzipped := gzipOf(p.code)
	if err := o.checkOut(); err != nil {
		return err
	}
	// The hashes keep a browser's cache from mixing two builds.
	script := fmt.Appendf(nil, "%s\n%s\nloadGame({ size: %d, gzipSize: %d, hash: \"%.8x\" }, { size: %d, hash: \"%.8x\" });\n",
		p.glue, loader, len(p.code), len(gzipped), sha256.Sum256(p.code), len(packed), sha256.Sum256(packed))
	script = fmt.Appendf(script, "offerFont(%q, { size: %d, hash: \"%.8x\" });\n",
		base64.StdEncoding.EncodeToString(smallFont), len(largeFont), sha256.Sum256(largeFont))
	type file struct {
		name string
		data []byte
	}
	files := []file{ // the bundle is first, since it marks the folder as a build
		{bundleFile, packed}, {programFile, p.code}, {gzipFile, gzipped}, {fontFile, gzipOf(largeFont)},
		{licenseFile, []byte(p.licenses)}, {loaderFile, script},
	}
	if o.pageIsEdited() {
		o.logf("kept %s, which has been edited", pageFile)
	} else {
		files = append(files, file{pageFile, page(o.Title)})
	}
	for _, f := range files {
		if err := atomicfile.Write(filepath.Join(o.Out, f.name), f.data, 0o666); err != nil {
			return err
		}
	}
	o.logf("built %s for the web: a player downloads %s; serve the folder with any static server", o.Out, formatSize(len(gzipped)+len(packed)+len(script)))
	return nil
}
