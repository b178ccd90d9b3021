package render

import (
	"cmp"
	"fmt"
	"io/fs"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/tidy"
)

// Material has a shader draw the entity's sprite, text or map. Sprites that follow each other
// take one draw call if their materials differ only in Values.
type Material struct {
	// Shader is a file such as "wave.kage". With none, the entity is drawn plainly.
	Shader asset.ID
	// Uniforms set the shader's variables. One that is not set is zero, except a float named
	// Time, which then has the seconds of play.
	Uniforms Uniforms
	// Values are the shader's fourth argument.
	Values draw.Values
	// Images are what imageSrc1At to imageSrc3At read.
	Images [3]asset.ID
	// Filter is how Images are read.
	Filter draw.Filter
	// Margin makes a sprite larger on every side, by so many pixels of its image, so that the
	// shader can draw round it.
	Margin float32
}

// StableName keeps the name clear of a game's own.
func (Material) StableName() string { return "render.Material" }

// Shaders returns the store's shaders, which is where the id in a [Material] leads. A file is
// compiled on first use. To use one that is made in memory, give it to Declare.
func Shaders(store *asset.Store) *asset.Cache[*draw.Shader] { return asset.CacheOf(store, loadShader) }

func loadShader(fsys fs.FS, name string) (*draw.Shader, error) {
	text, err := asset.ReadText(fsys, name)
	if err != nil {
		return nil, err
	}
	return draw.NewShader(tidy.Name(name), string(text))
}

// shading is how one quad is shaded. With no material it is plain.
type shading struct {
	material *draw.Material
	values   draw.Values
}

func (k shading) use(l *draw.List) {
	l.Material(k.material)
	l.Values(k.values)
}

// Shade has a material draw what follows on a painter's list. A file that cannot be read
// makes the frame fail.
func (c *Canvas) Shade(l *draw.List, m *Material) {
	material, err := c.materials.of(m)
	c.err = cmp.Or(c.err, err)
	shading{material, m.Values}.use(l)
}

// ShadeAs is [Canvas.Shade] with the [Material] or the [SpriteEffects] of an entity. If it
// has neither, what follows is plain.
func (c *Canvas) ShadeAs(l *draw.List, e ecs.Entity) { c.shadingOf(e).use(l) }

// SortedAs is [Canvas.Sorted] for a quad that is shaded as an entity is.
func (c *Canvas) SortedAs(e ecs.Entity, layer int16, y float32, q draw.Quad) {
	c.sorted = append(c.sorted, sortedQuad{quad: q, y: y, layer: layer, shadedAs: e})
}

// shadingOf returns how an entity is shaded. It is for phase app.Compose.
func (c *Canvas) shadingOf(e ecs.Entity) (k shading) {
	var err error
	if m := c.materials.own.Get(e); m != nil && m.Shader != 0 {
		k.values = m.Values
		k.material, err = c.materials.of(m)
	} else if effects := c.materials.effects.Get(e); effects != nil {
		k.values = effects.values()
		k.material, err = c.materials.ofEffects(effects)
	}
	if err != nil {
		c.err = cmp.Or(c.err, materialError(e, err))
	}
	return k
}

func materialError(e ecs.Entity, err error) error {
	return fmt.Errorf("material of entity %v: %w", e, err)
}

// isShaded reports whether an entity, which may be zero, has a component that shades it.
func (c *Canvas) isShaded(e ecs.Entity) bool {
	return e != (ecs.Entity{}) && (c.materials.own.Get(e) != nil || c.materials.effects.Get(e) != nil)
}

// withDefaults is for a literal that was assigned through a pointer, and so is not filled.
func withDefaults[T any](component *T, filled bool) T {
	if filled {
		return *component
	}
	return ecs.WithDefaults(*component)
}
