package render

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/jobs"
	"github.com/shoal/shoal/motion"
)

// stage turns the sprites that a view sees into quads, and puts them in order.
//
// Workers write quads in the order of storage, and each quad's place into a table
// by entity index. Reading that table gives an order that no despawn or new
// component disturbs, and a stable sort does the rest.
type stage struct {
	query  *ecs.Query[sprites]
	pool   *jobs.Pool
	past   *past
	images *asset.Cache[*draw.Image]

	view     *View
	shares   []share
	chunks   []sprites
	quads    []draw.Quad
	byEntity []place // all zero between views
	order    order
	loop     jobs.Loop
	work     func(int)
	onScreen bool // whether the last view met a sprite that is fixed to the screen
}

type sprites struct {
	Entities []ecs.Entity
	Sprite   []Sprite          `ecs:"read"`
	Pos      []motion.Position `ecs:"read"`
	Vel      []motion.Velocity `ecs:"read,optional"`
	Rot      []motion.Rotation `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
}

// share is the chunks that one worker takes at a time.
type share struct {
	from, to int
	quad     int // where its next quad goes
	onScreen bool
	err      error
}

const shareRows = 8192

func newStage(s *app.Setup, c *Canvas) *stage {
	st := &stage{query: ecs.QueryOf[sprites](s), pool: s.Jobs(), past: &c.past, images: c.images}
	st.work = st.stageShare
	return st
}

// run stages the sprites of a view, and after them the extra quads, and returns
// their places in drawing order.
func (st *stage) run(v *View, extra []sortedQuad) ([]place, error) {
	st.view, st.order.places = v, st.order.places[:0]
	rows := st.split()
	st.quads = slices.Grow(st.quads[:0], rows+len(extra))[:rows]
	st.loop.Run(st.pool, len(st.shares), st.work)
	for i, p := range st.byEntity {
		if p.quad != 0 {
			st.order.places, st.byEntity[i].quad = append(st.order.places, p), 0
		}
	}
	st.onScreen = false
	for _, sh := range st.shares {
		if st.onScreen = st.onScreen || sh.onScreen; sh.err != nil {
			return nil, sh.err
		}
	}
	for i := range extra {
		if e := &extra[i]; v.shows(e.layer) && sees(&v.Bounds, &e.quad) {
			st.quads = append(st.quads, e.quad)
			st.order.places = append(st.order.places, place{depthOf(e.y), uint32(len(st.quads)), e.layer})
		}
	}
	st.order.sort()
	return st.order.places, nil
}

// split shares out the chunks, and returns how many rows they have.
func (st *stage) split() (rows int) {
	st.chunks, st.shares = st.chunks[:0], st.shares[:0]
	var last uint32
	for c := range st.query.Chunks() {
		if n := len(st.shares); n == 0 || rows-st.shares[n-1].quad >= shareRows {
			st.shares = append(st.shares, share{from: len(st.chunks), quad: rows})
		}
		st.chunks, rows = append(st.chunks, c), rows+len(c.Entities)
		st.shares[len(st.shares)-1].to = len(st.chunks)
		for _, e := range c.Entities {
			last = max(last, e.Index())
		}
	}
	st.byEntity = slices.Grow(st.byEntity[:0], int(last)+1)[:last+1]
	return rows
}

func (st *stage) stageShare(index int) {
	sh := st.shares[index]
	var known imageMemo
	for i := sh.from; i < sh.to && sh.err == nil; i++ {
		st.stageChunk(&st.chunks[i], &sh, &known)
	}
	st.shares[index] = sh
}

func (st *stage) stageChunk(c *sprites, sh *share, known *imageMemo) {
	v, past := st.view, st.past
	for i := range c.Sprite {
		s, e := &c.Sprite[i], c.Entities[i]
		if s.Hidden || s.Screen != v.screen || !v.shows(s.Layer) {
			sh.onScreen = sh.onScreen || s.Screen
			continue
		}
		img := known.find(s.Image)
		if img.id != s.Image {
			if err := img.load(st.images, s.Image); err != nil {
				sh.err = fmt.Errorf("sprite of entity %v: %w", e, err)
				return
			}
		}
		at, facing, scale := past.position(e, c.Pos[i]), geom.Vec2{X: 1}, geom.Vec2{X: 1, Y: 1}
		if c.Rot != nil {
			facing = geom.Heading(past.angle(e, c.Rot[i]))
		}
		if s.FaceVelocity && c.Vel != nil {
			facing = turnedTo(facing, geom.Vec2(c.Vel[i]))
		}
		if c.Scale != nil {
			scale = past.scale(e, c.Scale[i])
		}
		q := &st.quads[sh.quad]
		if s.fill(q, img, at, facing, scale); !sees(&v.Bounds, q) {
			continue
		}
		sh.quad++
		p := place{quad: uint32(sh.quad), layer: s.Layer}
		if s.YSort {
			p.depth = depthOf(at.Y)
		}
		st.byEntity[e.Index()] = p
	}
}

// turnedTo returns facing, turned by the angle of velocity.
func turnedTo(facing, velocity geom.Vec2) geom.Vec2 {
	square := velocity.Dot(velocity)
	if !(square > 0) {
		return facing
	}
	v := velocity.Scale(1 / geom.Sqrt(square))
	return geom.Vec2{X: float32(v.X*facing.X) - float32(v.Y*facing.Y), Y: float32(v.X*facing.Y) + float32(v.Y*facing.X)}
}

// fill makes q the sprite's quad.
func (s *Sprite) fill(q *draw.Quad, img *knownImage, at, facing, scale geom.Vec2) {
	size := s.Src.Size()
	if s.Src == (geom.Rect{}) {
		size = img.size
	}
	if s.FlipX {
		scale.X = -scale.X
	}
	if s.FlipY {
		scale.Y = -scale.Y
	}
	x, y := facing.Scale(scale.X), geom.Vec2{X: -facing.Y, Y: facing.X}.Scale(scale.Y)
	corner := size.Scale(0.5).Add(s.Origin)
	q.Image, q.Src, q.Tint, q.Blend, q.Filter = img.image, s.Src, s.Tint, s.Blend, s.Filter
	q.Pos, q.Right, q.Down = at.Sub(x.Scale(corner.X)).Sub(y.Scale(corner.Y)), x.Scale(size.X), y.Scale(size.Y)
	if s.Tint == 0 {
		q.Tint = draw.White
	}
}

// sees reports whether the box round q overlaps bounds. A NaN is never seen.
func sees(bounds *geom.Rect, q *draw.Quad) bool {
	// Lengths are doubled, which spares halving each to find a centre.
	return geom.Abs(q.Pos.X+q.Pos.X+q.Right.X+q.Down.X-bounds.Min.X-bounds.Max.X) <
		geom.Abs(q.Right.X)+geom.Abs(q.Down.X)+bounds.Max.X-bounds.Min.X &&
		geom.Abs(q.Pos.Y+q.Pos.Y+q.Right.Y+q.Down.Y-bounds.Min.Y-bounds.Max.Y) <
			geom.Abs(q.Right.Y)+geom.Abs(q.Down.Y)+bounds.Max.Y-bounds.Min.Y
}

// imageMemo spares a worker the store's lock. An id is already a hash, and has
// two entries to choose from.
type imageMemo [256]knownImage

type knownImage struct {
	id    asset.ID
	image *draw.Image
	size  geom.Vec2
}

// find returns the entry that holds id, or else one that may.
func (m *imageMemo) find(id asset.ID) *knownImage {
	if first := &m[uint8(id)]; first.id == id || first.id == 0 {
		return first
	}
	return &m[uint8(id>>8)]
}

func (k *knownImage) load(images *asset.Cache[*draw.Image], id asset.ID) (err error) {
	if *k = (knownImage{id: id}); id == 0 {
		return nil
	}
	if k.image, err = images.Get(id); err == nil {
		k.size = k.image.Size()
	}
	return err
}
