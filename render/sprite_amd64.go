package render

import (
	"math"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// quadLayout gives assembly the offsets of a quad's fields.
type quadLayout draw.Quad

var _ quadLayout

// kernelRun is one call of the kernel: what it is given, and how far it got.
type kernelRun struct {
	sprites  []Sprite
	entities []ecs.Entity
	byEntity []uint32
	quads    []draw.Quad // as many as sprites, like ranks
	ranks    []rank
	bounds   geom.Rect
	// A layer is shown if it is at most layerSpan above firstLayer.
	firstLayer, layerSpan uint16
	screen                bool

	row, made       int
	least, greatest struct{ depth, layer, shallow, _ uint32 } // the layer is 2¹⁵ too high
}

// stageRows does stageRow from a row on, until one's image is not in the memo, and
// returns that row. It needs AVX2.
func (b *block) stageRows(st *stage, entities []ecs.Entity, sprites []Sprite, row int) int {
	v, end := st.view, b.quad+len(sprites)-row
	run := kernelRun{
		sprites: sprites, entities: entities[:len(sprites)], byEntity: st.byEntity,
		quads: st.quads[b.quad:end], ranks: st.order.ranks[b.quad:end], row: row,
		bounds: v.Bounds, screen: v.screen, firstLayer: uint16(v.fromLayer), layerSpan: math.MaxUint16,
	}
	if v.fromLayer < v.toLayer {
		run.layerSpan = uint16(v.toLayer - v.fromLayer - 1)
	} else if v.fromLayer > v.toLayer {
		return row
	}
	stageAVX2(b, &run)
	// Pointers are stored here, where the collector sees it.
	for i, slot := range b.slots[:run.made] {
		run.quads[i].Image = b.images[slot%memoSize].image
	}
	if b.quad += run.made; run.made > 0 {
		b.spread = b.spread.union(spread{run.least.shallow, run.greatest.depth, int16(run.least.layer - 1<<15), int16(run.greatest.layer - 1<<15)})
	}
	return run.row
}

// stageAVX2 takes from 1 to blockRows rows, and writes at most one quad, rank and
// slot for each. It stores no pointer, and stage.split has made byEntity long
// enough for every entity.
//
//go:noescape
func stageAVX2(b *block, run *kernelRun)
