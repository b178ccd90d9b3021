package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Trail draws a ribbon along the way that an entity has come. It starts afresh when the
// entity is teleported.
type Trail struct {
	// Seconds is how far back it goes.
	Seconds float32 `default:"0.3"`
	// Width is that at the entity. Taper is the share of it that is lost by the far end.
	Width float32 `default:"8"`
	Taper float32 `default:"1"`
	// Color is that at the entity, and EndColor that at the far end. With no EndColor it fades out.
	Color    draw.Color `default:"0xffffffff"`
	EndColor draw.Color
	// Offset moves its start, and turns with the entity.
	Offset geom.Vec2
	// Image is stretched along it, with its left edge at the entity. Src is the part of it to show.
	Image asset.ID
	Src   geom.Rect

	Layer int16
	Blend draw.Blend
	// Filter reads the image. A trail with none is anti-aliased, unless this is nearest.
	Filter draw.Filter
	// Screen places it in logical pixels of the screen, over the world.
	Screen bool
	Hidden bool

	// The way so far, newest first. A client traces its own.
	marks [trailMarks]trailMark `net:"-"`
	count uint8                 `net:"-"`
	tick  uint64                `net:"-"` // the last that traced it

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (Trail) StableName() string { return "render.Trail" }

const trailMarks = 32

type trailMark struct {
	At  geom.Vec2
	Age float32 // in seconds
}

type trailNode struct {
	Entity   ecs.Entity
	Trail    *Trail
	Position *motion.Position `ecs:"read"`
	Rotation *motion.Rotation `ecs:"read,optional"`
	Scale    *motion.Scale    `ecs:"read,optional"`
}

// traceTrails makes the tick's system that marks where trails have been.
func traceTrails(s *app.Setup) func() {
	trails := ecs.NodesOf[trailNode](s)
	store := ecs.StoreOf[Trail](s)
	teleports := ecs.ReceiverOf[motion.Teleported](s)
	mirrors := motion.MirrorsOf(s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		for _, teleport := range teleports.Read() {
			if t := store.Get(teleport.Entity); t != nil {
				t.count = 0
			}
		}
		for n := range trails.All() {
			offset := mirrors.Of(n.Entity).Vec(n.Trail.Offset)
			if n.Scale != nil {
				offset = n.Trail.Offset.Mul(geom.Vec2(*n.Scale))
			}
			if n.Rotation != nil {
				offset = offset.Rotate(n.Rotation.Angle)
			}
			n.Trail.trace(geom.Vec2(*n.Position).Add(offset), clock)
		}
	}
}

func (t *Trail) traced() []trailMark { return t.marks[:min(t.count, trailMarks)] }

// trace ages the marks by a tick, and adds one if it is due.
func (t *Trail) trace(at geom.Vec2, clock *app.Clock) {
	t.tick = clock.Tick
	marks := t.traced()
	for i := range marks {
		marks[i].Age += clock.Step
	}
	// The marks are spread so that the oldest is past the trail's end.
	if len(marks) == 0 || marks[0].Age >= t.Seconds/(trailMarks-2) {
		copy(t.marks[1:], t.marks[:])
		t.marks[0] = trailMark{At: at}
		t.count = uint8(min(len(marks)+1, trailMarks))
	}
}

func (t *Trail) where() (layer int16, screen, hidden bool) { return t.Layer, t.Screen, t.Hidden }

func (t *Trail) paint(l *draw.List, p *figurePainter, e ecs.Entity) {
	var behind float32
	if t.tick+1 == p.clock.Tick { // a frozen trail does not move between ticks either
		behind = float32(p.Behind() * p.clock.Step)
	}
	last := trailMark{At: p.place(e).Point(t.Offset)}
	p.points = append(p.points[:0], last.At)
	for _, m := range t.traced() {
		m.Age -= behind
		if m.Age <= 0 { // the frame has not come so far
			continue
		}
		if m.Age >= t.Seconds {
			p.points = append(p.points, last.At.Lerp(m.At, (t.Seconds-last.Age)/(m.Age-last.Age)))
			break
		}
		p.points = append(p.points, m.At)
		last = m
	}

	// Steps much shorter than the width would turn the ribbon's sides at random.
	p.points = slices.CompactFunc(p.points, func(a, b geom.Vec2) bool { return a.Dist(b) < t.Width/64 })
	color := cmp.Or(t.Color, draw.White)
	l.Strip(p.points, draw.Strip{
		Image: p.image(e, t.Image), Src: t.Src, Width: t.Width, Taper: t.Taper,
		Tint: color, EndTint: cmp.Or(t.EndColor, color.Fade(0)), Blend: t.Blend, Filter: t.Filter,
	})
}
