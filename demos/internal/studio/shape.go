package studio

import "math"

// Shape is a signed distance function: it gives the distance from a point to its
// edge, which is negative inside.
type Shape func(x, y float64) float64

// Disc is a circle.
func Disc(cx, cy, radius float64) Shape {
	return func(x, y float64) float64 { return math.Hypot(x-cx, y-cy) - radius }
}

// Box is a rectangle about a centre, with round corners.
func Box(cx, cy, width, height, corner float64) Shape {
	return func(x, y float64) float64 {
		dx, dy := math.Abs(x-cx)-width/2+corner, math.Abs(y-cy)-height/2+corner
		return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - corner
	}
}

// Capsule is a line with round ends, each of its own radius.
func Capsule(x1, y1, r1, x2, y2, r2 float64) Shape {
	dx, dy := x2-x1, y2-y1
	return func(x, y float64) float64 {
		t := Clamp(((x-x1)*dx + (y-y1)*dy) / (dx*dx + dy*dy))
		return math.Hypot(x-x1-t*dx, y-y1-t*dy) - r1 - t*(r2-r1)
	}
}

// Polygon has the corners x1, y1, x2, y2 and so on.
func Polygon(corners ...float64) Shape {
	return func(x, y float64) float64 {
		distance := math.Inf(1)
		sign := 1.0
		for i := 0; i < len(corners); i += 2 {
			j := (i + 2) % len(corners)
			x1 := corners[i]
			y1 := corners[i+1]
			x2 := corners[j]
			y2 := corners[j+1]
			distance = min(distance, Capsule(x1, y1, 0, x2, y2, 0)(x, y))
			if (y1 > y) != (y2 > y) && x < x1+(y-y1)/(y2-y1)*(x2-x1) {
				sign = -sign
			}
		}
		return sign * distance
	}
}

// Union joins two shapes.
func (s Shape) Union(t Shape) Shape {
	return func(x, y float64) float64 { return min(s(x, y), t(x, y)) }
}

// Intersect keeps what is also inside t.
func (s Shape) Intersect(t Shape) Shape {
	return func(x, y float64) float64 { return max(s(x, y), t(x, y)) }
}

// Grown moves the edge outwards.
func (s Shape) Grown(by float64) Shape {
	return func(x, y float64) float64 { return s(x, y) - by }
}

// Edge is a line along the edge.
func (s Shape) Edge(width float64) Shape {
	return func(x, y float64) float64 { return math.Abs(s(x, y)) - width/2 }
}

// Placed turns the shape clockwise about the origin, and then moves that to a point.
func (s Shape) Placed(cx, cy, angle float64) Shape {
	sin, cos := math.Sincos(angle)
	return func(x, y float64) float64 { return s((x-cx)*cos+(y-cy)*sin, (y-cy)*cos-(x-cx)*sin) }
}

// Sunlit returns how much more light a surface gets than flat ground, given its
// height at each point. The sun is up and to the left.
func Sunlit(height func(x, y float64) float64, x, y float64) float64 {
	dx, dy := height(x+0.5, y)-height(x-0.5, y), height(x, y+0.5)-height(x, y-0.5)
	return (0.42*dx+0.5*dy+0.75)/math.Sqrt(dx*dx+dy*dy+1) - 0.75
}
