package asefile

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"io"
	"slices"
)

// Painter paints the frames of a file. It keeps its buffers from one frame to the next.
type Painter struct {
	file     *File
	palette  *palette
	inflater io.ReadCloser
	scratch  []byte
	tilesets map[*bitmap][]byte
}

// NewPainter returns a painter of a file.
func NewPainter(f *File) *Painter { return &Painter{file: f, tilesets: map[*bitmap][]byte{}} }

// Paint paints a frame on a clear part of dst, with its top left corner at a point.
func (p *Painter) Paint(dst *image.NRGBA, at image.Point, frame int) error {
	f := p.file
	canvas := &image.NRGBA{Pix: dst.Pix[dst.PixOffset(at.X, at.Y):], Stride: dst.Stride, Rect: image.Rectangle{Max: f.Size}}
	p.palette = f.Frames[frame].palette
	if f.depth == 1 && len(f.layers) > 0 && f.layers[0].background && f.layers[0].shown {
		draw.Draw(canvas, canvas.Rect, image.NewUniform(p.palette[f.transparent]), image.Point{}, draw.Src)
	}
	if err := p.paintLevel(canvas, f.Frames[frame].shownCels(), 0); err != nil {
		return damaged("the pixels of frame %d cannot be inflated: %w", frame+1, err)
	}
	return nil
}

func (f Frame) shownCels() []cel {
	return slices.DeleteFunc(slices.Clone(f.cels), func(c cel) bool { return !c.layer.shown })
}

// step is a cel, or a group with all its cels.
type step struct {
	group    *layer
	cels     []cel
	order, z int
}

// paintLevel paints the cels that lie within a group at some depth of nesting.
func (p *Painter) paintLevel(dst *image.NRGBA, cels []cel, depth int) error {
	for _, s := range p.file.plan(cels, depth) {
		if s.group == nil {
			if err := p.paintCel(dst, s.cels[0]); err != nil {
				return err
			}
			continue
		}

		// A group is painted apart, and then blended as one layer.
		apart := image.NewNRGBA(p.file.groupBounds(s.cels))
		if err := p.paintLevel(apart, s.cels, depth+1); err != nil {
			return err
		}
		for y := apart.Rect.Min.Y; y < apart.Rect.Max.Y; y++ {
			for x := apart.Rect.Min.X; x < apart.Rect.Max.X; x++ {
				blendAt(dst, x, y, apart.NRGBAAt(x, y), s.group.mode, s.group.opacity)
			}
		}
	}
	return nil
}

// plan orders cels from the back to the front. A cel's z-index moves it among the layers,
// and breaks the tie that follows.
func (f *File) plan(cels []cel, depth int) (steps []step) {
	composes := f.flags&composesGroups != 0
	for _, c := range cels {
		l := c.layer
		switch {
		case l.background:
			steps = append(steps, step{cels: []cel{c}, order: -1 << 20}) // behind whatever a z-index can reach
		case !composes:
			steps = append(steps, step{cels: []cel{c}, order: l.index + c.z, z: c.z})
		case len(l.groups) == depth:
			steps = append(steps, step{cels: []cel{c}, order: l.rank + c.z, z: c.z})
		case len(steps) > 0 && steps[len(steps)-1].group == l.groups[depth]:
			last := &steps[len(steps)-1]
			last.cels = append(last.cels, c)
		default:
			steps = append(steps, step{group: l.groups[depth], cels: []cel{c}, order: l.groups[depth].rank})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Or(a.order-b.order, a.z-b.z) })
	return steps
}

// bounds returns a box that holds a cel.
func (f *File) bounds(c cel) image.Rectangle {
	if c.content.tiles != nil {
		return image.Rectangle{Max: f.Size}
	}
	return image.Rectangle{Min: c.at, Max: c.at.Add(c.content.size)}
}

// groupBounds returns the part of the canvas that holds some cels.
func (f *File) groupBounds(cels []cel) image.Rectangle {
	var box image.Rectangle
	for _, c := range cels {
		box = box.Union(f.bounds(c))
	}
	return box.Intersect(image.Rectangle{Max: f.Size})
}

func (p *Painter) paintCel(dst *image.NRGBA, c cel) error {
	data, err := p.inflate(c.content)
	if err != nil {
		return err
	}
	opacity := uint8(times(int(c.opacity), int(c.layer.opacity)))
	if c.content.tiles != nil {
		return p.paintTiles(dst, c, slices.Clone(data), opacity)
	}
	box := p.file.bounds(c).Intersect(dst.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := (y-c.at.Y)*c.content.size.X - c.at.X
		for x := box.Min.X; x < box.Max.X; x++ {
			blendAt(dst, x, y, p.pixel(data, row+x, c.layer), c.layer.mode, opacity)
		}
	}
	return nil
}

func (p *Painter) paintTiles(dst *image.NRGBA, c cel, numbers []byte, opacity uint8) error {
	set := p.file.tilesets[c.layer.tileset]
	if p.tilesets[set] == nil {
		pixels, err := p.inflate(set)
		if err != nil {
			return err
		}
		p.tilesets[set] = slices.Clone(pixels)
	}
	pixels := p.tilesets[set]
	tile := image.Pt(set.size.X, set.tileHeight)
	count := uint32(set.size.Y / tile.Y)
	grid := c.content
	for i := range grid.size.X * grid.size.Y {
		var wide [4]byte
		copy(wide[:grid.unit], numbers[i*grid.unit:])
		number := binary.LittleEndian.Uint32(wide[:])
		id := number & grid.tiles.id
		if id >= count {
			continue
		}
		corner := c.at.Add(image.Pt(i%grid.size.X*tile.X, i/grid.size.X*tile.Y))
		box := image.Rectangle{Min: corner, Max: corner.Add(tile)}.Intersect(dst.Rect)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				from := grid.tiles.unflip(number, image.Pt(x, y).Sub(corner), tile)
				if from.X < tile.X && from.Y < tile.Y {
					blendAt(dst, x, y, p.pixel(pixels, (int(id)*tile.Y+from.Y)*tile.X+from.X, c.layer), c.layer.mode, opacity)
				}
			}
		}
	}
	return nil
}

// unflip returns the pixel of a tile that shows at a point of its cell.
func (b *tileBits) unflip(number uint32, at, size image.Point) image.Point {
	if number&b.flipX != 0 {
		at.X = size.X - 1 - at.X
	}
	if number&b.flipY != 0 {
		at.Y = size.Y - 1 - at.Y
	}
	if number&b.diagonal != 0 {
		return image.Pt(at.Y, at.X)
	}
	return at
}

// pixel returns pixel i of a bitmap's data, as a layer shows it.
func (p *Painter) pixel(data []byte, i int, l *layer) color.NRGBA {
	switch p.file.depth {
	case 4:
		v := data[4*i : 4*i+4]
		return color.NRGBA{R: v[0], G: v[1], B: v[2], A: v[3]}
	case 2:
		return color.NRGBA{R: data[2*i], G: data[2*i], B: data[2*i], A: data[2*i+1]}
	}
	if data[i] == p.file.transparent && !l.background {
		return color.NRGBA{}
	}
	return p.palette[data[i]]
}

// inflate returns the data of a bitmap, which lasts until the next call.
func (p *Painter) inflate(b *bitmap) (data []byte, err error) {
	if !b.compressed || area(b.size) == 0 {
		return b.data, nil
	}
	if p.inflater == nil {
		p.inflater, err = zlib.NewReader(bytes.NewReader(b.data))
	} else {
		err = p.inflater.(zlib.Resetter).Reset(bytes.NewReader(b.data), nil)
	}
	if err != nil {
		return nil, err
	}
	size := int(area(b.size)) * b.unit
	p.scratch = slices.Grow(p.scratch[:0], size)[:size]
	if _, err := io.ReadFull(p.inflater, p.scratch); err != nil {
		return nil, err
	}
	// Reading on to the end verifies the checksum. All the pixels are there even if that is missing.
	if _, err := p.inflater.Read(make([]byte, 1)); errors.Is(err, zlib.ErrChecksum) {
		return nil, err
	}
	return p.scratch, nil
}
