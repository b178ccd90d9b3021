package noise_test

import (
	"fmt"

	"github.com/shoal/shoal/noise"
)

func ExampleField() {
	hills := noise.Field{Seed: 7, Size: 40, Octaves: 4}
	height := hills.At(12, 30)
	fmt.Printf("%.4f\n", height)
	// Output: -0.0014
}
