package schema

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
)

func TestKernelsMatchTheirTwins(t *testing.T) {
	r := geom.NewRand(1)
	random := func(n int) []byte {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(r.Uint64())
		}
		return b
	}
	for n := 4; n < 700; n++ {
		src, keep, got, want := random(n), random(n), make([]byte, n), make([]byte, n)
		mask(got, src, keep)
		if maskGo(want, src, keep); !bytes.Equal(got, want) {
			t.Fatalf("mask differs at %d bytes", n)
		}
		limit := slices.Repeat([]int32{math.MaxInt32}, n/4)
		if exceeds(src, limit) {
			t.Fatalf("%d bytes exceed no limit", n)
		}
		limit[r.IntN(len(limit))] = 1 << 30
		if exceeds(src, limit) != exceedsGo(src, limit) {
			t.Fatalf("exceeds differs at %d bytes", n)
		}
	}
}
