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

// kernelRun holds the arguments and results of one call of the kernel.
type kernelRun struct {
	sprites  []Sprite
	entities []ecs.Entity
	byEntity []uint32
	quads    []draw.Quad // room for each sprite from row on, like ranks
	ranks    []rank
	bounds   geom.Rect
	// A layer is shown if it is at most layerSpan above firstLayer.
	firstLayer, layerSpan uint16
	screen                bool

	row      int // in: the first row to take; out: the first that was not taken
	made     int // out: the number of quads written
	min, max rankLanes
}

// rankLanes is one vector register of the kernel, in which it finds the range of
// the ranks with unsigned minima and maxima.
type rankLanes struct {
	depth     uint32
	layer     uint32 // plus layerBias
	baseDepth uint32 // depth - 1, as in rankRange
	_         uint32
}

// layerBias makes an int16 layer sort as an unsigned number.
const layerBias = 1 << 15

// buildQuadsFast does the work of buildQuad from a row on, until a sprite's image
// is not in the cache, and returns that row. It needs AVX2.
func (b *spriteBlock) buildQuadsFast(sb *spriteBatcher, entities []ecs.Entity, sprites []Sprite, row int) int {
	v := sb.view
	end := b.nextQuad + len(sprites) - row
	run := kernelRun{
		sprites:    sprites,
		entities:   entities[:len(sprites)],
		byEntity:   sb.byEntity,
		quads:      sb.quads[b.nextQuad:end],
		ranks:      sb.sorter.ranks[b.nextQuad:end],
		bounds:     v.Bounds,
		firstLayer: uint16(v.fromLayer),
		layerSpan:  math.MaxUint16,
		screen:     v.screen,
		row:        row,
	}
	if v.fromLayer < v.toLayer {
		run.layerSpan = uint16(v.toLayer - v.fromLayer - 1)
	} else if v.fromLayer > v.toLayer {
		return row // a span cannot express a view that shows no layer
	}
	buildQuadsAVX2(b, &run)

	// Assembly has no write barriers, so the image pointers are stored from Go.
	for i, slot := range b.slots[:run.made] {
		run.quads[i].Image = b.images[slot%imageCacheSize].image
	}
	b.nextQuad += run.made
	if run.made > 0 {
		b.ranks = b.ranks.union(rankRange{
			baseDepth: run.min.baseDepth,
			maxDepth:  run.max.depth,
			minLayer:  int16(run.min.layer - layerBias),
			maxLayer:  int16(run.max.layer - layerBias),
		})
	}
	return run.row
}

// buildQuadsAVX2 takes from 1 to blockRows rows, and writes at most one quad, rank and
// slot for each. It stores no pointer, and spriteBatcher.planJobs has made
// byEntity long enough for every entity.
//
//go:noescape
func buildQuadsAVX2(b *spriteBlock, run *kernelRun)
