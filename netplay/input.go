package netplay

import (
	"math"
	"slices"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// clampAction makes an action finite and no longer than 1. Both ends do so, and the
// second time must change nothing: so the test allows for the rounding of Unit, which
// is far below a thousandth.
func clampAction(v geom.Vec2) geom.Vec2 {
	v = finiteOrZero(v)
	if v.Dot(v) > 1.001 {
		// The inner clamp keeps the squared length from overflowing.
		return geom.Vec2{X: geom.Clamp(v.X, -1e6, 1e6), Y: geom.Clamp(v.Y, -1e6, 1e6)}.Unit()
	}
	return v
}

func finiteOrZero(v geom.Vec2) geom.Vec2 {
	if sum := float64(v.X) + float64(v.Y); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return geom.Vec2{}
	}
	return v
}

// writeInput writes one tick's actions and pointer: for each eight, a byte that says
// which differ from the last tick's, and then those.
func (s *declarations) writeInput(w *wire.Writer, last, now *input.Player) {
	maskAt := 0
	for i := range len(s.actionIndex) + 1 {
		if i%8 == 0 {
			maskAt = len(*w)
			w.Byte(0)
		}
		if v := *s.value(now, i); v != *s.value(last, i) {
			(*w)[maskAt] |= 1 << (i % 8)
			w.Float32(v.X)
			w.Float32(v.Y)
		}
	}
}

// readInput changes the last tick's actions and pointer into the next's.
func (s *declarations) readInput(r *wire.Reader, p *input.Player) {
	var mask byte
	for i := range len(s.actionIndex) + 1 {
		if i%8 == 0 {
			mask = r.Byte()
		}
		if mask>>(i%8)&1 != 0 {
			v := geom.Vec2{X: r.Float32(), Y: r.Float32()}
			r.Check(v == finiteOrZero(v))
			*s.value(p, i) = v
		}
	}
	for i, v := range p.Actions {
		p.Actions[i] = clampAction(v)
	}
}

// value returns the action with an index on the wire. The pointer comes after them.
func (s *declarations) value(p *input.Player, i int) *geom.Vec2 {
	if i == len(s.actionIndex) {
		return &p.Pointer
	}
	p.Actions = grown(p.Actions, len(s.actionIndex))
	return &p.Actions[s.actionIndex[i]]
}

func copyInput(to, from *input.Player) {
	to.Actions = append(to.Actions[:0], from.Actions...)
	to.Commands = append(to.Commands[:0], from.Commands...)
	to.Pointer = from.Pointer
}

// resizePlayers gives a tick n players, all but the first keep of them at rest.
func resizePlayers(in *input.Tick, keep, n int) {
	in.Players = slices.Grow(in.Players[:keep], n-keep)[:n]
	for i := keep; i < n; i++ {
		copyInput(&in.Players[i], &input.Player{})
	}
}

// inputQueue is a queue of ticks' input that reuses their memory.
type inputQueue struct {
	all []input.Player // the queue, then spares
	n   int
}

func (q *inputQueue) push(p *input.Player) {
	q.all = grown(q.all, q.n+1)
	copyInput(&q.all[q.n], p)
	q.n++
}

// drop removes the oldest n.
func (q *inputQueue) drop(n int) {
	for i := n; i < q.n; i++ {
		q.all[i-n], q.all[i] = q.all[i], q.all[i-n]
	}
	q.n -= n
}
