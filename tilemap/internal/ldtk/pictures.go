package ldtk

import (
	"fmt"
	"image"
	"image/draw"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/imagefile"
	"github.com/shoal/shoal/tiled"
)

// pictures is the tileset of what entities and the background show.
type pictures struct {
	set   *tiled.Tileset
	known map[look]tiled.GID
	// painted counts the pixels of those that are not a plain part of an image.
	painted int
}

// look is a part of an image, fitted to a box in one of the editor's modes.
type look struct {
	image   *tiled.Image
	src     image.Rectangle
	size    image.Point
	mode    string
	borders [4]int // of a nine-slice, clockwise from the top
	pivot   geom.Vec2
}

func newPictures(first tiled.GID) pictures {
	return pictures{set: &tiled.Tileset{Name: "pictures", First: first}, known: map[look]tiled.GID{}}
}

// fitted returns a tile that has a look when it is stretched over the look's size, or 0 if
// there is nothing to show.
func (p *pictures) fitted(l look) (tiled.GID, error) {
	l.src = l.src.Intersect(l.image.Pixels.Bounds())
	if l.src.Empty() || l.size.X == 0 || l.size.Y == 0 {
		return 0, nil
	}
	if l.stretches() {
		l = look{image: l.image, src: l.src}
	}
	if gid, known := p.known[l]; known {
		return gid, nil
	}
	t := &tiled.Tile{ID: len(p.set.Tiles), Tileset: p.set, Image: l.image, Src: l.src, Probability: 1}
	if l.mode != "" {
		p.painted += max(l.size.X*l.size.Y, l.src.Dx()*l.src.Dy())
		if err := imagefile.CheckSize(l.size); err != nil {
			return 0, err
		}
		if p.painted > imagefile.MaxPixels {
			return 0, fmt.Errorf("the level's fitted pictures are past the limit of %d million pixels", imagefile.MaxPixels/1_000_000)
		}
		t.Image = &tiled.Image{Pixels: l.paint()}
		t.Src = image.Rectangle{Max: l.size}
	}
	p.set.Tiles = append(p.set.Tiles, t)
	p.known[l] = t.GID()
	return t.GID(), nil
}

// stretches reports whether the look is no more than its picture stretched.
func (l look) stretches() bool {
	alike := l.src.Dx()*l.size.Y == l.src.Dy()*l.size.X
	switch l.mode {
	case "FitInside", "FullSizeUncropped", "Cover":
		return alike
	case "Repeat", "FullSizeCropped", "NineSlice":
		return l.size == l.src.Size()
	}
	return true
}

func (l look) paint() *image.RGBA {
	from := image.NewRGBA(image.Rectangle{Max: l.src.Size()})
	draw.Draw(from, from.Rect, l.image.Pixels, l.src.Min, draw.Src)
	scaleX := float64(l.size.X) / float64(l.src.Dx())
	scaleY := float64(l.size.Y) / float64(l.src.Dy())
	scale := 1.0
	switch l.mode {
	case "FitInside", "FullSizeUncropped":
		scale = min(scaleX, scaleY)
	case "Cover":
		scale = max(scaleX, scaleY)
	}
	columns := axis{l.mode, l.src.Dx(), l.size.X, scale, l.pivot.X, l.borders[3], l.borders[1]}.sources()
	rows := axis{l.mode, l.src.Dy(), l.size.Y, scale, l.pivot.Y, l.borders[0], l.borders[2]}.sources()
	img := image.NewRGBA(image.Rectangle{Max: l.size})
	for y, row := range rows {
		for x, column := range columns {
			img.SetRGBA(x, y, from.RGBAAt(column, row)) // which is clear outside
		}
	}
	return img
}

// axis is a look along one axis.
type axis struct {
	mode      string
	from, to  int // the lengths of the picture and of the box
	scale     float64
	pivot     float32
	near, far int // borders
}

// sources returns, for each pixel of the box, the pixel of the picture that it shows.
func (a axis) sources() []int {
	start := int(float64(geom.Clamp(a.pivot, 0, 1)) * (float64(a.to) - float64(a.scale*float64(a.from))))
	middle := max(a.from-a.near-a.far, 1)
	all := make([]int, a.to)
	for i := range all {
		switch {
		case a.mode == "Repeat":
			all[i] = ((i-start)%a.from + a.from) % a.from
		case a.mode != "NineSlice" && i < start:
			all[i] = -1
		case a.mode != "NineSlice":
			all[i] = int((float64(i-start) + 0.5) / a.scale)
		case i < a.near:
			all[i] = i
		case i >= a.to-a.far:
			all[i] = i - a.to + a.from
		default:
			all[i] = a.near + (i-a.near)%middle
		}
	}
	return all
}

// addBackground adds the level's picture, as the one object of a layer.
func (b *builder) addBackground() error {
	level := b.level
	if level.Picture == "" || level.Placing == nil {
		return nil
	}
	img, err := b.image(level.Picture)
	if err != nil {
		return err
	}
	o := &tiled.Object{Shape: tiled.TileObject, Size: vecOf(b.m.Size), Visible: true, Opacity: 1, File: b.source}
	l := look{image: img, src: img.Pixels.Bounds(), size: b.m.Size}
	if level.Fit == "Repeat" {
		l.mode = level.Fit
		l.pivot = geom.XY(level.PivotX, level.PivotY)
	} else {
		crop := level.Placing.Crop
		round := func(x float32) int { return int(geom.Int32(geom.Floor(x + 0.5))) }
		l.src = image.Rect(round(crop[0]), round(crop[1]), round(crop[0]+crop[2]), round(crop[1]+crop[3]))
		o.Position = geom.XY(level.Placing.Corner[0], level.Placing.Corner[1])
		o.Size = geom.XY(crop[2], crop[3]).Mul(geom.XY(level.Placing.Scale[0], level.Placing.Scale[1]))
	}
	o.GID, err = b.pictures.fitted(l)
	if o.GID != 0 {
		b.add(&tiled.Layer{Name: "background image", Kind: tiled.ObjectLayer, Style: plainStyle(), Objects: []*tiled.Object{o}})
	}
	return err
}
