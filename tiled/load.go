package tiled

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"io/fs"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/internal/sniff"
	"github.com/shoal/shoal/internal/tidy"
)

// Read reads a map with its tilesets, templates and images. Each may be XML or
// JSON, whatever its extension, and each path is relative to the file that
// names it. For a folder on disk use an [asset.Dir], which can follow "..".
//
// The error is an [*asset.Error], with the file and line of the first fault.
func Read(fsys fs.FS, name string) (*Map, error) {
	r := newReader(fsys, name)
	data, err := asset.ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	if root := r.parse(r.m.Path, "map", data); linked.Maps && root != nil {
		r.readMap(root)
	}
	return r.result()
}

// reader builds one Map. It keeps its first fault, and after one it reads no
// more files or tiles, so its methods need not return errors.
type reader struct {
	fsys fs.FS
	m    *Map
	err  error

	images        map[imageKey]*Image
	templates     map[templateKey]Object
	openTemplates []string
	// tiles and chunks count what is held, against the limits.
	tiles, chunks int
	decompressors
}

func newReader(fsys fs.FS, name string) *reader {
	return &reader{
		fsys:      fsys,
		m:         &Map{Path: tidy.Name(name)},
		images:    map[imageKey]*Image{},
		templates: map[templateKey]Object{},
	}
}

func (r *reader) result() (*Map, error) {
	if r.err != nil {
		return nil, r.err
	}
	return r.m, nil
}

func (r *reader) fail(at *element, format string, args ...any) {
	if r.err == nil {
		r.err = asset.Errorf(at.file, at.line, format, args...)
	}
}

func (r *reader) warn(at *element, format string, args ...any) {
	r.m.Warnings = append(r.m.Warnings, asset.Errorf(at.file, at.line, format, args...))
}

// read returns the file that from names. If it cannot, it reports that at from.
func (r *reader) read(from *element, what, name string) (path string, data []byte, ok bool) {
	if r.err != nil {
		return "", nil, false
	}
	path = asset.Resolve(from.file, name)
	data, err := asset.ReadFile(r.fsys, path)
	if err != nil {
		r.fail(from, "%s %q: %w", what, name, err)
	}
	return path, data, err == nil
}

// open reads the tileset or the template that from names, or returns nil.
func (r *reader) open(from *element, what, name string) *element {
	path, data, ok := r.read(from, what, name)
	if !ok {
		return nil
	}
	return r.parse(path, what, tidy.Text(data))
}

// parse reads a file in either form, and checks that it is what is wanted.
func (r *reader) parse(file, want string, data []byte) *element {
	var root *element
	top := &element{file: file, line: 1}
	switch start := bytes.TrimSpace(data); {
	case len(start) == 0:
		r.fail(top, "the file is empty")
	case !linked.Maps:
		r.fail(top, "%w", linked.ErrLeftOut)
	case start[0] == '<':
		root = r.parseXML(file, data)
	case start[0] == '{':
		if v := r.parseJSON(file, data); v != nil {
			root = translator{r, file}.root(v)
		}
	default:
		r.fail(top, "the file is %s, not a Tiled %s", sniff.Kind(data), want)
	}
	switch {
	case root == nil || root.name == want:
	case slices.Contains([]string{"map", "tileset", "template", "world"}, root.name):
		r.fail(root, "the file is a %s, not a %s", root.name, want)
	default:
		r.fail(root, "the file is not a Tiled %s", want)
	}
	if r.err != nil {
		return nil
	}
	return root
}

func (r *reader) readMap(e *element) {
	m := r.m
	m.Class = e.str("class", "")
	m.Infinite = r.bool(e, "infinite", false)
	m.Properties = r.properties(e)
	m.Background = r.color(e, "backgroundcolor", color.NRGBA{})
	m.ParallaxOrigin = r.vec(e, "parallaxoriginx", "parallaxoriginy", geom.Vec2{})
	if !m.Infinite {
		// Check that the size is there and is not zero, which a layer's may be.
		r.intIn(e, "width", 0, 1, chunked.MaxCoordinate)
		r.intIn(e, "height", 0, 1, chunked.MaxCoordinate)
		m.Area = r.area(e, image.Point{})
	}
	m.Grid = r.grid(e)
	for set := range e.all("tileset") {
		r.addTileset(set, GID(r.intIn(set, "firstgid", 1, 1, maxGID)))
	}
	slices.SortStableFunc(m.Tilesets, func(a, b *Tileset) int { return cmp.Compare(a.First, b.First) })
	r.layers(e, nil)
	if m.Infinite {
		for _, l := range m.Layers {
			m.Area = m.Area.Union(l.Cells.grid().Area())
		}
	}
}

func (r *reader) grid(e *element) Grid {
	g := Grid{
		Orientation: Orientation(r.choice(e, "orientation", "orthogonal", "isometric", "staggered", "hexagonal")),
		Width:       r.intIn(e, "tilewidth", 0, 1, maxTileSize),
		Height:      r.intIn(e, "tileheight", 0, 1, maxTileSize),
	}
	switch g.Orientation {
	case Orthogonal:
		order := r.choice(e, "renderorder", "right-down", "left-down", "right-up", "left-up")
		g.Leftward = order&1 != 0
		g.Upward = order&2 != 0
	case Isometric:
		rows := r.intIn(e, "height", 0, 0, chunked.MaxCoordinate)
		g.OriginX = int(min(int64(rows)*int64(g.Width)/2, 1<<30))
	case Staggered, Hexagonal:
		g.StaggerX = r.choice(e, "staggeraxis", "y", "x") == 1
		g.StaggerEven = r.choice(e, "staggerindex", "odd", "even") == 1
		if g.Orientation == Hexagonal {
			g.Side = r.intIn(e, "hexsidelength", 0, 0, maxTileSize)
		}
	}
	return g
}
