package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// Text shows a string at an entity's motion.Position, turned by its
// motion.Rotation and stretched by its motion.Scale if it has them. It lies over
// the sprites and particles of its layer, and over texts of a lower entity index.
type Text struct {
	Value string
	Style TextStyle
	// Offset moves the text, in the entity's own coordinates.
	Offset geom.Vec2
	Layer  int16
	// Screen places the text in logical pixels of the screen, over the world.
	Screen bool
	Hidden bool
}

// FontsOf returns the world's fonts, and declares a write of them. It panics if
// [Plugin] has not been used.
func FontsOf(s ecs.Scope) *Fonts {
	if !ecs.HasResource[Fonts](s) {
		panic("render: the world has no fonts: use render.Plugin first")
	}
	return ecs.ResourceOf[Fonts](s)
}

type labelled struct {
	Entities []ecs.Entity
	Texts    []Text `ecs:"read"`
}

type label struct {
	text   *Text
	entity ecs.Entity
}

func drawTexts(s *app.Setup) func() {
	canvas, fonts, q := CanvasOf(s), FontsOf(s), ecs.QueryOf[labelled](s)
	shelves := overSprites[label]{paint: func(l *draw.List, labels []label) {
		slices.SortFunc(labels, func(a, b label) int { return cmp.Compare(a.entity.Index(), b.entity.Index()) })
		for _, t := range labels {
			fonts.drawPlaced(l, t.text, canvas.Transform(t.entity))
		}
	}}
	return func() {
		shelves.reset()
		for c := range q.Chunks() {
			for i := range c.Texts {
				t := &c.Texts[i]
				if t.Hidden || t.Value == "" {
					continue
				}
				if t.Style.Font > PixelFont {
					_, err := fonts.files.Get(t.Style.Font)
					s.Fail(err)
				}
				shelves.add(canvas, t.Layer, t.Screen, label{t, c.Entities[i]})
			}
		}
	}
}

func (f *Fonts) drawPlaced(l *draw.List, t *Text, place geom.Transform) {
	if place.X == (geom.Vec2{X: 1}) && place.Y == (geom.Vec2{Y: 1}) { // all such texts share a batch
		f.Draw(l, t.Value, place.Origin.Add(t.Offset), t.Style)
		return
	}
	l.Push()
	l.Transform(place)
	f.Draw(l, t.Value, t.Offset, t.Style)
	l.Pop()
}

// overSprites sorts a frame's items by layer, and has the canvas paint each
// layer's items over that layer's sprites.
type overSprites[T any] struct {
	paint   func(l *draw.List, items []T)
	shelves map[shelfKey]*shelf[T]
}

type shelfKey struct {
	layer  int16
	screen bool
}

type shelf[T any] struct {
	items   []T
	painter Painter
}

func (o *overSprites[T]) reset() {
	for _, s := range o.shelves {
		clear(s.items)
		s.items = s.items[:0]
	}
}

func (o *overSprites[T]) add(c *Canvas, layer int16, screen bool, item T) {
	key := shelfKey{layer, screen}
	s := o.shelves[key]
	if s == nil {
		s = o.newShelf(key)
	}
	if s.items = append(s.items, item); len(s.items) > 1 {
		return
	}
	if screen {
		c.screen = append(c.screen, layered{layer, s.painter, true})
	} else {
		c.world = append(c.world, layered{layer, s.painter, true})
	}
}

func (o *overSprites[T]) newShelf(key shelfKey) *shelf[T] {
	if o.shelves == nil {
		o.shelves = map[shelfKey]*shelf[T]{}
	}
	s := new(shelf[T])
	s.painter = func(l *draw.List, _ *View) { o.paint(l, s.items) }
	o.shelves[key] = s
	return s
}
