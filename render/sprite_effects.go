package render

import (
	"math/bits"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

// SpriteEffects flashes, dissolves, outlines and recolours the entity's sprite, text or map.
// Sprites that follow each other take one draw call if they have the same colours and palette,
// and outlines that round up to the same width. A [Material] takes its place.
type SpriteEffects struct {
	// Flash, from 0 to 1, is how far the picture has turned to FlashColor.
	Flash float32
	// Dissolve, from 0 to 1, is how much of the picture has burnt away.
	Dissolve float32
	// Outline is the width of a line round the picture, in its own pixels, up to 8.
	Outline float32
	// PaletteRow is the row of Palette to take colours from. At 0 they are the picture's own.
	// Between two rows they are mixed.
	PaletteRow float32

	// Palette is an image up to 256 pixels wide, whose top row has colours of the picture, and
	// whose other rows have what may replace them.
	Palette asset.ID
	// FlashColor is what Flash turns the picture to.
	FlashColor draw.Color `default:"0xffffffff"`
	// EdgeColor is that of what is about to dissolve. With no alpha there is no edge.
	EdgeColor draw.Color `default:"0xffa030ff"`
	// OutlineColor is that of the outline.
	OutlineColor draw.Color `default:"0xffffffff"`

	filled bool `default:"filled"`
}

// StableName keeps the name clear of a game's own.
func (SpriteEffects) StableName() string { return "render.SpriteEffects" }

const (
	maxOutline = 8 // a wider one would show the gaps between the shader's samples
	maxPalette = 256
)

// effectsKey is the part of a [SpriteEffects] that a batch shares.
type effectsKey struct {
	palette              asset.ID
	flash, edge, outline draw.Color
	margin               int32
}

func (e *SpriteEffects) values() draw.Values {
	return draw.Values{X: e.Flash, Y: e.Dissolve, Z: e.Outline, W: e.PaletteRow}
}

// sharesWith reports whether two are sure to have the same key.
func (e *SpriteEffects) sharesWith(other *SpriteEffects) bool {
	return e.Outline == other.Outline && e.Palette == other.Palette && e.filled == other.filled &&
		e.FlashColor == other.FlashColor && e.EdgeColor == other.EdgeColor && e.OutlineColor == other.OutlineColor
}

// margin returns the outline's width, rounded up.
func (e *SpriteEffects) margin() int32 {
	return -geom.Int32(geom.Floor(-geom.Clamp(e.Outline, 0, maxOutline)))
}

func (e *SpriteEffects) key() effectsKey {
	whole := withDefaults(e, e.filled)
	return effectsKey{e.Palette, whole.FlashColor, whole.EdgeColor, whole.OutlineColor, e.margin()}
}

func (mc *materialCache) ofEffects(e *SpriteEffects) (*draw.Material, error) {
	key := e.key()
	mc.mu.Lock()
	defer mc.mu.Unlock()
	if known := mc.byEffects[key]; known != nil {
		return known, nil
	}

	// The shader is compiled with only as much work as it needs.
	shader := builtInKey{name: "sprite", outlined: key.margin > 0}
	palette, err := mc.extraImage(key.palette)
	if err != nil {
		return nil, err
	}
	if palette != nil {
		width := uint(palette.Size().X)
		if width > maxPalette {
			return nil, asset.Errorf(mc.store.Name(key.palette), 0, "a palette has a colour in each column, and at most %d, not %d", maxPalette, width)
		}
		shader.colors = 1 << bits.Len(max(width, 8)-1)
	}

	m := mc.builtInMaterial(shader)
	m.Images[0] = palette
	m.Margin = float32(key.margin)
	for i, color := range [...]draw.Color{key.flash, key.edge, key.outline} {
		u := m.Uniforms()[4*i:]
		u[0], u[1], u[2], u[3] = straight(color)
	}
	mc.byEffects[key] = m
	return m, nil
}
