// Package entities measures the ECS beside plain Go, and beside EnTT.
package entities

import (
	"math/rand/v2"

	"github.com/shoal/shoal/bench/internal/harness"
)

const (
	small = 16_384
	large = 1_048_576
)

// The components are two float64 each.
type (
	position     struct{ X, Y float64 }
	velocity     struct{ X, Y float64 }
	extra[K any] struct{ X, Y float64 }

	mover struct {
		Pos position
		Vel velocity
	}
	movers struct {
		Pos []position
		Vel []velocity `ecs:"read"`
	}
)

// repeated times several runs at once where one is too short for the clock.
func repeated(n int, run func()) harness.Sample {
	times := max(1, 16*small/n)
	return harness.Timed(n*times, func() {
		for range times {
			run()
		}
	})
}

func shuffled[T any](items []T) []T {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// filled returns a slice whose pages have all been written.
func filled[T any](n int, value T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = value
	}
	return s
}

// loopFloor adds one slice to another.
func loopFloor(n int) harness.Sample {
	pos := filled(n, position{})
	vel := filled(n, velocity{1, 1})
	return repeated(n, func() { add(pos, vel) })
}

func add(pos []position, vel []velocity) {
	vel = vel[:len(pos)]
	for i := range pos {
		pos[i].X += vel[i].X
		pos[i].Y += vel[i].Y
	}
}

// lookupFloor sums a slice in shuffled order.
func lookupFloor(n int) harness.Sample {
	pos := filled(n, position{1, 1})
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	shuffled(order)
	total := new(float64)
	return repeated(n, func() {
		pos := pos
		sum := 0.0
		for _, i := range order {
			sum += pos[i].X
		}
		*total = sum
	})
}

// appendFloor appends a position, a velocity and an id to three slices with room.
func appendFloor(n int) harness.Sample {
	s := &struct {
		pos []position
		vel []velocity
		ids []uint64
	}{filled(n, position{}), filled(n, velocity{}), filled(n, uint64(0))}
	return repeated(n, func() {
		s.pos = s.pos[:0]
		s.vel = s.vel[:0]
		s.ids = s.ids[:0]
		for i := range n {
			s.pos = append(s.pos, position{float64(i), 1})
			s.vel = append(s.vel, velocity{1, 1})
			s.ids = append(s.ids, uint64(i))
		}
	})
}
