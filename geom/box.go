package geom

import "math"

// Box is an axis-aligned box in space. It may be flat, a point, or infinite.
type Box struct{ Min, Max Vec3 }

// BoxAround returns the box with the given centre and size.
func BoxAround(center, size Vec3) Box {
	half := size.Scale(0.5)
	return Box{center.Sub(half), center.Add(half)}
}

// Size returns the extent of b on each axis.
func (b Box) Size() Vec3 { return b.Max.Sub(b.Min) }

// Center returns the middle of b.
func (b Box) Center() Vec3 { return b.Min.Add(b.Max).Scale(0.5) }

// Empty reports whether b holds no point: on some axis it has a NaN, ends before
// it begins, or lies wholly at infinity. An empty box meets nothing.
func (b Box) Empty() bool {
	// Infinity minus itself is NaN, so one comparison covers all three cases.
	return !(b.Max.X-b.Min.X >= 0 && b.Max.Y-b.Min.Y >= 0 && b.Max.Z-b.Min.Z >= 0)
}

// Overlaps reports whether each box begins before the other ends, on every axis,
// and neither is empty. Touching is not overlapping.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X < c.Max.X && c.Min.X < b.Max.X &&
		b.Min.Y < c.Max.Y && c.Min.Y < b.Max.Y &&
		b.Min.Z < c.Max.Z && c.Min.Z < b.Max.Z && !b.Empty() && !c.Empty()
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{
		Vec3{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y), min(b.Min.Z, c.Min.Z)},
		Vec3{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y), max(b.Max.Z, c.Max.Z)},
	}
}

// Move returns b shifted by d.
func (b Box) Move(d Vec3) Box { return Box{b.Min.Add(d), b.Max.Add(d)} }

// DistSq returns the square of the distance from p to b: 0 inside it, and
// infinity if it is empty.
func (b Box) DistSq(p Vec3) float32 {
	if b.Empty() {
		return float32(math.Inf(1))
	}
	d := Vec3{axisDist(p.X, b.Min.X, b.Max.X), axisDist(p.Y, b.Min.Y, b.Max.Y), axisDist(p.Z, b.Min.Z, b.Max.Z)}
	return d.Dot(d)
}

// Ray3 is a half-line in space. What [Ray] says holds here too.
type Ray3 struct{ Origin, Dir Vec3 }

// At returns the point at the given distance along r.
func (r Ray3) At(dist float32) Vec3 { return r.Origin.Add(r.Dir.Scale(dist)) }

// HitBox returns the distance, from 0 to limit, at which r first touches box. It
// treats faces, rounding and NaN as [Ray.HitRect] does.
func (r Ray3) HitBox(box Box, limit float32) (dist float32, ok bool) {
	if box.Empty() {
		return 0, false
	}
	return newInterval(limit).
		clip(r.Origin.X, r.Origin.X, r.Dir.X, box.Min.X, box.Max.X).
		clip(r.Origin.Y, r.Origin.Y, r.Dir.Y, box.Min.Y, box.Max.Y).
		clip(r.Origin.Z, r.Origin.Z, r.Dir.Z, box.Min.Z, box.Max.Z).
		result()
}
