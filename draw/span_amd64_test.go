package draw

import (
	"bytes"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/cpu"
)

func TestSpanKernelGivesTheBitsOfItsTwin(t *testing.T) {
	if !cpu.AVX2() {
		t.Skip("no AVX2")
	}
	rand, img := geom.NewRand(1), NewImage(13, 9)
	scramble := func(pix []byte) {
		for i := range pix {
			pix[i] = []byte{0, 0xff, byte(rand.Uint64())}[rand.IntN(3)]
		}
	}
	for trial := range 20000 {
		scramble(img.pixels.Pix)
		reach := 28 // in bits, less than 64: within about 8 texels
		if trial%10 == 0 {
			reach = 0
		}
		near := func() fixed { return fixed(rand.Uint64()) >> reach }
		b := sampler{useAVX2: true, blend: Blend(rand.IntN(3)), tint: opaqueWhite, du: near() / 8, dv: near() / 8}
		if rand.IntN(2) == 0 {
			b.tint = premultiply(Color(rand.Uint64()))
		}
		b.load(img, geom.Rect{Min: rand.In(img.Bounds()), Max: rand.In(img.Bounds())}, Filter(rand.IntN(2)))
		got := make([]byte, 4*48)
		scramble(got)
		want, end, u, v := bytes.Clone(got), 4+4*rand.IntN(40), near()+6*fixedOne, near()+4*fixedOne
		b.span(got[4:end], u, v)
		if b.spanGo(want[4:end], u, v); !bytes.Equal(got, want) {
			t.Fatalf("blend %d, filter %d, %d pixels:\n got %v\nwant %v", b.blend, b.filter, end/4-1, got, want)
		}
	}
}
