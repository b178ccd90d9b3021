package space

import (
	"fmt"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/scenes"
	"github.com/shoal/shoal/spatial"
)

func quadtree() harness.Row {
	measure := func() (harness.Result, error) {
		scene := scenes.Uniform(scenes.Size)
		tree := spatial.NewQuadtree[int32](spatial.QuadtreeOptions{Bounds: scene.World})
		var ids []int
		for i, box := range scene.Boxes {
			ids = append(ids, tree.Add(box, int32(i)))
		}
		var pairs [][2]int32
		result := harness.Paired(harness.Prepared(1, scene.Step, func() {
			for i, box := range scene.Boxes {
				tree.Move(ids[i], box)
			}
			pairs = tree.AppendPairs(pairs[:0])
		}), harness.Sort())
		if want := new(spatial.Broadphase).AppendPairs(nil, scene.Boxes); len(pairs) != len(want) {
			return result, fmt.Errorf("found %d pairs, and the broad phase %d", len(pairs), len(want))
		}
		return result, nil
	}
	return harness.Row{Name: "quadtree, uniform: move all, find all pairs", Unit: "sort", Target: harness.AtMost(2.5), Measure: measure}
}
