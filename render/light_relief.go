package render

import (
	"fmt"
	"image"
	"maps"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// relief lights normal maps. It draws a view's layers a second time, on a normal buffer, with
// each image replaced by its normals or by a flat silhouette. Lamps then read that buffer.
type relief struct {
	maps  *ecs.Nodes[normalMapNode]
	pairs map[*draw.Image]*normalImage // by the picture that they belong to
	byID  map[asset.ID]*normalImage    // those of this view, by the picture's id
	view  uint64                       // counts calls of paint

	layers draw.List // what the view draws
}

type normalMapNode struct {
	Entity ecs.Entity
	Map    *NormalMap `ecs:"read"`
	Sprite *Sprite    `ecs:"read,optional"`
}

// normalImage is a normal map with the alpha of its picture, and its green pointing down.
type normalImage struct {
	image  *draw.Image
	source normalSource
	view   uint64 // the last that named it
}

type normalSource struct {
	normals   *draw.Image
	revisions [2]uint64 // of the picture and of the normals
	greenDown bool
}

// paint returns a scratch target with the normals of a view, or nil if there is no normal map.
func (r *relief) paint(l *draw.List, c *Canvas, v *View, detail float32, glow []int16) *draw.Image {
	r.findPairs(c)
	if len(r.pairs) == 0 {
		return nil
	}
	l.Push()
	defer l.Pop()
	buffer := l.Offscreen(detail)
	l.Clear(flatNormal)
	l.Material(c.materials.builtInMaterial(builtInKey{name: "normals"}))

	// Record the layers that are lit, in the buffer's pixels.
	r.layers.Reset()
	r.layers.Clip(buffer.Src)
	r.layers.Transform(l.Current())
	lit := allLayers()
	for _, layer := range glow {
		c.drawLayers(&r.layers, v, c.world, layerRange{lit.from, int(layer)})
		lit.from = oneLayer(layer).to
	}
	c.drawLayers(&r.layers, v, c.world, lit)

	l.Transform(l.Current().Inverse())
	for b := range r.layers.Batches() {
		if b.Target == nil {
			r.replay(l, &b)
		}
	}
	return buffer.Image
}

const flatNormal draw.Color = 0x8080ffff

// replay draws the normals of a batch. What only tints the picture under it has none.
func (r *relief) replay(l *draw.List, b *draw.Batch) {
	covers := func(img *draw.Image, blend draw.Blend) bool {
		return blend == draw.Alpha && (img == nil || !img.IsTarget())
	}
	l.Push()
	l.Clip(geom.Rect{Min: vecOf(b.Clip.Min), Max: vecOf(b.Clip.Max)})
	l.Transform(b.Transform)
	for _, q := range b.Quads {
		if covers(q.Image, q.Blend) {
			q.Image = r.substitute(l, q.Image, b.Transform.Vector(q.Right), b.Transform.Vector(q.Down))
			l.Quad(q)
		}
	}
	for _, t := range b.Triangles {
		if covers(t.Image, t.Blend) {
			// Find where the image's axes lie, from how two sides run in it and on the target.
			p, q, s := t.Corners[0], t.Corners[1], t.Corners[2]
			sides := geom.Transform{X: q.Pos.Sub(p.Pos), Y: s.Pos.Sub(p.Pos)}.Then(b.Transform)
			axes := geom.Transform{X: q.Src.Sub(p.Src), Y: s.Src.Sub(p.Src)}.Inverse().Then(sides)
			t.Image = r.substitute(l, t.Image, axes.X, axes.Y)
			l.Triangle(t)
		}
	}
	l.Pop()
}

// substitute returns the image to draw for a picture, and tells the shader which way the
// picture's axes point on the buffer. With no axes it paints flat.
func (r *relief) substitute(l *draw.List, picture *draw.Image, right, down geom.Vec2) *draw.Image {
	pair := r.pairs[picture]
	if pair == nil && picture != nil {
		pair = r.byID[picture.CopyOf]
	}
	if pair == nil {
		l.Values(draw.Values{})
		return picture
	}
	right = right.Unit()
	down = down.Unit()
	l.Values(draw.Values{X: right.X, Y: right.Y, Z: down.X, W: down.Y})
	return pair.image
}

// findPairs brings the pairs up to date with the world's normal maps.
func (r *relief) findPairs(c *Canvas) {
	r.view++
	clear(r.byID)
	var last NormalMap
	for n := range r.maps.All() {
		m := *n.Map
		if m.Image == 0 && n.Sprite != nil {
			m.Image = n.Sprite.Image
		}
		if m == last { // crowds share one, and finding an image takes a lock
			continue
		}
		last = m
		picture, normals := c.image(n.Entity, m.Image), c.image(n.Entity, m.Normals)
		if picture == nil || normals == nil {
			continue
		}
		if picture.Size() != normals.Size() || picture.IsTarget() || normals.IsTarget() {
			c.fail(n.Entity, fmt.Errorf("the normal map %s is %v by %v, and must be an image of the size of %s, which is %v by %v",
				c.store.Name(m.Normals), normals.Size().X, normals.Size().Y, c.store.Name(m.Image), picture.Size().X, picture.Size().Y))
			continue
		}
		r.pair(picture, normalSource{normals, [2]uint64{picture.Revision(), normals.Revision()}, m.GreenDown})
		r.byID[m.Image] = r.pairs[picture]
	}
	maps.DeleteFunc(r.pairs, func(_ *draw.Image, pair *normalImage) bool { return pair.view != r.view })
}

// pair gives a picture its normals, unless this view has already given it some.
func (r *relief) pair(picture *draw.Image, source normalSource) {
	if r.pairs == nil {
		r.pairs = map[*draw.Image]*normalImage{}
		r.byID = map[asset.ID]*normalImage{}
	}
	pair := r.pairs[picture]
	if pair == nil {
		pair = &normalImage{image: draw.NewImage(0, 0)}
		r.pairs[picture] = pair
	}
	if pair.view != r.view && pair.source != source {
		pair.source = source
		pair.image.Replace(mergeNormals(picture.Pixels(), source))
	}
	pair.view = r.view
}

func mergeNormals(picture *image.RGBA, source normalSource) *image.NRGBA {
	merged := image.NewNRGBA(picture.Rect)
	normals := source.normals.Pixels()
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			normal := flatNormal
			if texel := normals.RGBAAt(x, y); texel.A > 0 {
				normal = draw.ColorOf(texel)
			}
			red, green, blue, _ := normal.Channels()
			if !source.greenDown {
				green = uint8(min(256-int(green), 255))
			}
			copy(merged.Pix[merged.PixOffset(x, y):], []uint8{red, green, blue, picture.RGBAAt(x, y).A})
		}
	}
	return merged
}
