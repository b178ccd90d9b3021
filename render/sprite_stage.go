package render

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/jobs"
	"github.com/shoal/shoal/motion"
)

// stage turns the sprites that a view sees into quads, and puts them in order.
//
// Workers write quads in the order of storage, and each quad's index into a table
// by entity index. Reading that table gives an order that no despawn or new
// component disturbs, and a stable sort does the rest.
type stage struct {
	query  *ecs.Query[sprites]
	pool   *jobs.Pool
	past   *past
	images *asset.Cache[*draw.Image]
	vector bool // whether the kernel may run

	view     *View
	shares   []share
	chunks   []sprites
	arena    []draw.Quad // up to its length, lent to the frame's list
	quads    []draw.Quad // of this view, in the rest of the arena
	byEntity []uint32    // 1 more than the index of a quad; all zero between views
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
	spread   spread
	onScreen bool
	err      error
}

const shareRows = 8192

func newStage(s *app.Setup, c *Canvas) *stage {
	st := &stage{query: ecs.QueryOf[sprites](s), pool: s.Jobs(), past: &c.past, images: c.images, vector: cpu.AVX2()}
	st.work = st.stageShare
	return st
}

// run stages and sorts the sprites of a view, and after them the extra quads.
func (st *stage) run(v *View, extra []sortedQuad) (err error) {
	rows := st.split()
	st.view, st.arena = v, slices.Grow(st.arena, rows+len(extra))
	st.quads = st.arena[len(st.arena):][:rows+len(extra)]
	st.order.ranks = slices.Grow(st.order.ranks[:0], len(st.quads))[:len(st.quads)]
	st.loop.Run(st.pool, len(st.shares), st.work)

	keys, n := slices.Grow(st.order.keys[:0], len(st.quads)+1)[:len(st.quads)+1], 0
	for _, quad := range st.byEntity {
		keys[n] = uint64(quad - 1)
		n += int(min(quad, 1))
	}
	clear(st.byEntity)
	all := emptySpread()
	st.onScreen = false
	for _, sh := range st.shares {
		all, st.onScreen, err = all.union(sh.spread), st.onScreen || sh.onScreen, cmp.Or(err, sh.err)
	}
	for i := range extra {
		if e := &extra[i]; v.shows(e.layer) && sees(&v.Bounds, &e.quad) {
			r := rank{depthOf(e.y), e.layer}
			st.quads[rows], st.order.ranks[rows], keys[n], all = e.quad, r, uint64(rows), all.with(r)
			rows, n = rows+1, n+1
		}
	}
	st.order.keys = keys[:n]
	st.order.sort(all)
	return err
}

// split shares out the chunks, and returns how many rows they have.
func (st *stage) split() (rows int) {
	st.chunks, st.shares = st.chunks[:0], st.shares[:0]
	var last uint32
	for c := range st.query.Chunks() {
		if n := len(st.shares); n == 0 || rows-st.shares[n-1].quad >= shareRows {
			st.shares = append(st.shares, share{from: len(st.chunks), quad: rows, spread: emptySpread()})
		}
		st.chunks, rows, last = append(st.chunks, c), rows+len(c.Entities), max(last, lastIndex(c.Entities))
		st.shares[len(st.shares)-1].to = len(st.chunks)
	}
	st.byEntity = slices.Grow(st.byEntity[:0], int(last)+1)[:last+1]
	return rows
}

func lastIndex(entities []ecs.Entity) (last uint32) {
	for _, e := range entities {
		last = max(last, e.Index())
	}
	return last
}

func (st *stage) stageShare(index int) {
	b := block{share: st.shares[index]}
	for i := b.from; i < b.to; i++ {
		c := &st.chunks[i]
		for row := 0; row < len(c.Entities) && b.err == nil; row += blockRows {
			end := min(row+blockRows, len(c.Entities))
			b.pose(st.past, c, row, end)
			b.stage(st, c.Entities[row:end], c.Sprite[row:end])
		}
	}
	st.shares[index] = b.share
}

// emit draws the sorted quads from one place in the order up to another. Long
// stretches that were staged in that order are lent to the list, not copied.
func (st *stage) emit(l *draw.List, from, to int) {
	const worthLending = 256
	keys, mask := st.order.keys[from:to], st.order.quadMask
	for len(keys) > 0 {
		n := inSequence(keys, mask)
		if first := int(keys[0] & mask); n >= worthLending {
			l.Borrow(st.quads[first : first+n])
			st.arena = st.arena[:cap(st.arena)-cap(st.quads)+len(st.quads)]
		} else {
			n = min(len(keys), worthLending)
			gather(l.Quads(n), st.quads, keys[:n], mask)
		}
		keys = keys[n:]
	}
}

// inSequence returns how many of the first keys name quads that follow each other.
func inSequence(keys []uint64, mask uint64) int {
	for i, key := range keys {
		if key&mask != keys[0]&mask+uint64(i) {
			return i
		}
	}
	return len(keys)
}

func gather(out, quads []draw.Quad, keys []uint64, mask uint64) {
	for i, key := range keys {
		out[i] = quads[key&mask]
	}
}
