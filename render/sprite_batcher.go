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

// spriteBatcher turns the sprites that a view sees into quads in drawing order.
//
// Each sprite has room for one quad, so a job owns a fixed range of quads and packs
// the visible ones at its start. Quads thus lie in the order of storage, which a
// despawn or a new component disturbs. To get an order that does not flicker, jobs
// also enter each quad in byEntity; reading that table gives the order of entity
// indexes, and a stable sort by layer and depth does the rest.
type spriteBatcher struct {
	canvas   *Canvas
	query    *ecs.Query[spriteColumns]
	pool     *jobs.Pool
	previous *previousTransforms
	images   *asset.Cache[*draw.Image]
	mirrors  motion.Mirrors
	useAVX2  bool

	view   *View
	jobs   []spriteJob
	chunks []spriteColumns
	// The frame's list has borrowed quads of arena[:len(arena)], which must stay as
	// they are. The current view's quads lie in the spare capacity after them.
	arena    []draw.Quad
	quads    []draw.Quad
	byEntity []uint32 // by entity index, 1 + the index of its quad; all zero between views
	sorter   quadSorter
	shadings spriteShadings
	loop     jobs.Loop
	work     func(int) // runJob, bound once so that a frame does not allocate
	onScreen bool      // the last view met a sprite that is fixed to the screen
}

type spriteColumns struct {
	Entities []ecs.Entity
	Sprite   []Sprite          `ecs:"read"`
	Pos      []motion.Position `ecs:"read"`
	Vel      []motion.Velocity `ecs:"read,optional"`
	Rot      []motion.Rotation `ecs:"read,optional"`
	Scale    []motion.Scale    `ecs:"read,optional"`
	Local    []motion.Local    `ecs:"read,optional"`
	Material []Material        `ecs:"read,optional"`
	Effects  []SpriteEffects   `ecs:"read,optional"`
}

// spriteJob is a range of chunks that one worker takes, and what it found there.
type spriteJob struct {
	from, to int // in spriteBatcher.chunks
	nextQuad int // in spriteBatcher.quads
	ranks    rankRange
	onScreen bool
	err      error
}

// jobRows is the number of sprites after which a job takes no further chunk.
const jobRows = 8192

func newSpriteBatcher(s *app.Setup, c *Canvas) *spriteBatcher {
	sb := &spriteBatcher{
		canvas:   c,
		query:    ecs.QueryOf[spriteColumns](s),
		pool:     s.Jobs(),
		previous: &c.previous,
		images:   c.images,
		mirrors:  motion.MirrorsOf(s),
		useAVX2:  cpu.AVX2(),
	}
	sb.work = sb.runJob
	return sb
}

// run builds and sorts the quads of a view: its sprites, and the extra quads, which
// come after them in a tie.
func (sb *spriteBatcher) run(v *View, extra []sortedQuad) (err error) {
	// Make room for every quad, and build those of the sprites in parallel.
	rows := sb.planJobs()
	room := rows + len(extra)
	sb.view = v
	sb.arena = slices.Grow(sb.arena, room)
	sb.quads = sb.arena[len(sb.arena):][:room]
	sb.sorter.ranks = slices.Grow(sb.sorter.ranks[:0], room)[:room]
	sb.makeRoomForShadings(room, extra)
	sb.loop.Run(sb.pool, len(sb.jobs), sb.work)

	// List the quads by entity index. To avoid a branch, every entry is written and
	// only a real one is counted, which takes one spare key.
	keys := slices.Grow(sb.sorter.keys[:0], room+1)[:room+1]
	n := 0
	for _, quad := range sb.byEntity {
		keys[n] = uint64(quad - 1)
		n += int(min(quad, 1))
	}
	clear(sb.byEntity)

	// Merge what the jobs found.
	ranks := emptyRankRange()
	sb.onScreen = false
	for _, job := range sb.jobs {
		ranks = ranks.union(job.ranks)
		sb.onScreen = sb.onScreen || job.onScreen
		err = cmp.Or(err, job.err)
	}

	// Add the extra quads after the room for sprites.
	next := rows
	for i := range extra {
		e := &extra[i]
		if !v.shows(e.layer) || !overlaps(&v.Bounds, &e.quad) {
			continue
		}
		r := rank{depthOf(e.y), e.layer}
		sb.quads[next] = e.quad
		sb.sorter.ranks[next] = r
		if sb.shadings.inUse {
			k := sb.canvas.shadingOf(e.shadedAs)
			sb.shadings.materials[next] = k.material
			sb.shadings.values[next] = k.values
		}
		keys[n] = uint64(next)
		ranks = ranks.with(r)
		next++
		n++
	}

	sb.sorter.keys = keys[:n]
	sb.sorter.sort(ranks)
	return err
}

// planJobs divides the chunks among jobs, sizes byEntity for their entities, and
// returns how many rows they have.
func (sb *spriteBatcher) planJobs() (rows int) {
	sb.chunks = sb.chunks[:0]
	sb.jobs = sb.jobs[:0]
	var last uint32
	for c := range sb.query.Chunks() {
		if n := len(sb.jobs); n == 0 || rows-sb.jobs[n-1].nextQuad >= jobRows {
			sb.jobs = append(sb.jobs, spriteJob{from: len(sb.chunks), nextQuad: rows, ranks: emptyRankRange()})
		}
		sb.chunks = append(sb.chunks, c)
		sb.jobs[len(sb.jobs)-1].to = len(sb.chunks)
		rows += len(c.Entities)
		last = max(last, maxIndex(c.Entities))
	}
	sb.byEntity = slices.Grow(sb.byEntity[:0], int(last)+1)[:last+1]
	return rows
}

func maxIndex(entities []ecs.Entity) (last uint32) {
	for _, e := range entities {
		last = max(last, e.Index())
	}
	return last
}

func (sb *spriteBatcher) runJob(index int) {
	b := spriteBlock{spriteJob: sb.jobs[index]}
	for i := b.from; i < b.to; i++ {
		c := &sb.chunks[i]
		for row := 0; row < len(c.Entities) && b.err == nil; row += blockRows {
			end := min(row+blockRows, len(c.Entities))
			b.pose(sb.previous, sb.mirrors, c, row, end)
			first := b.nextQuad
			b.buildQuads(sb, c.Entities[row:end], c.Sprite[row:end])
			if sb.shadings.inUse {
				b.shade(sb, c, row, end, first)
			}
		}
	}
	sb.jobs[index] = b.spriteJob
}

// emit draws the sorted quads from one place in the order up to another.
func (sb *spriteBatcher) emit(l *draw.List, from, to int) {
	if keys := sb.sorter.keys[from:to]; sb.shadings.inUse {
		sb.emitShaded(l, keys)
	} else {
		sb.emitPlain(l, keys)
	}
}

// minBorrow is the shortest run of quads that is worth a batch of its own.
const minBorrow = 256

// emitPlain lends the list the long runs that already lie in order, and copies the rest.
func (sb *spriteBatcher) emitPlain(l *draw.List, keys []uint64) {
	mask := sb.sorter.quadMask
	for len(keys) > 0 {
		n := inSequence(keys, mask)
		if n >= minBorrow {
			first := int(keys[0] & mask)
			l.Borrow(sb.quads[first : first+n])
			sb.keepQuads()
		} else {
			n = min(len(keys), minBorrow)
			gather(l.Quads(n), sb.quads, keys[:n], mask)
		}
		keys = keys[n:]
	}
}

// keepQuads extends the arena over this view's quads, so that the next view leaves them alone.
func (sb *spriteBatcher) keepQuads() {
	start := cap(sb.arena) - cap(sb.quads)
	sb.arena = sb.arena[:start+len(sb.quads)]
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

func gather[T any](out, byQuad []T, keys []uint64, mask uint64) {
	for i, key := range keys {
		out[i] = byQuad[key&mask]
	}
}
