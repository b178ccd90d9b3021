package tiled

import (
	"bytes"
	"image"
	"io/fs"
	"math"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/tidy"
)

// Sheet says what the numbers of a plain grid stand for.
type Sheet struct {
	// Path is a Tiled tileset or an image, from the root of the file system.
	Path string
	// TileWidth, TileHeight, Margin and Spacing say how an image is cut. Beside
	// a tileset, the first two may be left out, or give the size of a cell.
	TileWidth, TileHeight, Margin, Spacing int
	// First is the number of the sheet's first tile. Lower numbers are empty
	// cells: with 0 that is -1, as in Tiled's CSV export, and with 1 it is 0.
	First int
}

// ReadCSV reads a grid of tile numbers as an orthogonal map with one layer,
// called "tiles". Commas, semicolons, tabs or spaces separate the numbers.
// Blank lines, lines that begin with "# ", and separators at the end of a line
// are ignored. Its errors are as those of [Read].
func ReadCSV(fsys fs.FS, name string, sheet Sheet) (*Map, error) {
	r := newReader(fsys, name)
	text, err := asset.ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	r.sheet(sheet)
	if r.err == nil {
		r.rows(text, sheet.First)
	}
	return r.result()
}

// ReadSheet returns an orthogonal map with the tiles of a sheet, no area, and an empty
// layer called "tiles", for a program to fill. Errors call it name.
func ReadSheet(fsys fs.FS, name string, sheet Sheet) (*Map, error) {
	r := newReader(fsys, name)
	r.sheet(sheet)
	return r.result()
}

// sheet gives the map its one tileset, its grid and its one layer.
func (r *reader) sheet(s Sheet) {
	top := &element{file: r.m.Path}
	if s.Path == "" {
		r.fail(top, "a grid of tile numbers needs a tileset or an image")
		return
	}
	data, err := asset.ReadFile(r.fsys, s.Path)
	if err != nil {
		r.fail(top, "tileset %w", err)
		return
	}
	path := tidy.Name(s.Path)
	e := &element{name: "tileset", file: path}
	set := &Tileset{First: 1, Name: path}
	// Text that opens as XML or JSON is a Tiled tileset. Anything else is an image.
	if text := tidy.Text(data); bytes.IndexAny(bytes.TrimSpace(text), "<{") == 0 {
		e = r.parse(path, "tileset", text)
		if !linked.Maps || e == nil {
			return
		}
		set.Path = path
		r.tileset(e, set)
	} else {
		set.Anchor.Y = 1
		set.Image = r.decode(top, "image "+strconv.Quote(path), imageKey{path: path}, data)
	}
	size := image.Pt(s.TileWidth, s.TileHeight)
	if size == (image.Point{}) {
		size = image.Pt(r.int(e, "tilewidth", 0), r.int(e, "tileheight", 0))
	}
	if min(size.X, size.Y) < 1 || min(s.Margin, s.Spacing) < 0 || max(size.X, size.Y, s.Margin, s.Spacing) > maxTileSize {
		r.fail(top, "the tile size must be from 1 to %d pixels, and margin and spacing from 0", maxTileSize)
	}
	if set.Path == "" && r.err == nil {
		r.cut(top, set, size, s.Margin, s.Spacing)
	}
	r.m.Grid = Grid{Width: size.X, Height: size.Y}
	r.m.Tilesets = []*Tileset{set}
	r.m.Layers = []*Layer{{ID: 1, Name: "tiles", Style: defaultStyle()}}
}

// rows reads the lines of a grid into the map's one layer.
func (r *reader) rows(text []byte, first int) {
	w := cellWriter{reader: r, layer: r.m.Layers[0], place: element{file: r.m.Path}}
	for line := range strings.Lines(string(text)) {
		w.place.line++
		// Spreadsheets leave separators, quotes, no-break spaces and DOS's end-of-file
		// mark at the ends of lines, and Excel may open with a line such as "sep=;".
		line = strings.TrimRight(line, ",;| \t\n\u00a0\"\x1a")
		line = strings.TrimLeft(line, " \u00a0")
		if line == "" || line == "sep=" || strings.HasPrefix(line, "# ") {
			continue
		}
		w.row(line, first)
		if r.err != nil {
			return
		}
	}
	r.m.Area = w.area
	if w.count == 0 {
		r.fail(&element{file: r.m.Path, line: 1}, "the file has no tile numbers")
	}
}

// row reads one line of a grid. The first line decides the width.
func (w *cellWriter) row(line string, first int) {
	fields := splitRow(line)
	if w.y == 0 {
		w.area.Max.X = len(fields)
	}
	w.area.Max.Y++
	switch size := w.area.Max; {
	case len(fields) != size.X:
		w.fail(&w.place, "this row has %d tiles, but the first has %d", len(fields), size.X)
	case max(size.X, size.Y) > chunked.MaxCoordinate || size.X*size.Y > maxCells:
		w.fail(&w.place, "the grid is past the limit of %d tiles (16384 x 16384)", maxCells)
	}
	for i := 0; i < len(fields) && w.err == nil; i++ {
		field := strings.Trim(fields[i], " \t\u00a0\"")
		v, err := parseWhole(field)
		if err != nil || v < math.MinInt32 || v > math.MaxUint32 {
			w.fail(&w.place, "column %d has %s where a tile number belongs; an empty cell is %d", i+1, quote(field), first-1)
			return
		}
		// Tiled's export writes a flipped tile with its flags, as a signed number.
		var gid GID
		id := int(GID(v).Plain()) - first
		flipped := v < -maxTiles
		if (v >= 0 || flipped) && id >= 0 {
			gid = GID(id+1) | GID(v).Flags()
			if w.m.Tilesets[0].Tile(id) == nil {
				w.fail(&w.place, "column %d has tile %d, which is not among the %d of the tileset", i+1, id+first, len(w.m.Tilesets[0].Tiles))
			}
		}
		w.put(gid)
	}
}

func splitRow(line string) []string {
	for _, separator := range [...]string{";", "|", ",", "\t"} {
		if strings.Contains(line, separator) {
			return strings.Split(line, separator)
		}
	}
	return strings.Fields(line)
}
