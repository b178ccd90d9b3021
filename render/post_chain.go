package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/online"
)

// postEffect is a component that changes a finished picture.
type postEffect interface {
	order() int16
	apply(*chain) error
}

// postStep is one effect of this frame.
type postStep struct {
	effect postEffect
	kind   int // its place among the types
	entity ecs.Entity
	camera ecs.Entity // zero for none
}

// appliesTo reports whether the step is in a view's chain.
func (s *postStep) appliesTo(v *View) bool {
	if s.camera != (ecs.Entity{}) {
		return s.camera == v.Camera
	}
	_, inWorld := s.effect.(*ShockWave)
	return inWorld != v.screen
}

// postChains draws views, and the screen, through their effects.
type postChains struct {
	finders []func()
	cameras *ecs.Reader[Camera]
	tree    *ecs.Tree
	steps   []postStep // in order
	chain   chain
}

// provideEffects makes the world know the components of materials and effects.
func provideEffects(w *ecs.World) {
	provideEffect[Material](w)
	provideEffect[SpriteEffects](w)
	provideEffect[ShockWave](w)
	provideEffect[Blur](w)
	provideEffect[Bloom](w)
	provideEffect[ColorGrade](w)
	provideEffect[PostEffect](w)
	provideEffect[Vignette](w)
	provideEffect[CRT](w)
}

func provideEffect[T any](w *ecs.World) {
	ecs.Register[T](w)
	online.Share[T](w, online.SentWithActors)
}

func newPostChains(s *app.Setup) *postChains {
	p := &postChains{cameras: ecs.ReaderOf[Camera](s), tree: ecs.TreeOf(s)}
	addFinder[ShockWave](s, p)
	addFinder[Blur](s, p)
	addFinder[Bloom](s, p)
	addFinder[ColorGrade](s, p)
	addFinder[PostEffect](s, p)
	addFinder[Vignette](s, p)
	addFinder[CRT](s, p)
	return p
}

func addFinder[T any, P interface {
	*T
	postEffect
}](s *app.Setup, p *postChains) {
	all := ecs.QueryOf[struct {
		Entities []ecs.Entity
		Effects  []T `ecs:"read"`
	}](s)
	kind := len(p.finders)
	p.finders = append(p.finders, func() {
		for c := range all.Chunks() {
			for i, e := range c.Entities {
				p.steps = append(p.steps, postStep{P(&c.Effects[i]), kind, e, p.cameraOf(e)})
			}
		}
	})
}

// cameraOf returns e or its parent, whichever is a camera, or else zero.
func (p *postChains) cameraOf(e ecs.Entity) ecs.Entity {
	for _, candidate := range [...]ecs.Entity{e, p.tree.Parent(e)} {
		if p.cameras.Get(candidate) != nil {
			return candidate
		}
	}
	return ecs.Entity{}
}

// find lists the effects of this frame.
func (p *postChains) find() {
	clear(p.steps)
	p.steps = p.steps[:0]
	for _, find := range p.finders {
		find()
	}
	slices.SortFunc(p.steps, func(a, b postStep) int {
		return cmp.Or(cmp.Compare(a.effect.order(), b.effect.order()), cmp.Compare(a.kind, b.kind), cmp.Compare(a.entity.Index(), b.entity.Index()))
	})
}

// drawWithEffects has paint fill a view's viewport, through the view's effects if it has any.
// They are applied to what paint draws over a backdrop.
func (c *Canvas) drawWithEffects(l *draw.List, v *View, backdrop draw.Color, paint func()) {
	steps := c.post.steps
	if !slices.ContainsFunc(steps, func(s postStep) bool { return s.appliesTo(v) }) {
		paint()
		return
	}

	// The picture has a pixel for each of the viewport's real ones, if a target can be that large.
	outer := l.Current()
	area := outer.Rect(v.Viewport)
	area = geom.Rect{Min: roundPoint(area.Min), Max: roundPoint(area.Max)}
	if !(area.Size().X >= 1 && area.Size().Y >= 1) || !finite(area.Size()) {
		return
	}
	size := geom.XY(min(area.Size().X, draw.MaxTargetSide), min(area.Size().Y, draw.MaxTargetSide))
	shrink := geom.Scaling(geom.XY(size.X/area.Size().X, size.Y/area.Size().Y))
	toPicture := outer.Then(geom.Translation(area.Min.Scale(-1))).Then(shrink)
	picture := l.ExactScratch(int(size.X), int(size.Y))
	l.Push()
	l.Target(picture)
	l.Clear(backdrop)
	l.Transform(toPicture)
	scale := 1 / l.Pixel()
	paint()
	l.Pop()

	ch := &c.post.chain
	*ch = chain{canvas: c, list: l, picture: picture, scale: scale, toPicture: v.Transform.Then(toPicture)}
	for i := range steps {
		if s := &steps[i]; s.appliesTo(v) {
			ch.entity = s.entity
			ch.values = draw.Values{}
			if err := s.effect.apply(ch); err != nil {
				c.err = cmp.Or(c.err, fmt.Errorf("effect of entity %v: %w", s.entity, err))
			}
		}
	}

	l.Push()
	l.Transform(outer.Inverse())
	l.Quad(draw.QuadOf(ch.picture, geom.Rect{}, area))
	l.Pop()
}

func roundPoint(p geom.Vec2) geom.Vec2 { return geom.XY(geom.Floor(p.X+0.5), geom.Floor(p.Y+0.5)) }

// chain is a picture on its way through effects.
type chain struct {
	canvas    *Canvas
	list      *draw.List
	picture   *draw.Image
	spare     *draw.Image    // a target of the same size, or nil
	scale     float32        // the picture's pixels for a logical one
	toPicture geom.Transform // from the world

	// Of the effect being applied.
	entity ecs.Entity
	values draw.Values
}

// material returns one of the engine's shaders, with the numbers of all its uniforms.
func (ch *chain) material(name string, numbers ...float32) *draw.Material {
	m := ch.canvas.materials.builtInMaterial(builtInKey{name: name})
	copy(m.Uniforms(), numbers)
	return m
}

// pass stretches one image over all of a target. The material may be nil.
func (ch *chain) pass(to, from *draw.Image, m *draw.Material, filter draw.Filter) {
	l := ch.list
	l.Push()
	l.Target(to)
	l.Clear(draw.Transparent)
	shading{m, ch.values}.use(l)
	q := draw.QuadOf(from, geom.Rect{}, to.Bounds())
	q.Filter = filter
	l.Quad(q)
	l.Pop()
}

// replace makes the picture another image, as a material draws that.
func (ch *chain) replace(from *draw.Image, m *draw.Material, filter draw.Filter) {
	if ch.spare == nil {
		ch.spare = ch.scratch(ch.picture.Size())
	}
	ch.pass(ch.spare, from, m, filter)
	ch.picture, ch.spare = ch.spare, ch.picture
}

// filter draws the picture through a material.
func (ch *chain) filter(m *draw.Material, filter draw.Filter) { ch.replace(ch.picture, m, filter) }

func (ch *chain) scratch(size geom.Vec2) *draw.Image {
	return ch.list.ExactScratch(int(size.X), int(size.Y))
}

// halved returns an image at half its size, as a material, which may be nil, draws it.
func (ch *chain) halved(img *draw.Image, m *draw.Material) *draw.Image {
	half := ch.scratch(roundSize(img.Size().Scale(0.5)))
	ch.pass(half, img, m, draw.Smooth)
	return half
}

// blurred returns a Gaussian blur of an image, which is the smaller the wider the blur is. So
// any radius costs about the same.
func (ch *chain) blurred(img *draw.Image, radius float32) *draw.Image {
	const maxDeviation = 2.4 // the shader's six samples a side cover two and a half of these
	deviation := max(radius/2, 0.01)
	for deviation > maxDeviation && img.Size() != geom.XY(1, 1) {
		img = ch.halved(img, nil)
		deviation /= 2
	}
	across, both := ch.scratch(img.Size()), ch.scratch(img.Size())
	ch.pass(across, img, ch.material("blur", 1, 0, deviation), draw.Nearest)
	ch.pass(both, across, ch.material("blur", 0, 1, deviation), draw.Nearest)
	return both
}
