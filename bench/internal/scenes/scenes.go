// Package scenes builds the crowds of squares on which the spatial indexes are
// measured. A scene of n squares lies in a world of side 4·√n.
package scenes

import (
	"github.com/shoal/shoal/geom"
)

// Size is the number of squares for which the targets are stated.
const Size = 100_000

// TopSpeed is the furthest that a square moves along an axis in a tick.
const TopSpeed = 0.5

// Scene is a crowd of moving squares.
type Scene struct {
	// World is the area in which the squares start.
	World      geom.Rect
	Boxes      []geom.Rect
	Velocities []geom.Vec2

	tick int
}

// Swing is how many ticks the squares go one way before they all turn back, so
// that a scene keeps its shape however long it is measured.
const Swing = 64

// Step moves every square by one tick.
func (s *Scene) Step() {
	for i, v := range s.Velocities {
		s.Boxes[i] = s.Boxes[i].Move(v)
	}
	s.tick++
	if s.tick%Swing == Swing/2 {
		for i, v := range s.Velocities {
			s.Velocities[i] = v.Scale(-1)
		}
	}
}

// Uniform spreads squares of side 1 to 2 evenly.
func Uniform(n int) *Scene {
	return build(n, func(r *geom.Rand, world geom.Rect, _ int) (geom.Vec2, float32) {
		return r.In(world), r.Range(1, 2)
	})
}

// Clustered puts nine squares in ten into ten Gaussian blobs, whose standard
// deviation is a twentieth of the world's side.
func Clustered(n int) *Scene {
	var blobs []geom.Vec2
	return build(n, func(r *geom.Rand, world geom.Rect, i int) (geom.Vec2, float32) {
		for len(blobs) < 10 {
			blobs = append(blobs, r.In(world.Grow(-world.Max.X/10)))
		}
		if i%10 == 0 {
			return r.In(world), r.Range(1, 2)
		}
		distance := geom.Sqrt(-2*geom.Log(1-r.Float32())) * world.Max.X / 20
		offset := r.Direction().Scale(distance)
		return blobs[r.IntN(len(blobs))].Add(offset), r.Range(1, 2)
	})
}

// Mixed has 99 squares of side 1 for each of side 10 to 40.
func Mixed(n int) *Scene {
	return build(n, func(r *geom.Rand, world geom.Rect, i int) (geom.Vec2, float32) {
		if i%100 == 0 {
			return r.In(world), r.Range(10, 40)
		}
		return r.In(world), 1
	})
}

// Outlier is Uniform with one square very far away.
func Outlier(n int) *Scene {
	s := Uniform(n)
	s.Boxes[n/2] = s.Boxes[n/2].Move(geom.Vec2{X: 1e9, Y: 1e9})
	return s
}

// Row strings the squares along one horizontal line, two units apart on
// average and in no order. They move along it.
func Row(n int) *Scene { return line(n, geom.Vec2{X: 1}) }

// Column is Row on a vertical line.
func Column(n int) *Scene { return line(n, geom.Vec2{Y: 1}) }

func line(n int, along geom.Vec2) *Scene {
	length := 2 * float32(n)
	s := build(n, func(r *geom.Rand, _ geom.Rect, _ int) (geom.Vec2, float32) {
		return along.Scale(r.Range(0, length)), r.Range(1, 2)
	})
	s.World = geom.Rect{Max: along.Scale(length)}.Grow(1)
	for i, v := range s.Velocities {
		s.Velocities[i] = v.Mul(along)
	}
	return s
}

func build(n int, place func(r *geom.Rand, world geom.Rect, i int) (center geom.Vec2, side float32)) *Scene {
	r := geom.NewRand(1)
	side := 4 * geom.Sqrt(float32(n))
	s := &Scene{World: geom.Rect{Max: geom.Vec2{X: side, Y: side}}}
	for i := range n {
		center, size := place(&r, s.World, i)
		s.Boxes = append(s.Boxes, geom.RectAround(center, geom.Vec2{X: size, Y: size}))
		s.Velocities = append(s.Velocities, r.In(geom.Rect{}.Grow(TopSpeed)))
	}
	return s
}
