package render

import (
	"embed"
	"fmt"
	"sync"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
)

//go:embed effects/*.kage
var effectFiles embed.FS

// materialCache makes the draw.Materials of one frame. Equal components get the same one,
// which is what lets them share a batch. It allocates nothing once it has grown.
type materialCache struct {
	store   *asset.Store
	images  *asset.Cache[*draw.Image]
	shaders *asset.Cache[*draw.Shader]
	own     *ecs.Reader[Material]
	effects *ecs.Reader[SpriteEffects]
	seconds float32 // of play, at the moment that the frame shows

	mu         sync.Mutex // the batcher's jobs call of and ofEffects at once
	byMaterial map[Material]*draw.Material
	byEffects  map[effectsKey]*draw.Material
	pool       []*draw.Material
	used       int // of pool
	builtIn    map[builtInKey]*draw.Shader
	warned     map[string]bool
	numbers    []float32 // scratch
}

// builtInKey names a file of the folder effects, and the constants that it is compiled with.
type builtInKey struct {
	name     string
	outlined bool
	colors   int
}

func newMaterialCache(w *ecs.World, store *asset.Store) *materialCache {
	return &materialCache{
		store: store, images: Images(store), shaders: Shaders(store),
		own: ecs.ReaderOf[Material](w), effects: ecs.ReaderOf[SpriteEffects](w),
		byMaterial: map[Material]*draw.Material{}, byEffects: map[effectsKey]*draw.Material{},
		builtIn: map[builtInKey]*draw.Shader{}, warned: map[string]bool{},
	}
}

// reset forgets the last frame's materials.
func (mc *materialCache) reset() {
	clear(mc.byMaterial)
	clear(mc.byEffects)
	clear(mc.pool[mc.used:]) // which would keep old shaders and images alive
	mc.pool = mc.pool[:mc.used]
	mc.used = 0
}

// fresh returns a material that lasts until the next frame.
func (mc *materialCache) fresh(shader *draw.Shader) *draw.Material {
	if mc.used == len(mc.pool) {
		mc.pool = append(mc.pool, new(draw.Material))
	}
	m := mc.pool[mc.used]
	mc.used++
	m.Reset(shader)
	return m
}

// of returns what draws a component. With no shader that is nil.
func (mc *materialCache) of(component *Material) (*draw.Material, error) {
	if component.Shader == 0 {
		return nil, nil
	}
	key := *component
	key.Values = draw.Values{}
	mc.mu.Lock()
	defer mc.mu.Unlock()
	if known := mc.byMaterial[key]; known != nil {
		return known, nil
	}

	shader, err := mc.shaders.Get(key.Shader)
	if err != nil {
		return nil, err
	}
	m := mc.fresh(shader)
	m.Filter = key.Filter
	m.Margin = key.Margin
	for i, id := range key.Images {
		m.Images[i], err = mc.extraImage(id)
		if err != nil {
			return nil, err
		}
	}
	mc.setUniforms(m, key.Uniforms)
	mc.byMaterial[key] = m
	return m, nil
}

func (mc *materialCache) setUniforms(m *draw.Material, uniforms Uniforms) {
	for _, u := range m.Shader().Uniforms() {
		if u.Name == "Time" && u.Type == "float" {
			m.Uniforms()[u.Offset] = mc.seconds
		}
	}
	for name := range uniforms.Names() {
		mc.numbers = uniforms.AppendNumbers(mc.numbers[:0], name)
		// A save, or an entity that outlives a reload, may name a uniform that the shader no
		// longer has. That must not stop the game.
		if err := m.Set(name, mc.numbers...); err != nil && !mc.warned[err.Error()] {
			mc.warned[err.Error()] = true
			mc.store.Logger().Warn(err.Error())
		}
	}
}

// extraImage returns an image for a material, or nil for id zero.
func (mc *materialCache) extraImage(id asset.ID) (*draw.Image, error) {
	if id == 0 {
		return nil, nil
	}
	img, err := mc.images.Get(id)
	if err == nil && max(img.Size().X, img.Size().Y) > draw.MaxTargetSide {
		return nil, asset.Errorf(mc.store.Name(id), 0, "a shader's extra image may have %d pixels a side", draw.MaxTargetSide)
	}
	return img, err
}

// builtInMaterial returns a fresh material of one of the engine's shaders.
func (mc *materialCache) builtInMaterial(key builtInKey) *draw.Material {
	shader := mc.builtIn[key]
	if shader == nil {
		file := "effects/" + key.name + ".kage"
		text, _ := effectFiles.ReadFile(file) // with no text it does not compile
		var err error
		shader, err = draw.NewShader(file, fmt.Sprintf("%s\nconst outlined, colors = %t, %d\n", text, key.outlined, key.colors))
		if err != nil {
			panic("render: a built-in shader does not compile: " + err.Error())
		}
		mc.builtIn[key] = shader
	}
	return mc.fresh(shader)
}

// straight returns a colour's channels from 0 to 1.
func straight(c draw.Color) (r, g, b, a float32) {
	r8, g8, b8, a8 := c.Channels()
	return float32(r8) / 255, float32(g8) / 255, float32(b8) / 255, float32(a8) / 255
}
