package studio

// Ink is a colour with premultiplied alpha, each part from 0 to 1. Zero is clear.
type Ink struct{ R, G, B, A float64 }

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) Ink {
	return Ink{float64(rgb>>16) / 255, float64(rgb>>8&255) / 255, float64(rgb&255) / 255, 1}
}

// Fade multiplies the opacity.
func (c Ink) Fade(t float64) Ink { return Ink{c.R * t, c.G * t, c.B * t, c.A * t} }

// Lit multiplies the brightness.
func (c Ink) Lit(t float64) Ink { return Ink{c.R * t, c.G * t, c.B * t, c.A} }

// Add adds two inks.
func (c Ink) Add(d Ink) Ink { return Ink{c.R + d.R, c.G + d.G, c.B + d.B, c.A + d.A} }

// Over lays c on top of d.
func (c Ink) Over(d Ink) Ink { return c.Add(d.Fade(1 - c.A)) }

// Mix goes from c to d as t goes from 0 to 1.
func (c Ink) Mix(d Ink, t float64) Ink {
	t = Clamp(t)
	return c.Fade(1 - t).Add(d.Fade(t))
}

// Ramp returns the colour a fraction t of the way along evenly spaced stops.
func Ramp(t float64, stops ...uint32) Ink {
	at := Clamp(t) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	return Hex(stops[i]).Mix(Hex(stops[i+1]), at-float64(i))
}

// Spline is a Catmull-Rom curve through evenly spaced values, for t from 0 to 1.
func Spline(t float64, values ...float64) float64 {
	at := Clamp(t) * float64(len(values)-1)
	i := min(int(at), len(values)-2)
	a := values[max(i-1, 0)]
	b := values[i]
	c := values[i+1]
	d := values[min(i+2, len(values)-1)]
	f := at - float64(i)
	return b + f*(c-a+f*(2*a-5*b+4*c-d+f*(3*(b-c)+d-a)))/2
}

// Clamp keeps t from 0 to 1.
func Clamp(t float64) float64 { return max(0, min(t, 1)) }

// Smoothstep goes smoothly from 0 to 1 as x goes from a to b.
func Smoothstep(a, b, x float64) float64 {
	t := Clamp((x - a) / (b - a))
	return t * t * (3 - 2*t)
}
