package gameplay

import (
	"math"
	"strings"

	"github.com/shoal/shoal/geom"
)

// Ease is the shape of a [Tween]'s progress. The empty name is Linear.
//
// Beside the constants, an ease is "in_", "out_" or "in_out_" and then a curve, as in
// "out_cubic". The curves are sine, quad, cubic, quart, quint, expo, circ, back, elastic
// and bounce.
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

// Eases returns the name of every ease.
func Eases() []string {
	names := []string{"linear", "in", "out", "smooth", "back", "elastic", "bounce"}
	for _, curve := range strings.Fields("sine quad cubic quart quint expo circ back elastic bounce") {
		names = append(names, "in_"+curve, "out_"+curve, "in_out_"+curve)
	}
	return names
}

// At returns the progress at a share of the time: exactly 0 at the start and 1 at
// the end. It reports false if e is not one of the eases.
func (e Ease) At(share float32) (progress float32, ok bool) {
	t := geom.Clamp(share, 0, 1)
	switch e {
	case "", Linear:
		return t, true
	case EaseIn:
		return t * t, true
	case EaseOut:
		return easeOut("quad", t)
	case Smooth:
		return t * t * (3 - float32(2*t)), true
	case Back, Elastic, Bounce:
		return easeOut(string(e), t)
	}
	if curve, found := strings.CutPrefix(string(e), "out_"); found {
		return easeOut(curve, t)
	}
	if curve, found := strings.CutPrefix(string(e), "in_out_"); found {
		// Each half is a curve at half its size, which starts in the middle.
		fromMiddle := float32(2*t) - 1
		progress, ok = easeOut(curve, geom.Abs(fromMiddle))
		if fromMiddle < 0 {
			progress = -progress
		}
		return (1 + progress) / 2, ok
	}
	if curve, found := strings.CutPrefix(string(e), "in_"); found {
		progress, ok = easeOut(curve, 1-t)
		return 1 - progress, ok
	}
	return t, false
}

// easeOut is the form of a curve that starts fast. The other forms are mirror images of it.
func easeOut(curve string, t float32) (progress float32, ok bool) {
	rest := 1 - t
	switch curve {
	case "sine":
		progress = geom.Sin(t * (math.Pi / 2))
	case "quad":
		progress = 1 - float32(rest*rest)
	case "cubic":
		progress = 1 - float32(rest*rest*rest)
	case "quart":
		progress = 1 - float32(rest*rest*rest*rest)
	case "quint":
		progress = 1 - float32(rest*rest*rest*rest*rest)
	case "expo": // what is left halves ten times, and is stretched to end at nothing
		progress = (1024 - geom.Exp(rest*(10*math.Ln2))) / 1023
	case "circ":
		progress = geom.Sqrt(1 - float32(rest*rest))
	case "back":
		progress = 1 - float32(rest*rest*(1-float32(2.7*t)))
	case "elastic":
		progress = 1 - float32(rest*rest*rest*rest*geom.Cos(t*7*math.Pi))
	case "bounce":
		progress = bounce(t)
	default:
		return t, false
	}
	if t == 0 || t == 1 {
		return t, true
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
	// Under one gravity, the height of a hop goes by the square of its duration.
	duration := half / 0.4
	along := (t - peak) / half
	return 1 - float32(duration*duration*(1-float32(along*along)))
}
