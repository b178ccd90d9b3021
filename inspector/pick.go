package inspector

import (
	"math"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/ui"
)

// pickReach is how far from an entity's position a click still picks it, in the
// panels' units.
const pickReach = 14

// locator works out where entities are shown.
type locator struct {
	canvas     *render.Canvas
	images     *asset.Cache[*draw.Image]
	all        *ecs.Query[pickColumns]
	positions  *ecs.Reader[motion.Position]
	velocities *ecs.Reader[motion.Velocity]
	sprites    *ecs.Reader[render.Sprite]

	lastImage asset.ID
	lastSize  geom.Vec2
}

type pickColumns struct {
	Entities []ecs.Entity
	Pos      []motion.Position `ecs:"read"`
	Sprite   []render.Sprite   `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

func newLocator(s *app.Setup) *locator {
	ecs.ReaderOf[motion.Rotation](s) // declares what the canvas reads
	return &locator{
		canvas:     render.CanvasOf(s),
		images:     render.Images(ecs.ResourceOf[asset.Store](s)),
		all:        ecs.QueryOf[pickColumns](s),
		positions:  ecs.ReaderOf[motion.Position](s),
		velocities: ecs.ReaderOf[motion.Velocity](s),
		sprites:    ecs.ReaderOf[render.Sprite](s),
	}
}

// box returns a sprite's rectangle in its own coordinates.
func (l *locator) box(s *render.Sprite) geom.Rect {
	size := s.Src.Size()
	if s.Src == (geom.Rect{}) && s.Image != 0 {
		if s.Image != l.lastImage {
			l.lastImage = s.Image
			l.lastSize = geom.Vec2{}
			if img, err := l.images.Get(s.Image); err == nil { // drawing reports the error
				l.lastSize = img.Size()
			}
		}
		size = l.lastSize
	}
	return geom.RectAround(s.Origin.Scale(-1), size)
}

// transform takes a sprite's own coordinates to where it is drawn.
func (l *locator) transform(e ecs.Entity, s *render.Sprite) geom.Transform {
	t := l.canvas.Transform(e)
	if v := l.velocities.Get(e); s.FaceVelocity && v != nil {
		angle := geom.Vec2(*v).Angle()
		t.X, t.Y = t.X.Rotate(angle), t.Y.Rotate(angle)
	}
	if s.FlipX {
		t.X = t.X.Scale(-1)
	}
	if s.FlipY {
		t.Y = t.Y.Scale(-1)
	}
	return t
}

// candidate is an entity near the pointer. One that shows there beats one that is
// only near, a higher layer beats a lower, and then the nearer wins.
type candidate struct {
	entity     ecs.Entity
	priority   int
	distanceSq float32
}

func (c candidate) beats(o candidate) bool {
	return o.entity == ecs.Entity{} || c.priority > o.priority || c.priority == o.priority && c.distanceSq < o.distanceSq
}

// at returns the entity that a click on the logical screen means.
func (l *locator) at(screen geom.Vec2, reach float32) ecs.Entity {
	const (
		onlyNear  = math.MinInt16 - 1 // a priority below every layer
		overWorld = 1 << 16           // added to a layer of the screen
	)
	world := l.canvas.ToWorld(screen)
	worldReach := l.canvas.ToWorld(screen.Add(geom.Vec2{X: reach})).Sub(world).Len()
	var best candidate
	for c := range l.all.Chunks() {
		for i, e := range c.Entities {
			// Work in the entity's own space: the world's, or the screen's.
			point, near := world, worldReach
			bonus := 0
			if c.Sprite != nil && c.Sprite[i].Screen {
				point, near = screen, reach
				bonus = overWorld
			}
			d := geom.Vec2(c.Pos[i]).Sub(point)
			found := candidate{entity: e, priority: onlyNear, distanceSq: d.Dot(d)}
			if c.Sprite != nil && l.covers(&c, i, point, found.distanceSq, near) {
				found.priority = int(c.Sprite[i].Layer) + bonus
			} else if !(found.distanceSq < near*near) {
				continue
			}
			if found.beats(best) {
				best = found
			}
		}
	}
	return best.entity
}

// covers reports whether the sprite in a row covers a point, whose squared distance
// from its position is distanceSq. The slack allows for drawing between ticks.
func (l *locator) covers(c *pickColumns, row int, point geom.Vec2, distanceSq, slack float32) bool {
	s := &c.Sprite[row]
	box := l.box(s)
	// A generous circle rejects most sprites, before the exact test under the transform.
	radius := box.Max.X - box.Min.X + box.Max.Y - box.Min.Y + geom.Abs(s.Origin.X) + geom.Abs(s.Origin.Y)
	if c.Scale != nil {
		radius *= max(geom.Abs(c.Scale[row].X), geom.Abs(c.Scale[row].Y))
	}
	radius += slack
	if s.Hidden || !(distanceSq < radius*radius) {
		return false
	}
	t := l.transform(c.Entities[row], s)
	return t.X.Cross(t.Y) != 0 && box.Contains(t.Inverse().Point(point))
}

// pick makes the system that takes clicks on the game. It runs before the frame's
// ticks, while the world is still as the player saw it.
func pick(s *app.Setup) func() {
	in := ecs.ResourceOf[Inspector](s)
	devices := ecs.ResourceOf[input.Devices](s)
	game := ui.ContextOf(s)
	l := newLocator(s)
	reach := func() float32 { return pickReach * in.ui.Scale }
	click := func(e input.Event) bool {
		switch {
		case e.Kind != input.Press || e.Control != input.MouseLeft && e.Control != input.Touch:
			return false
		case in.placing:
			at := l.canvas.ToWorld(e.At)
			in.spawnAt = geom.Vec2{X: geom.Floor(at.X + 0.5), Y: geom.Floor(at.Y + 0.5)}
		default:
			in.Selected = l.at(e.At, reach())
			in.clicked = true
			in.clickAt = e.At
		}
		return true
	}
	// Finding what is under the pointer visits every entity, so it is not done in
	// every frame.
	const hoverEvery = 50 * time.Millisecond
	clock := ecs.ReadResource[app.FrameClock](s)
	sinceHover := hoverEvery
	return func() {
		l.lastImage = 0
		if in.picking {
			devices.Take(click)
		}
		at, pointed := devices.Pointer()
		sinceHover += clock.Delta
		switch {
		case !pointed || !in.picking || in.placing || in.ui.Covers(at) || game.Covers(at):
			in.hovered = ecs.Entity{}
		case sinceHover >= hoverEvery:
			in.hovered = l.at(at, reach())
			sinceHover = 0
		}
	}
}
