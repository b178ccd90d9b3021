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
	if r.sheet(sheet); r.err == nil {
		r.rows(text, sheet.First)
	}
	return r.result()
}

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
	if text := tidy.Text(data); bytes.IndexAny(bytes.TrimSpace(text), "<{") == 0 {
		if e = r.parse(path, "tileset", text); e == nil {
			return
		}
		set.Path = path
		r.tileset(e, set)
	} else {
		set.Anchor.Y, set.Image = 1, r.decode(top, "image "+strconv.Quote(path), imageKey{path: path}, data)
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
	r.m.Grid, r.m.Tilesets = Grid{Width: size.X, Height: size.Y}, []*Tileset{set}
}

func (r *reader) rows(text []byte, first int) {
	l := &Layer{ID: 1, Name: "tiles", Style: plainStyle()}
	r.m.Layers = []*Layer{l}
	f := filler{reader: r, layer: l, place: element{file: r.m.Path}}
	for line := range strings.Lines(string(text)) {
		f.place.line++
		line = strings.TrimRight(line, ",;| \t\n\u00a0\"\x1a")
		if line = strings.TrimLeft(line, " \u00a0"); line == "" || line == "sep=" || strings.HasPrefix(line, "# ") {
			continue
		}
		if f.row(line, first); r.err != nil {
			return
		}
	}
	if r.m.Area = f.area; f.count == 0 {
		r.fail(&element{file: r.m.Path, line: 1}, "the file has no tile numbers")
	}
}

func (f *filler) row(line string, first int) {
	fields := splitRow(line)
	if f.y == 0 {
		f.area.Max.X = len(fields)
	}
	f.area.Max.Y++
	switch size := f.area.Max; {
	case len(fields) != size.X:
		f.fail(&f.place, "this row has %d tiles, but the first has %d", len(fields), size.X)
	case max(size.X, size.Y) > chunked.MaxCoordinate || size.X*size.Y > maxCells:
		f.fail(&f.place, "the grid is past the limit of %d tiles (16384 x 16384)", maxCells)
	}
	for i := 0; i < len(fields) && f.err == nil; i++ {
		field := strings.Trim(fields[i], " \t\u00a0\"")
		v, err := parseWhole(field)
		if err != nil || v < math.MinInt32 || v > math.MaxUint32 {
			f.fail(&f.place, "column %d has %s where a tile number belongs; an empty cell is %d", i+1, quote(field), first-1)
			return
		}
		// Tiled's export writes a flipped tile with its flags, as a signed number.
		var gid GID
		if id := int(GID(v).Plain()) - first; (v >= 0 || v < -maxTiles) && id >= 0 {
			if gid = GID(id+1) | GID(v).Flags(); f.m.Tilesets[0].Tile(id) == nil {
				f.fail(&f.place, "column %d has tile %d, which is not among the %d of the tileset", i+1, id+first, len(f.m.Tilesets[0].Tiles))
			}
		}
		f.put(gid)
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
