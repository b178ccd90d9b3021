package geom

import "math"

// Ray is a half-line in the plane. Distances along it count lengths of Dir, which
// need not be a unit vector: with a tick's motion as Dir, 1 is the whole tick.
// A ray with a NaN or an infinity in it hits nothing.
type Ray struct{ Origin, Dir Vec2 }

// At returns the point at the given distance along r.
func (r Ray) At(dist float32) Vec2 { return r.Origin.Add(r.Dir.Scale(dist)) }

// HitRect returns the distance, from 0 to limit, at which r first touches box.
// Edges count, and a ray that starts inside hits at 0. Rounding errs towards a
// hit, so no ray slips between boxes that share a corner.
func (r Ray) HitRect(box Rect, limit float32) (dist float32, ok bool) {
	return Rect{r.Origin, r.Origin}.Sweep(r.Dir, box, limit)
}

// Sweep returns how many lengths of dir, from 0 to limit, r can move before it
// touches box. It treats edges, rounding and NaN as [Ray.HitRect] does.
func (r Rect) Sweep(dir Vec2, box Rect, limit float32) (dist float32, ok bool) {
	s := newInterval(limit).
		clip(r.Min.X, r.Max.X, dir.X, box.Min.X, box.Max.X).
		clip(r.Min.Y, r.Max.Y, dir.Y, box.Min.Y, box.Max.Y)
	return s.result()
}

// DistSq returns the square of the distance from p to r, which is 0 inside it.
func (r Rect) DistSq(p Vec2) float32 {
	d := Vec2{axisDist(p.X, r.Min.X, r.Max.X), axisDist(p.Y, r.Min.Y, r.Max.Y)}
	return d.Dot(d)
}

// axisDist returns how far x lies outside lo to hi, or NaN if any of them is NaN.
func axisDist(x, lo, hi float32) float32 { return max(lo-x, x-hi, 0) }

// interval is the state of a slab test: the stretch of a ray that is inside
// every slab tested so far. It is empty if enter is above exit.
type interval struct{ enter, exit float32 }

// exitSlack lengthens an interval, so that rounding never turns a hit into a
// miss. Each end is rounded three times (a difference, a reciprocal and a
// product) and the slack itself once, by at most 2^-24 each: 7·2^-24 < 2^-21.
const exitSlack = 1 + 0x1p-21

func newInterval(limit float32) interval { return interval{0, min(limit, math.MaxFloat32)} }

// clip narrows s to where the interval from..to, moving at speed, touches lo..hi.
func (s interval) clip(from, to, speed, lo, hi float32) interval {
	if !finite(from) || !finite(to) || !finite(speed) || lo != lo || hi != hi {
		return interval{0, -1}
	}
	inverse := 1 / speed
	near, far := lo-to, hi-from
	if inverse < 0 {
		near, far = far, near
	}
	// Sliding along a face makes 0 times infinity: NaN, which narrows nothing.
	if t := near * inverse; t > s.enter {
		s.enter = t
	}
	if t := far * float32(inverse*exitSlack); t < s.exit {
		s.exit = t
	}
	return s
}

func (s interval) result() (float32, bool) {
	if s.enter <= s.exit {
		return s.enter, true
	}
	return 0, false
}

func finite(x float32) bool { return -math.MaxFloat32 <= x && x <= math.MaxFloat32 }
