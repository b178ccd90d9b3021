package render

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Canvas collects what a frame shows. It is a resource outside the simulation,
// for per-frame systems only: one in phase app.Draw asks each frame for what it
// wants drawn, and phase app.Compose then builds the list.
type Canvas struct {
	display   *Display
	output    *Output
	store     *asset.Store
	version   uint64 // of the store, at the last frame
	images    *asset.Cache[*draw.Image]
	materials *materialCache

	// For interpolation.
	positions  *ecs.Reader[motion.Position]
	angles     *ecs.Reader[motion.Rotation]
	scales     *ecs.Reader[motion.Scale]
	previous   previousTransforms
	screenshot bool // a screenshot is being drawn

	// What systems have asked for. All but the passes last for one frame.
	requests
	beforeDraw requests // those of this frame that came before phase Draw
	undrawn    bool     // phase Frame has run, and phase Draw has not
	passes     passes

	// The frame being drawn, or else the last one.
	layout      layout
	views       []View
	screenView  View // of what is fixed to the screen
	batcher     *spriteBatcher
	post        *postChains
	lighting    *lighting
	masks       masks
	list        draw.List
	pixelTarget *draw.Image // the logical screen of a Pixelated display
	sprites     int
	err         error
}

// CanvasOf returns the world's canvas, and declares a write of it. It panics if
// [Plugin] has not been used.
func CanvasOf(s ecs.Scope) *Canvas {
	if !ecs.HasResource[Canvas](s) {
		panic("render: the world has no canvas: use render.Plugin first")
	}
	return ecs.ResourceOf[Canvas](s)
}

// Painter draws on a list that has a view's transform and clip in force. Both are
// restored afterwards. Make a painter once, in a system's set-up, so that frames
// do not allocate; it may use that system's queries.
type Painter func(l *draw.List, v *View)

type layerPainter struct {
	layer int16
	paint Painter
	over  bool // it lies over the sprites of its layer
}

// sortKey orders painters: those under a layer's sprites, then those over them.
func (p layerPainter) sortKey() int {
	if p.over {
		return 2*int(p.layer) + 1
	}
	return 2 * int(p.layer)
}

type sortedQuad struct {
	quad     draw.Quad
	y        float32
	layer    int16
	shadedAs ecs.Entity // or zero
}

// World has p called in this frame, once for each view, to draw in the world's
// coordinates. It draws under the sprites of its layer, and over the layer's
// earlier painters.
func (c *Canvas) World(layer int16, p Painter) {
	c.world = append(c.world, layerPainter{layer, p, false})
}

// Screen is [Canvas.World] in logical pixels of the screen. All that is fixed to
// the screen lies over the whole world, whatever its layer.
func (c *Canvas) Screen(layer int16, p Painter) {
	c.screen = append(c.screen, layerPainter{layer, p, false})
}

// Over has p called at the end of this frame, after every pass, to draw in logical
// pixels of the screen. It uses all the window's pixels, even on a Pixelated
// display, which suits debugging panels.
func (c *Canvas) Over(p Painter) { c.overlays = append(c.overlays, p) }

// OverBars has paint called last of all in this frame, to draw in the window's own pixels.
// It alone can draw on the bars beside the logical screen.
func (c *Canvas) OverBars(paint func(*draw.List)) { c.overBars = append(c.overBars, paint) }

// Prepare has paint called once in this frame, before every pass, to draw on targets that
// the frame then shows. See [draw.List.Target].
func (c *Canvas) Prepare(paint func(*draw.List)) { c.preparations = append(c.preparations, paint) }

// Sorted draws a quad in the world in this frame, as if it were a sprite with
// YSort at the given y. Ties go after sprites, in the order of the calls.
func (c *Canvas) Sorted(layer int16, y float32, q draw.Quad) {
	c.sorted = append(c.sorted, sortedQuad{quad: q, y: y, layer: layer})
}

// Size returns the size of the logical screen. It differs from the [Display]'s
// only with [Expand].
func (c *Canvas) Size() geom.Vec2 { return c.display.layout(c.outputSize()).size }

// FromOutput returns the point of the logical screen at a pixel of the window.
func (c *Canvas) FromOutput(pixel geom.Vec2) geom.Vec2 {
	return c.display.layout(c.outputSize()).transform().Inverse().Point(pixel)
}

// ToOutput is the inverse of [Canvas.FromOutput].
func (c *Canvas) ToOutput(at geom.Vec2) geom.Vec2 {
	return c.display.layout(c.outputSize()).transform().Point(at)
}

// Behind returns how far this frame is drawn behind the last tick, as a share of
// a tick from 0 to 1.
func (c *Canvas) Behind() float32 { return c.previous.behind }

// Position returns where e is drawn in this frame, between its last two ticks.
// It is for phase app.Draw, and is zero for an entity with no motion.Position.
func (c *Canvas) Position(e ecs.Entity) geom.Vec2 {
	var at [1]geom.Vec2
	if now := c.positions.Get(e); now != nil {
		c.previous.positionsOf(at[:], []ecs.Entity{e}, []motion.Position{*now})
	}
	return at[0]
}

// Transform is [Canvas.Position] with e's rotation and scale. It takes the
// entity's own coordinates to the world's.
func (c *Canvas) Transform(e ecs.Entity) geom.Transform {
	t := geom.Identity()
	if now := c.angles.Get(e); now != nil {
		var angle [1]float32
		c.previous.anglesOf(angle[:], []ecs.Entity{e}, []motion.Rotation{*now})
		t = geom.Rotation(angle[0])
	}
	if now := c.scales.Get(e); now != nil {
		scale := c.previous.scale(e, *now)
		t.X, t.Y = t.X.Scale(scale.X), t.Y.Scale(scale.Y)
	}
	t.Origin = c.Position(e)
	return t
}

// List returns the last frame, in pixels of the [Output]. It is good until the
// next one.
func (c *Canvas) List() *draw.List { return &c.list }

// Sprites returns how many sprites and sorted quads the last frame drew after
// culling, summed over its views.
func (c *Canvas) Sprites() int { return c.sprites }
