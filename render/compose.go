package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
)

func (c *Canvas) outputSize() image.Point {
	if size := c.output.Size; size.X > 0 && size.Y > 0 && !c.still {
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
	byLayer := func(a, b layered) int { return cmp.Compare(a.depth(), b.depth()) }
	slices.SortStableFunc(c.world, byLayer)
	slices.SortStableFunc(c.screen, byLayer)

	if version := c.store.Version(); version != c.version {
		c.version = version
		clear(c.stage.arena[:cap(c.stage.arena)]) // or stale quads would keep released images alive
	}

	l := &c.list
	c.flat = plainView(c.layout.size)
	c.flat.screen = true
	c.sprites, c.err = 0, nil
	c.stage.arena, c.stage.onScreen = c.stage.arena[:0], true
	if c.layout.area.Size() != vecOf(c.outputSize()) {
		l.Clear(draw.Black)
	}
	l.Clip(c.layout.area)
	l.Transform(c.layout.transform())
	c.runPasses(l, passes)
	for _, paint := range c.overlays {
		l.Push()
		paint(l, &c.flat)
		l.Pop()
	}
	return c.err
}

func (c *Canvas) runPasses(l *draw.List, passes []Pass) {
	l.Push()
	grid := c.pixelGrid()
	if grid != nil {
		l.Target(grid)
	}
	l.Clear(c.display.Background | draw.Black)
	for _, p := range passes {
		l.Push()
		p.Draw(l)
		l.Pop()
	}
	l.Pop()
	if grid != nil {
		l.Image(grid, geom.Vec2{})
	}
}

// pixelGrid returns the target that a Pixelated display is drawn on first, or nil
// if it needs none.
func (c *Canvas) pixelGrid() *draw.Image {
	size := c.layout.size
	if !c.display.Pixelated || size == c.layout.area.Size() || max(size.X, size.Y) > draw.MaxTargetSide {
		return nil
	}
	if c.grid != nil && c.grid.Size() != size {
		c.grid.Release()
		c.grid = nil
	}
	if c.grid == nil {
		c.grid = draw.NewTarget(int(size.X), int(size.Y))
	}
	return c.grid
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
	c.AddPass(Pass{Name: ScreenPass, After: []string{WorldPass}, Draw: func(l *draw.List) {
		if c.stage.order.keys = c.stage.order.keys[:0]; c.stage.onScreen {
			c.stageView(&c.flat, nil)
		}
		c.drawLayers(l, &c.flat, c.screen)
	}})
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
	if v.background != 0 {
		l.Rect(v.Viewport, draw.Fill(v.background))
	}
	l.Transform(v.Transform)
	c.stageView(v, c.sorted)
	c.drawLayers(l, v, c.world)
}

// stageView puts in order what a view sees.
func (c *Canvas) stageView(v *View, extra []sortedQuad) {
	c.err = cmp.Or(c.err, c.stage.run(v, extra))
	c.sprites += len(c.stage.order.keys)
}

// drawLayers interleaves the staged quads with the painters.
func (c *Canvas) drawLayers(l *draw.List, v *View, painters []layered) {
	drawn := 0
	for _, p := range painters {
		if !v.shows(p.layer) {
			continue
		}
		under := c.stage.order.below((p.depth() + 1) >> 1)
		c.stage.emit(l, drawn, under)
		drawn = under
		l.Push()
		p.paint(l, v)
		l.Pop()
	}
	c.stage.emit(l, drawn, len(c.stage.order.keys))
}
