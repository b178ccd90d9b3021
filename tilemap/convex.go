package tilemap

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// maxSplitCorners bounds the work of splitting a polygon, which is cubic at worst.
const maxSplitCorners = 512

// turn is positive if the path a, b, c bends clockwise on the screen.
func turn(a, b, c geom.Vec2) float32 { return b.Sub(a).Cross(c.Sub(b)) }

// neighbours returns corner i of a polygon, with the corners before and after it.
func neighbours(points []geom.Vec2, i int) (before, at, after geom.Vec2) {
	n := len(points)
	return points[(i+n-1)%n], points[i], points[(i+1)%n]
}

// simplify returns a clockwise copy of a polygon, without collinear corners.
func simplify(points []geom.Vec2) []geom.Vec2 {
	points = slices.Clone(points)
	for again := true; again; {
		again = false
		for i := 0; i < len(points) && len(points) >= 3; i++ {
			if turn(neighbours(points, i)) == 0 {
				points = slices.Delete(points, i, i+1)
				again = true
			}
		}
	}
	var area float32
	for i := 2; i < len(points); i++ {
		area += turn(points[0], points[i-1], points[i])
	}
	if area < 0 {
		slices.Reverse(points)
	}
	return points
}

func convex(points []geom.Vec2) bool {
	for i := range points {
		if turn(neighbours(points, i)) < 0 {
			return false
		}
	}
	return true
}

// crossesItself reports whether two edges of a polygon pass through each other.
func crossesItself(points []geom.Vec2) bool {
	straddles := func(a, b, c, d geom.Vec2) bool {
		s, t := turn(a, b, c), turn(a, b, d)
		return s < 0 && t > 0 || s > 0 && t < 0
	}
	for i := range points {
		_, a, b := neighbours(points, i)
		for j := range i {
			if _, c, d := neighbours(points, j); straddles(a, b, c, d) && straddles(c, d, a, b) {
				return true
			}
		}
	}
	return false
}

// decompose cuts a polygon into convex ones, by ear clipping. It returns nil for one
// that has no area, crosses itself, or has too many corners.
func decompose(points []geom.Vec2) (parts [][]geom.Vec2) {
	if len(points) > maxSplitCorners || crossesItself(points) {
		return nil
	}
	// Each step cuts off the longest convex run of corners that begins at an ear.
	for rest := simplify(points); len(rest) >= 3; rest = simplify(rest) {
		if convex(rest) {
			return append(parts, rest)
		}
		n := earRun(rest)
		if n == 0 {
			return nil
		}
		parts = append(parts, slices.Clone(rest[:n]))
		rest = slices.Delete(rest, 1, n-1)
	}
	return parts
}

// earRun rotates a polygon until its first corners can be cut off as a convex
// part, and returns how many they are, or 0 if there are none.
func earRun(points []geom.Vec2) int {
	for range points {
		n := 2
		for n < len(points)-1 && convex(points[:n+1]) && !blocksEar(points[0], points[n-1], points[n], points[n+1:]) {
			n++
		}
		if n > 2 {
			return n
		}
		// No ear begins here: rotate by one corner.
		first := points[0]
		points[copy(points, points[1:])] = first
	}
	return 0
}

// blocksEar reports whether a triangle is not clockwise, or holds or touches one of the points.
func blocksEar(a, b, c geom.Vec2, points []geom.Vec2) bool {
	return turn(a, b, c) <= 0 || slices.ContainsFunc(points, func(p geom.Vec2) bool {
		return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
	})
}
