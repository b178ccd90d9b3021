package draw

// maskSource keeps of an image what image 1 covers. The values are the corner of the quad's
// source rectangle, and 1 to invert.
const maskSource = `//kage:unit pixels

package main

func Fragment(dst vec4, src vec2, tint vec4, values vec4) vec4 {
	cover := imageSrc1At(src + values.xy).a
	return imageSrc0At(src) * mix(cover, 1-cover, values.z)
}
`

// Masked calls two functions that draw on l. What content draws shows only where mask drew,
// in proportion to its alpha, or if inverted only where it did not. Masks nest. Each costs a
// pass over the clip in force, so set a tight one.
func (l *List) Masked(inverted bool, mask, content func()) {
	l.Push()
	cover := l.Offscreen(1)
	l.Material(nil)
	mask()
	l.Pop()

	l.Push()
	picture := l.Offscreen(1)
	content()
	l.Pop()

	values := Values{X: picture.Src.Min.X, Y: picture.Src.Min.Y}
	if inverted {
		values.Z = 1
	}
	l.Push()
	l.Material(l.masking(cover.Image))
	l.Values(values)
	l.Quad(picture)
	l.Pop()
	l.Recycle(cover.Image)
	l.Recycle(picture.Image)
}

// masking returns the material that reads a scratch target as a mask.
func (l *List) masking(cover *Image) *Material {
	if l.maskShader == nil {
		shader, err := NewShader("mask", maskSource)
		if err != nil {
			panic("draw: the built-in mask does not compile: " + err.Error())
		}
		l.maskShader = shader
	}
	s := l.scratchOf(cover)
	if s.masking == nil {
		s.masking = NewMaterial(l.maskShader)
		s.masking.Images[0] = cover
	}
	return s.masking
}
