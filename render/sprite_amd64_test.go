package render

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

func TestSpriteKernelGivesTheBitsOfItsTwin(t *testing.T) {
	if !cpu.AVX2() {
		t.Skip("no AVX2")
	}
	rand, images, ids := geom.NewRand(1), Images(asset.NewStore(nil)), []asset.ID{0}
	for i := range 100 {
		ids = append(ids, images.Put(strconv.Itoa(i), draw.NewImage(1+i%7, 1+i%5)))
	}
	point := func(reach float32) geom.Vec2 { return rand.In(geom.Rect{}.Grow(reach)) }
	oneIn := func(n int) bool { return rand.IntN(n) == 0 }
	seen := 0
	for range 200 {
		var posed spriteBlock
		entities, sprites := make([]ecs.Entity, 1+rand.IntN(blockRows)), []Sprite(nil)
		for i := range entities {
			s := Sprite{
				Image: ids[rand.IntN(len(ids))], Origin: point(9), Tint: draw.Color(rand.IntN(3)), Layer: int16(rand.IntN(7) - 3),
				Blend: draw.Blend(rand.IntN(3)), Filter: draw.Filter(rand.IntN(2)),
				FlipX: oneIn(2), FlipY: oneIn(2), YSort: oneIn(2), Screen: oneIn(90), Hidden: oneIn(9),
			}
			if oneIn(2) {
				s.Src = geom.RectAt(point(9), point(9))
			}
			entities[i], sprites = ecs.EntityFromBits(1<<32|uint64(blockRows-1-i)), append(sprites, s)
			if posed.positions[i], posed.axes[i] = point(60), (axes{point(2), point(2)}); oneIn(20) {
				posed.positions[i].Y = float32([]float64{math.NaN(), math.Inf(1), math.Copysign(0, -1)}[rand.IntN(3)])
			}
		}
		view := View{Bounds: geom.RectAround(point(20), geom.Vec2{X: 90, Y: 70}), screen: oneIn(9)}
		if oneIn(2) {
			view.fromLayer, view.toLayer = int16(rand.IntN(5)-3), int16(rand.IntN(5)-1)
		}
		run := func(vector bool) (*spriteBatcher, spriteJob) {
			sb := &spriteBatcher{view: &view, images: images, useAVX2: vector, quads: make([]draw.Quad, 3+len(sprites)), byEntity: make([]uint32, blockRows)}
			sb.sorter.ranks = make([]rank, len(sb.quads))
			b := posed
			b.nextQuad, b.ranks = 3, emptyRankRange()
			b.buildQuads(sb, entities, sprites)
			return sb, b.spriteJob
		}
		got, gotShare := run(true)
		want, wantShare := run(false)
		if seen += wantShare.nextQuad; gotShare != wantShare || !slices.Equal(got.quads[:gotShare.nextQuad], want.quads[:wantShare.nextQuad]) ||
			!slices.Equal(got.sorter.ranks, want.sorter.ranks) || !slices.Equal(got.byEntity, want.byEntity) {
			t.Fatalf("the kernel gives %+v, and its twin %+v, or their quads differ", gotShare, wantShare)
		}
	}
	if seen < 5000 {
		t.Errorf("only %d sprites were seen", seen)
	}
}
