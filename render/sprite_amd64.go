package render

import (
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// quadLayout gives assembly the offsets of a quad's fields.
type quadLayout draw.Quad

// kernelRun is one call of the kernel: what it is given, and how far it got.
type kernelRun struct {
	sprites []Sprite
	quads   []draw.Quad // as many as sprites, like ranks
	ranks   []rank
	bounds  geom.Rect
	// A layer is shown if it is at most layerSpan above firstLayer.
	firstLayer, layerSpan uint16
	screen                bool

	row, made int
}

// stageRows does stageRow from a row on, until one's image is not in the memo, and
// returns that row. It needs AVX2.
func (b *block) stageRows(st *stage, entities []ecs.Entity, sprites []Sprite, row int) int {
	v, end := st.view, b.quad+len(sprites)-row
	run := kernelRun{
		sprites: sprites, quads: st.quads[b.quad:end], ranks: st.order.ranks[b.quad:end], row: row,
		bounds: v.Bounds, screen: v.screen, firstLayer: uint16(v.fromLayer), layerSpan: math.MaxUint16,
	}
	if v.fromLayer < v.toLayer {
		run.layerSpan = uint16(v.toLayer - v.fromLayer - 1)
	} else if v.fromLayer > v.toLayer {
		return row
	}
	stageAVX2(b, &run)
	// Pointers are stored here, where the collector sees it.
	all, byEntity, first := b.spread, st.byEntity, uint32(b.quad)
	for i, made := range b.made[:run.made] {
		run.quads[i].Image = b.images[made.slot%memoSize].image
		byEntity[entities[made.row].Index()] = first + uint32(i) + 1
		all = all.with(run.ranks[i])
	}
	b.quad, b.spread = b.quad+run.made, all
	return run.row
}

// stageAVX2 takes from 1 to blockRows rows, writes at most one quad, rank and
// entry of b.made for each, and stores no pointer.
//
//go:noescape
func stageAVX2(b *block, run *kernelRun)
