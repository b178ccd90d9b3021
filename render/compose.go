package render

import (
	"cmp"
	"image"
	"slices"
	"sort"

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
		clear(c.stage.quads[:cap(c.stage.quads)]) // or stale quads would keep released images alive
	}

	l := &c.list
	c.sprites, c.err, c.stage.onScreen = 0, nil, true
	if c.layout.area.Size() != vecOf(c.outputSize()) {
		l.Clear(draw.Black)
	}
	l.Clip(c.layout.area)
	l.Transform(c.layout.transform())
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
	return c.err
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
	var screen View
	c.AddPass(Pass{Name: TargetsPass, Draw: views(true)})
	c.AddPass(Pass{Name: WorldPass, After: []string{TargetsPass}, Draw: views(false)})
	c.AddPass(Pass{Name: ScreenPass, After: []string{WorldPass}, Draw: func(l *draw.List) {
		screen = plainView(c.layout.size)
		screen.screen = true
		var places []place
		if c.stage.onScreen {
			places = c.staged(&screen, nil)
		}
		c.drawLayers(l, &screen, places, c.screen)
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
	c.drawLayers(l, v, c.staged(v, c.sorted), c.world)
}

func (c *Canvas) staged(v *View, extra []sortedQuad) []place {
	places, err := c.stage.run(v, extra)
	c.sprites, c.err = c.sprites+len(places), cmp.Or(c.err, err)
	return places
}

// drawLayers interleaves the staged quads with the painters.
func (c *Canvas) drawLayers(l *draw.List, v *View, places []place, painters []layered) {
	for _, p := range painters {
		if !v.shows(p.layer) {
			continue
		}
		under := sort.Search(len(places), func(i int) bool { return 2*int(places[i].layer) >= p.depth() })
		c.stage.emit(l, places[:under])
		places = places[under:]
		l.Push()
		p.paint(l, v)
		l.Pop()
	}
	c.stage.emit(l, places)
}

func (st *stage) emit(l *draw.List, places []place) {
	out := l.Quads(len(places))
	for i, p := range places {
		out[i] = st.quads[p.quad-1]
	}
}
