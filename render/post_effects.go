package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// This file has the components that change a finished picture. One that is on a camera, or on
// a child of one, changes what that camera shows, and any other changes the whole screen.
// They are applied by Order, and then in the order of this file.

// ShockWave bends the world in a ring round its entity's position, in every view, or in that
// of the camera that it belongs to. Tween Radius up and Strength down.
type ShockWave struct {
	// Radius is that of the ring, in units of the world.
	Radius float32
	// Width is the ring's, from its middle to either edge.
	Width float32 `default:"24"`
	// Strength is about how far the picture is pushed.
	Strength float32 `default:"5"`
	// Offset moves the centre from the entity's position.
	Offset geom.Vec2
	// Order puts it after the effects with a lower one.
	Order int16

	filled bool `default:"filled"`
}

// Blur softens what a camera shows, or the screen.
type Blur struct {
	// Radius is about how far a point is spread, in logical pixels.
	Radius float32 `default:"6"`
	// Order puts it after the effects with a lower one.
	Order int16

	filled bool `default:"filled"`
}

// Bloom makes what is bright glow, for a camera or the screen.
type Bloom struct {
	// Strength is how much of the glow is added.
	Strength float32 `default:"0.5"`
	// Threshold is the brightness, from 0 to 1, above which a pixel glows.
	Threshold float32 `default:"0.7"`
	// Radius is about how far the glow reaches, in logical pixels.
	Radius float32 `default:"24"`
	// Order puts it after the effects with a lower one.
	Order int16

	filled bool `default:"filled"`
}

// ColorGrade replaces each colour by one from a look-up image, for a camera or the screen.
type ColorGrade struct {
	// Table is a row of n squares, each of n by n pixels, such as 256 by 16. Red grows to the
	// right in a square, green downwards, and blue from one square to the next.
	Table asset.ID
	// Amount, from 0 to 1, mixes the new colours with the old.
	Amount float32 `default:"1"`
	// Order puts it after the effects with a lower one.
	Order int16

	filled bool `default:"filled"`
}

// PostEffect draws what a camera shows, or the screen, through a shader of the game's own. The
// picture is the shader's image 0, in real pixels.
type PostEffect struct {
	Material Material
	// Order puts it after the effects with a lower one.
	Order int16
}

// Vignette darkens the edges of what a camera shows, or of the screen.
type Vignette struct {
	// Strength, from 0 to 1, is how far the corners turn to Color.
	Strength float32 `default:"0.7"`
	// Radius is where it starts: 0 is the centre, and 1 a corner.
	Radius float32 `default:"0.4"`
	// Color is what the edges turn to.
	Color draw.Color `default:"0x000000ff"`
	// Order puts it after the effects with a lower one.
	Order int16

	filled bool `default:"filled"`
}

// CRT makes what a camera shows, or the screen, look like a picture tube.
type CRT struct {
	// Curve is how much the glass bulges.
	Curve float32 `default:"0.06"`
	// Scanlines, from 0 to 1, is how dark it is between the lines.
	Scanlines float32 `default:"0.4"`
	// LineHeight is in logical pixels. A line is never less than three real ones.
	LineHeight float32 `default:"1"`
	// Mask, from 0 to 1, is how clearly the red, green and blue stripes show.
	Mask float32 `default:"0.15"`
	// Fringe is how far red and blue stray, in logical pixels.
	Fringe float32 `default:"0.5"`
	// Order puts it after the effects with a lower one.
	Order int16

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (ShockWave) StableName() string { return "render.ShockWave" }

// StableName keeps the name clear of a game's own.
func (Blur) StableName() string { return "render.Blur" }

// StableName keeps the name clear of a game's own.
func (Bloom) StableName() string { return "render.Bloom" }

// StableName keeps the name clear of a game's own.
func (ColorGrade) StableName() string { return "render.ColorGrade" }

// StableName keeps the name clear of a game's own.
func (PostEffect) StableName() string { return "render.PostEffect" }

// StableName keeps the name clear of a game's own.
func (Vignette) StableName() string { return "render.Vignette" }

// StableName keeps the name clear of a game's own.
func (CRT) StableName() string { return "render.CRT" }

func (e *ShockWave) order() int16  { return e.Order }
func (e *Blur) order() int16       { return e.Order }
func (e *Bloom) order() int16      { return e.Order }
func (e *ColorGrade) order() int16 { return e.Order }
func (e *PostEffect) order() int16 { return e.Order }
func (e *Vignette) order() int16   { return e.Order }
func (e *CRT) order() int16        { return e.Order }

func (e *ShockWave) apply(ch *chain) error {
	wave := withDefaults(e, e.filled)
	center := ch.toPicture.Point(ch.canvas.Position(ch.entity).Add(wave.Offset))
	scale := geom.Sqrt(geom.Abs(ch.toPicture.X.Cross(ch.toPicture.Y)))
	reach := float32((wave.Radius + wave.Width) * scale)
	if wave.Strength != 0 && wave.Width > 0 && ch.picture.Bounds().Grow(reach).Contains(center) {
		ch.filter(ch.material("shock_wave", center.X, center.Y, wave.Radius*scale, wave.Width*scale, wave.Strength*scale), draw.Smooth)
	}
	return nil
}

func (e *Blur) apply(ch *chain) error {
	if radius := withDefaults(e, e.filled).Radius; radius > 0 {
		ch.replace(ch.blurred(ch.picture, radius*ch.scale), nil, draw.Smooth)
	}
	return nil
}

func (e *Bloom) apply(ch *chain) error {
	bloom := withDefaults(e, e.filled)
	if !(bloom.Strength > 0) {
		return nil
	}
	// A tight glow and a wide one, both from the bright parts at half size.
	bright := ch.halved(ch.picture, ch.material("bright", bloom.Threshold))
	radius := bloom.Radius * ch.scale / 2
	m := ch.material("bloom", bloom.Strength)
	m.Images = [3]*draw.Image{ch.blurred(bright, radius/4), ch.blurred(bright, radius)}
	m.Filter = draw.Smooth
	ch.filter(m, draw.Nearest)
	return nil
}

func (e *ColorGrade) apply(ch *chain) error {
	materials := ch.canvas.materials
	table, err := materials.extraImage(e.Table)
	if err != nil || table == nil {
		return err
	}
	if size := table.Size(); size.X != size.Y*size.Y || size.Y < 2 {
		return asset.Errorf(materials.store.Name(e.Table), 0, "a look-up image is a row of n squares of n pixels, such as 256 by 16, not %g by %g", size.X, size.Y)
	}
	m := ch.material("grade", withDefaults(e, e.filled).Amount)
	m.Images[0] = table
	m.Filter = draw.Smooth
	ch.filter(m, draw.Nearest)
	return nil
}

func (e *PostEffect) apply(ch *chain) error {
	m, err := ch.canvas.materials.of(&e.Material)
	if m != nil {
		ch.values = e.Material.Values
		ch.filter(m, e.Material.Filter)
	}
	return err
}

func (e *Vignette) apply(ch *chain) error {
	if v := withDefaults(e, e.filled); v.Strength > 0 {
		r, g, b, a := straight(v.Color)
		ch.filter(ch.material("vignette", v.Strength*a, v.Radius, r, g, b), draw.Nearest)
	}
	return nil
}

func (e *CRT) apply(ch *chain) error {
	crt := withDefaults(e, e.filled)
	line := max(crt.LineHeight*ch.scale, 3)
	ch.filter(ch.material("crt", crt.Curve, crt.Scanlines, line, crt.Mask, crt.Fringe*ch.scale), draw.Smooth)
	return nil
}
