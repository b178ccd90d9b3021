package convex

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/geom"
)

// MaxOutline is the most corners that [AppendSplit] takes.
const MaxOutline = 1024

// ErrNoArea is the error for a shape that is only a line or a point.
var ErrNoArea = errors.New("it has no area")

// AppendSplit appends convex pieces that make up an outline, which may be concave and go
// either way round. It clips ears, and joins each to its neighbours while that stays convex.
func AppendSplit(dst []Polygon, radius float32, outline []geom.Vec2) ([]Polygon, error) {
	if len(outline) > MaxOutline {
		return dst, fmt.Errorf("it has %d corners, and the most is %d", len(outline), MaxOutline)
	}
	ring, err := tidy(outline)
	if err != nil {
		return dst, err
	}
	if len(ring) <= MaxCorners && isConvex(ring) {
		return append(dst, New(radius, ring...)), nil
	}

	// behind[i] is the piece that has been cut off along the edge from corner i, from the
	// edge's start to its end. At first it is only the edge.
	behind := make([][]vec, len(ring))
	for i := range ring {
		behind[i] = []vec{ring[i], ring[(i+1)%len(ring)]}
	}
	keep := func(piece []vec) {
		piece = dropStraight(slices.Clone(piece))
		if len(piece) > 2 {
			dst = append(dst, New(radius, piece...))
		}
	}
	failures := 0
	for at := 0; len(ring) > 2; {
		tip, end := (at+1)%len(ring), (at+2)%len(ring)
		if !isEar(ring, ring[at], ring[tip], ring[end]) {
			failures++
			if failures > len(ring) {
				return dst, errors.New("its outline touches itself")
			}
			at = tip
			continue
		}
		failures = 0

		// The ear takes in the piece behind each of its two edges, or else that piece is finished.
		piece := []vec{ring[at], ring[tip], ring[end]}
		if joined := append(slices.Clone(behind[at]), ring[end]); fits(joined) {
			piece = joined
		} else {
			keep(behind[at])
		}
		if joined := slices.Concat(piece[:len(piece)-1], behind[tip][1:]); fits(joined) {
			piece = joined
		} else {
			keep(behind[tip])
		}
		behind[at] = piece
		ring = slices.Delete(ring, tip, tip+1)
		behind = slices.Delete(behind, tip, tip+1)
		if tip < at {
			at--
		}
	}
	keep(behind[0])
	keep(behind[1])
	return dst, nil
}

// tidy returns an outline clockwise, without repeated corners or those on a straight edge.
func tidy(outline []vec) ([]vec, error) {
	ring := slices.Compact(slices.Clone(outline))
	if len(ring) > 1 && ring[0] == ring[len(ring)-1] {
		ring = ring[1:]
	}
	ring = dropStraight(ring)
	if len(ring) < 3 {
		return nil, ErrNoArea
	}
	var area float32
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		area += a.Sub(ring[0]).Cross(b.Sub(ring[0]))
		for j := i + 2; j < len(ring); j++ {
			if c, d := ring[j], ring[(j+1)%len(ring)]; parts(a, b, c, d) && parts(c, d, a, b) {
				return nil, fmt.Errorf("its outline crosses itself, on the edge from (%g, %g) to (%g, %g)", a.X, a.Y, b.X, b.Y)
			}
		}
	}
	if area < 0 {
		slices.Reverse(ring)
	}
	return ring, nil
}

// parts reports whether the line through a and b has c on one side and d on the other.
func parts(a, b, c, d vec) bool {
	first, second := turn(a, b, c), turn(a, b, d)
	return first < 0 && second > 0 || first > 0 && second < 0
}

// straight is the sine below which a bend is taken for the rounding of float32 corners.
const straight = 1e-5

// bend returns the sine of the turn at b.
func bend(a, b, c vec) float32 { return b.Sub(a).Unit().Cross(c.Sub(b).Unit()) }

func dropStraight(ring []vec) []vec {
	for i := len(ring) - 1; i >= 0 && len(ring) > 2; i-- {
		if geom.Abs(bend(ring[(i+len(ring)-1)%len(ring)], ring[i], ring[(i+1)%len(ring)])) <= straight {
			ring = slices.Delete(ring, i, i+1)
		}
	}
	return ring
}

func isConvex(ring []vec) bool {
	for i := range ring {
		if bend(ring[i], ring[(i+1)%len(ring)], ring[(i+2)%len(ring)]) < -straight {
			return false
		}
	}
	return true
}

func fits(ring []vec) bool { return len(ring) <= MaxCorners && isConvex(ring) }

// isEar reports whether a triangle of neighbouring corners can be cut off a ring.
func isEar(ring []vec, a, b, c vec) bool {
	inside := func(p vec) bool {
		return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
	}
	return bend(a, b, c) >= -straight && !slices.ContainsFunc(ring, inside)
}
