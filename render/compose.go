package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func (c *Canvas) outputSize() image.Point {
	if size := c.output.Size; size.X > 0 && size.Y > 0 && !c.screenshot {
		return size
	}
	return c.display.logical()
}

// compose builds the list from the views, and from what systems have asked for.
func (c *Canvas) compose() error {
	passes, err := c.passes.inOrder()
	if err != nil {
		return err
	}
	byLayer := func(a, b layerPainter) int { return cmp.Compare(a.sortKey(), b.sortKey()) }
	slices.SortStableFunc(c.world, byLayer)
	slices.SortStableFunc(c.screen, byLayer)

	if version := c.store.Version(); version != c.version {
		c.version = version
		clear(c.batcher.arena[:cap(c.batcher.arena)]) // or stale quads would keep released images alive
	}

	// Forget the last frame.
	c.screenView = identityView(c.layout.size)
	c.screenView.screen = true
	c.sprites = 0
	c.err = nil
	c.batcher.arena = c.batcher.arena[:0]
	c.batcher.shadings.arena = c.batcher.shadings.arena[:0]
	c.materials.reset()
	c.post.find()
	c.masks.find()
	c.batcher.onScreen = true // until a view has looked at every sprite

	l := &c.list
	for _, paint := range c.preparations {
		l.Push()
		paint(l)
		l.Pop()
	}

	// Paint the bars, and draw the rest in logical pixels between them.
	if c.layout.area.Size() != vecOf(c.outputSize()) {
		l.Clear(draw.Black)
	}
	l.Push()
	l.Clip(c.layout.area)
	l.Transform(c.layout.transform())
	c.drawWithEffects(l, &c.screenView, draw.Black, func() { c.runPasses(l, passes) })
	for _, paint := range c.overlays {
		l.Push()
		paint(l, &c.screenView)
		l.Pop()
	}
	l.Pop()
	for _, paint := range c.overBars {
		l.Push()
		paint(l)
		l.Pop()
	}
	return c.err
}

// runPasses draws the background and the passes: straight on the output, or on the
// target of a Pixelated display, which it then enlarges.
func (c *Canvas) runPasses(l *draw.List, passes []Pass) {
	l.Push()
	target := c.pixelatedTarget()
	if target != nil {
		l.Target(target)
	}
	l.Clear(c.display.Background | draw.Black) // made opaque
	for _, p := range passes {
		l.Push()
		p.Draw(l)
		l.Pop()
	}
	l.Pop()
	if target != nil {
		l.Image(target, geom.Vec2{})
	}
}

// pixelatedTarget returns the target that a Pixelated display is drawn on first, or nil
// if it needs none.
func (c *Canvas) pixelatedTarget() *draw.Image {
	size := c.layout.size
	if !c.display.Pixelated || size == c.layout.area.Size() || max(size.X, size.Y) > draw.MaxTargetSide {
		return nil
	}
	if c.pixelTarget != nil && c.pixelTarget.Size() != size {
		c.pixelTarget.Release()
		c.pixelTarget = nil
	}
	if c.pixelTarget == nil {
		c.pixelTarget = draw.NewTarget(int(size.X), int(size.Y))
	}
	return c.pixelTarget
}

func (c *Canvas) addBuiltInPasses() {
	views := func(onTargets bool) func(*draw.List) {
		return func(l *draw.List) {
			for i := range c.views {
				if v := &c.views[i]; (v.Target != nil) == onTargets {
					c.drawWorld(l, v, c.views[:i])
				}
			}
		}
	}
	c.AddPass(Pass{Name: TargetsPass, Draw: views(true)})
	c.AddPass(Pass{Name: WorldPass, After: []string{TargetsPass}, Draw: views(false)})
	c.AddPass(Pass{Name: ScreenPass, After: []string{WorldPass}, Draw: c.drawScreen})
}

// drawScreen draws what is fixed to the screen. It spares a second walk over the
// sprites if the last view met none of that kind.
func (c *Canvas) drawScreen(l *draw.List) {
	c.batcher.sorter.keys = c.batcher.sorter.keys[:0]
	if c.batcher.onScreen {
		c.batchView(&c.screenView, nil)
	}
	c.drawMasked(l, &c.screenView, c.screen, allLayers())
}

// drawWorld draws one view. The first view on a target clears it.
func (c *Canvas) drawWorld(l *draw.List, v *View, earlier []View) {
	l.Push()
	defer l.Pop()
	if v.Target != nil {
		l.Target(v.Target)
		if !slices.ContainsFunc(earlier, func(e View) bool { return e.Target == v.Target }) {
			l.Clear(draw.Transparent)
		}
	}
	l.Clip(v.Viewport)

	// The effects of a view take in the display's background, if nothing lies between them.
	backdrop := draw.Transparent
	isUnder := func(e View) bool { return e.Target == nil && e.Viewport.Overlaps(v.Viewport.Grow(-0.01)) }
	if v.Target == nil && !slices.ContainsFunc(earlier, isUnder) && c.passes.worldIsLowest() {
		backdrop = c.display.Background | draw.Black
	}
	c.drawWithEffects(l, v, backdrop, func() { c.drawView(l, v, earlier) })
}

func (c *Canvas) drawView(l *draw.List, v *View, earlier []View) {
	if v.background != 0 {
		l.Rect(v.Viewport, draw.Fill(v.background))
	}
	l.Transform(v.Transform)
	c.batchView(v, c.sorted)
	covers := slices.ContainsFunc(earlier, func(e View) bool { return e.Target == v.Target && e.Viewport.Overlaps(v.Viewport) })
	c.lighting.draw(l, v, covers && uint8(v.background) != 0xff)
}

// batchView builds and sorts the quads that a view sees.
func (c *Canvas) batchView(v *View, extra []sortedQuad) {
	c.err = cmp.Or(c.err, c.batcher.run(v, extra))
	c.sprites += len(c.batcher.sorter.keys)
}
