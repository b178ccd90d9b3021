package gameplay

import (
	"math"

	"github.com/shoal/shoal/geom"
)

// Ease is the shape of a [Tween]'s progress. The empty name is Linear.
type Ease string

// The eases.
const (
	Linear  Ease = "linear"
	EaseIn  Ease = "in"      // starts slowly
	EaseOut Ease = "out"     // ends slowly
	Smooth  Ease = "smooth"  // does both
	Back    Ease = "back"    // overshoots by a tenth, and comes back
	Elastic Ease = "elastic" // swings round the end, less and less
	Bounce  Ease = "bounce"  // falls to the end, and bounces twice
)

func easeNames() []string {
	return []string{"linear", "in", "out", "smooth", "back", "elastic", "bounce"}
}

// At returns the progress at a share of the time: exactly 0 at the start and 1 at
// the end. It reports false if e is not one of the eases.
func (e Ease) At(share float32) (progress float32, ok bool) {
	t := geom.Clamp(share, 0, 1)
	rest := 1 - t
	switch e {
	case "", Linear:
		progress = t
	case EaseIn:
		progress = t * t
	case EaseOut:
		progress = 1 - float32(rest*rest)
	case Smooth:
		progress = t * t * (3 - float32(2*t))
	case Back:
		progress = 1 - float32(rest*rest*(1-float32(2.7*t)))
	case Elastic:
		progress = 1 - float32(rest*rest*rest*rest*geom.Cos(t*7*math.Pi))
	case Bounce:
		progress = bounce(t)
	default:
		return t, false
	}
	return progress, true
}

// bounce is a fall that takes 4 tenths of the time, a hop of 4 and a hop of 2.
func bounce(t float32) float32 {
	// Each is a parabola: find the time of its peak, and from there to the ground.
	peak, half := float32(0), float32(0.4)
	if t > 0.8 {
		peak, half = 0.9, 0.1
	} else if t > 0.4 {
		peak, half = 0.6, 0.2
	}
	if t == 1 {
		return 1
	}
	// Under one gravity, the height of a hop goes by the square of its duration.
	duration := half / 0.4
	along := (t - peak) / half
	return 1 - float32(duration*duration*(1-float32(along*along)))
}
