package tiled

import (
	"bytes"
	"compress/lzw"
	"encoding/json"
	"errors"
	"image"
	"io"
	"io/fs"
	"slices"

	"github.com/shoal/shoal/internal/chunked"
	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/internal/wire"
)

// maxEncodedSize is the most bytes that an encoded map inflates to.
const maxEncodedSize = 256 << 20

var errDamaged = errors.New("a map made in play is damaged, or is from a later release")

// Decode undoes [Encode], and reads the images that it names from fsys.
func Decode(fsys fs.FS, data []byte) (*Map, error) {
	if len(data) == 0 || data[0] != encodingVersion {
		return nil, errDamaged
	}
	body, err := io.ReadAll(io.LimitReader(lzw.NewReader(bytes.NewReader(data[1:]), lzw.LSB, 8), maxEncodedSize))
	d := decoder{Reader: wire.Reader{Data: body}, images: []*Image{nil}}
	var stored storedMap
	if err != nil || json.Unmarshal([]byte(d.Text()), &stored) != nil {
		return nil, errDamaged
	}
	for _, img := range stored.Images {
		if err := d.addImage(fsys, img); err != nil {
			return nil, err
		}
	}
	m := &stored.Map
	for _, s := range stored.Tilesets {
		m.Tilesets = append(m.Tilesets, d.tileset(s))
	}
	for _, l := range stored.Layers {
		m.Layers = append(m.Layers, d.layer(l, m.Layers))
	}

	g := m.Grid
	const far = chunked.MaxCoordinate
	d.Check(min(g.Width, g.Height) >= 1 && g.Side >= 0 && max(g.Width, g.Height, g.Side) <= maxTileSize)
	d.Check(g.Orientation <= Hexagonal && m.Area.In(image.Rect(-far, -far, far, far)))
	if d.Err != nil {
		return nil, errDamaged
	}
	return m, nil
}

type decoder struct {
	wire.Reader
	images []*Image // by number
}

func (d *decoder) addImage(fsys fs.FS, stored storedImage) error {
	if !stored.Embedded {
		img, err := readNamedImage(fsys, stored)
		d.images = append(d.images, img)
		return err
	}
	size := stored.Size
	pixels := []byte(d.Text())
	if min(size.X, size.Y) < 0 || max(size.X, size.Y) > imagefile.MaxSide || len(pixels) != 4*size.X*size.Y {
		return errDamaged
	}
	plain := &image.NRGBA{Pix: pixels, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	d.images = append(d.images, &Image{Path: stored.Path, Pixels: plain, colorKey: stored.ColorKey})
	return nil
}

func (d *decoder) image(number int) *Image {
	if number < 0 || number >= len(d.images) {
		d.Check(false)
		return nil
	}
	return d.images[number]
}

func (d *decoder) tileset(stored storedTileset) *Tileset {
	s := &stored.Tileset
	s.Image = d.image(stored.Image)
	last := -1
	for _, t := range stored.Tiles {
		tile := &Tile{
			ID: t.ID, Tileset: s, Class: t.Class, Image: d.image(t.Image),
			Shapes: t.Shapes, Properties: t.Properties, Probability: t.Probability,
		}
		if tile.Image != nil { // its file may have shrunk
			src := image.Rect(t.Src[0], t.Src[1], t.Src[0]+t.Src[2], t.Src[1]+t.Src[3])
			tile.Src = src.Intersect(tile.Image.Pixels.Bounds())
		}
		d.Check(t.ID > last && t.ID <= maxGID)
		d.checkObjects(t.Shapes)
		last = t.ID
		s.Tiles = append(s.Tiles, tile)
	}
	// Every tile must exist first, since an animation may show a later one.
	for i, t := range stored.Tiles {
		for _, f := range t.Frames {
			frame := Frame{s.Tile(f.ID), f.Duration}
			d.Check(frame.Tile != nil && f.Duration >= 0)
			s.Tiles[i].Frames = append(s.Tiles[i].Frames, frame)
		}
	}
	return s
}

func (d *decoder) checkObjects(objects []*Object) {
	d.Check(!slices.ContainsFunc(objects, func(o *Object) bool { return o == nil || o.Shape == TextBox && o.Text == nil }))
}

func (d *decoder) layer(stored storedLayer, before []*Layer) *Layer {
	l := &stored.Layer
	l.Image = d.image(stored.Image)
	if stored.Parent > 0 && stored.Parent <= len(before) {
		l.Parent = before[stored.Parent-1]
	}
	d.checkObjects(l.Objects)
	for range d.Below(len(d.Data)/(chunked.Side*chunked.Side) + 1) {
		const far = chunked.MaxCoordinate / chunked.Side
		x, y := d.Int(), d.Int()
		d.Check(min(x, y) >= -far && max(x, y) <= far)
		chunk := l.Cells.grid().Grow(image.Pt(int(x), int(y)))
		for i := range chunk {
			chunk[i] = GID(d.Uint())
		}
	}
	return l
}
