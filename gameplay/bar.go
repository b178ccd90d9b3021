package gameplay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// BarLayer is the layer, of the world or the screen, on which each [HealthBar] is drawn.
const BarLayer = 1000

// HealthBar is the component that shows an entity's [Health] as a bar, which turns
// from green through yellow to red. One in the world is not shown while the entity is dead.
type HealthBar struct {
	// Size is that of the whole bar.
	Size geom.Vec2 `default:"24,4"`
	// Offset is from the entity to the bar's centre. If none is given it is over the sprite.
	Offset geom.Vec2 `default:"derived"`
	// Screen fixes it to the screen, for a HUD. Offset is then in logical pixels
	// from the top left, and with none it is in that corner.
	Screen bool
	// HideFull shows it only once the entity is hurt.
	HideFull bool

	filled bool `default:"filled"`
	floats bool // no Offset was given
}

// DeriveDefaults notes whether an Offset was given. The world calls it.
func (b *HealthBar) DeriveDefaults() {
	if schema.Omitted(&b.Offset.X, &b.Offset.Y) {
		b.floats = true
	}
}

// barColor returns the colour for a share of health: green at 1, yellow at a half,
// and red from a fifth down.
func barColor(share float32) draw.Color {
	const red, yellow, green draw.Color = 0xe5383bff, 0xf7c531ff, 0x4cd964ff
	if share < 0.5 {
		return red.Lerp(yellow, geom.Clamp((share-0.2)/0.3, 0, 1))
	}
	return yellow.Lerp(green, min((share-0.5)*2, 1))
}

// HealthBarPlugin draws each [HealthBar]. Use it after render.Plugin; without that,
// nothing is drawn.
func HealthBarPlugin(a *app.App) error {
	ecs.Register[HealthBar](a.World())
	online.Share[HealthBar](a.World(), online.Sent)
	if ecs.HasResource[render.Canvas](a.World()) {
		add[Health](a, app.Draw, "gameplay.bars", drawBars)
	}
	return nil
}

type barNode struct {
	Entity ecs.Entity
	Health *Health        `ecs:"read"`
	Bar    *HealthBar     `ecs:"read"`
	Sprite *render.Sprite `ecs:"read,optional"`
}

type barPainter struct {
	canvas *render.Canvas
	images *asset.Cache[*draw.Image]
	all    *ecs.Nodes[barNode]
}

func drawBars(s *app.Setup) func() {
	p := &barPainter{render.CanvasOf(s), render.Images(ecs.ReadResource[asset.Store](s)), ecs.NodesOf[barNode](s)}
	inWorld := func(l *draw.List, v *render.View) { p.paint(l, v, false) }
	onScreen := func(l *draw.List, v *render.View) { p.paint(l, v, true) }
	return func() {
		if p.all.Count() > 0 {
			p.canvas.World(BarLayer, inWorld)
			p.canvas.Screen(BarLayer, onScreen)
		}
	}
}

func (p *barPainter) paint(l *draw.List, v *render.View, screen bool) {
	for n := range p.all.All() {
		share := n.Health.Share()
		if n.Bar.Screen != screen || n.Bar.HideFull && share == 1 || n.Health.Dead && !screen {
			continue
		}
		if !n.Bar.filled {
			n.Bar = new(ecs.WithDefaults(*n.Bar))
		}
		size := n.Bar.Size
		if box := geom.RectAround(p.center(n, size), size); box.Overlaps(v.Bounds) {
			inside := box.Grow(-min(size.Y/4, 2))
			filled := inside.Size().Mul(geom.Vec2{X: share, Y: 1})
			l.Rect(box, draw.Fill(0x101418d0))
			l.Rect(geom.RectAt(inside.Min, filled), draw.Fill(barColor(share)))
		}
	}
}

// center returns where the middle of a bar goes, on the screen or in the world.
func (p *barPainter) center(n barNode, size geom.Vec2) geom.Vec2 {
	placed := !n.Bar.floats || n.Bar.Offset != geom.Vec2{}
	if n.Bar.Screen && placed {
		return n.Bar.Offset
	} else if n.Bar.Screen {
		return size.Scale(0.5).Add(geom.Vec2{X: size.Y, Y: size.Y})
	}
	place := p.canvas.Transform(n.Entity)
	if placed {
		return place.Origin.Add(n.Bar.Offset)
	}

	// By default it floats its own height above the sprite.
	top := float32(8) // for an entity without one
	if s := n.Sprite; s != nil {
		height := s.Src.Size().Y
		if height == 0 && s.Image != 0 {
			if image, err := p.images.Get(s.Image); err == nil {
				height = image.Size().Y
			}
		}
		top = float32(height*0.5) + s.Origin.Y
	}
	return place.Origin.Sub(geom.Vec2{Y: float32(top*place.Y.Len()) + size.Y})
}
