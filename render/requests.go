package render

import "github.com/shoal/shoal/draw"

// requests is what systems have asked the canvas to draw in one frame.
type requests struct {
	world, screen []layerPainter
	overlays      []Painter
	overBars      []func(*draw.List)
	sorted        []sortedQuad
	preparations  []func(*draw.List)
	occluders     []func(*Shadows)
}

func (r *requests) reset() {
	r.world = r.world[:0]
	r.screen = r.screen[:0]
	r.overlays = r.overlays[:0]
	r.overBars = r.overBars[:0]
	r.sorted = r.sorted[:0]
	r.preparations = r.preparations[:0]
	r.occluders = r.occluders[:0]
}

func (r *requests) add(more *requests) {
	r.world = append(r.world, more.world...)
	r.screen = append(r.screen, more.screen...)
	r.overlays = append(r.overlays, more.overlays...)
	r.overBars = append(r.overBars, more.overBars...)
	r.sorted = append(r.sorted, more.sorted...)
	r.preparations = append(r.preparations, more.preparations...)
	r.occluders = append(r.occluders, more.occluders...)
}

// beginFrame forgets the requests of the last frame, also if it was never drawn, as in
// a headless run.
func (c *Canvas) beginFrame() {
	if c.undrawn {
		c.reset()
	}
	c.undrawn = false
	c.beforeDraw.reset()
}

// beginDraw keeps what was asked for before phase Draw, or brings it back: a screenshot
// draws a frame again, without the earlier phases.
func (c *Canvas) beginDraw() {
	if c.undrawn {
		c.beforeDraw.add(&c.requests)
	} else {
		c.add(&c.beforeDraw)
	}
	c.undrawn = false
}
