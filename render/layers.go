package render

import (
	"math"
	"slices"

	"github.com/shoal/shoal/draw"
)

// layerRange is the layers from one up to, but not including, another.
type layerRange struct{ from, to int }

func allLayers() layerRange           { return layerRange{math.MinInt16, math.MaxInt16 + 1} }
func oneLayer(layer int16) layerRange { return layerRange{int(layer), int(layer) + 1} }

func (r layerRange) holds(layer int16) bool { return r.from <= int(layer) && int(layer) < r.to }

// drawLayers interleaves the batcher's quads in some layers with the painters, which are sorted.
func (c *Canvas) drawLayers(l *draw.List, v *View, painters []layerPainter, layers layerRange) {
	sorter := &c.batcher.sorter
	drawn := sorter.countBelow(layers.from)
	for _, p := range painters {
		if !v.shows(p.layer) || !layers.holds(p.layer) {
			continue
		}
		// Halving the key, rounded up, gives the first layer whose sprites lie over p.
		under := sorter.countBelow((p.sortKey() + 1) >> 1)
		c.batcher.emit(l, drawn, under)
		drawn = under
		l.Push()
		p.paint(l, v)
		l.Pop()
	}
	c.batcher.emit(l, drawn, sorter.countBelow(layers.to))
}

// hasLayers reports whether a view of the world has a sprite or a painter in some layers.
func (c *Canvas) hasLayers(v *View, layers layerRange) bool {
	return c.batcher.sorter.countBelow(layers.from) < c.batcher.sorter.countBelow(layers.to) ||
		slices.ContainsFunc(c.world, func(p layerPainter) bool { return v.shows(p.layer) && layers.holds(p.layer) })
}
