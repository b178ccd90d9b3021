package harness

import (
	"slices"

	"github.com/shoal/shoal/geom"
)

// Sort returns the floor called "sort": one slices.Sort of 100,000 random uint64.
func Sort() Sample {
	r := geom.NewRand(1)
	keys := make([]uint64, 100_000)
	return Prepared(1, func() {
		for i := range keys {
			keys[i] = r.Uint64()
		}
	}, func() { slices.Sort(keys) })
}
