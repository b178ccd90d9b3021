package render

import (
	"cmp"
	"fmt"
	"math"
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
	// Translate takes Value for a key, with or without values, and shows its message in the player's language.
	Translate bool
}

// FontsOf returns the world's fonts, and declares a write of them. It panics if
// [Plugin] has not been used.
func FontsOf(s ecs.Scope) *Fonts {
	if !ecs.HasResource[Fonts](s) {
		panic("render: the world has no fonts: use render.Plugin first")
	}
	return ecs.ResourceOf[Fonts](s)
}

type textColumns struct {
	Entities []ecs.Entity
	Texts    []Text `ecs:"read"`
}

type label struct {
	text   *Text
	entity ecs.Entity
}

func drawTexts(s *app.Setup) func() {
	canvas := CanvasOf(s)
	fonts := FontsOf(s)
	q := ecs.QueryOf[textColumns](s)
	buckets := layerBuckets[label]{paint: func(l *draw.List, labels []label) {
		slices.SortFunc(labels, func(a, b label) int { return cmp.Compare(a.entity.Index(), b.entity.Index()) })
		for _, t := range labels {
			canvas.ShadeAs(l, t.entity)
			fonts.drawPlaced(l, t.text, canvas.Transform(t.entity))
		}
	}}
	frame := ecs.ReadResource[app.FrameClock](s)
	var timed uint64 // the last frame whose time has passed for letters that move
	return func() {
		if timed != frame.Frame {
			timed = frame.Frame
			// The time starts again each hour, so that a float32 holds it finely.
			fonts.seconds = float32(math.Mod(float64(fonts.seconds)+frame.Delta.Seconds(), 3600))
		}
		buckets.reset()
		for c := range q.Chunks() {
			for i := range c.Texts {
				t := &c.Texts[i]
				if t.Hidden || t.Value == "" {
					continue
				}
				if len(t.Value) > MaxTextBytes {
					s.Fail(fmt.Errorf("entity %v: %w", c.Entities[i], textTooLong(len(t.Value))))
				}
				if t.Style.Font > PixelFont {
					_, err := fonts.files.Get(t.Style.Font)
					s.Fail(err)
				}
				if t.Translate {
					s.Fail(fonts.translator.Err())
				}
				buckets.add(canvas, t.Layer, t.Screen, label{t, c.Entities[i]})
			}
		}
	}
}

func (f *Fonts) drawPlaced(l *draw.List, t *Text, place geom.Transform) {
	text := t.Value
	if t.Translate {
		text = f.translator.Resolve(text)
	}
	if place.X == (geom.Vec2{X: 1}) && place.Y == (geom.Vec2{Y: 1}) { // all such texts share a batch
		f.Draw(l, text, place.Origin.Add(t.Offset), t.Style)
		return
	}
	l.Push()
	l.Transform(place)
	f.Draw(l, text, t.Offset, t.Style)
	l.Pop()
}
