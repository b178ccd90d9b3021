package ecs_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
)

func TestAppendEntitiesListsWhatALoopYields(t *testing.T) {
	type chunked struct{ N int }
	type pooled struct{ N int }
	w := ecs.NewWorld(ecs.ChunkRows(16))
	ecs.Register[pooled](w, ecs.Sparse)
	for i := range 1000 {
		if e := ecs.Spawn(w, chunked{i}); i%3 == 0 {
			ecs.StoreOf[pooled](w).Set(e, pooled{i})
		}
	}
	for count, filter := range map[int]ecs.Filter{1000: ecs.With[chunked](), 334: ecs.With[pooled](), 666: ecs.Without[pooled]()} {
		nodes := ecs.NodesOf[struct{ Entity ecs.Entity }](w, ecs.With[chunked](), filter)
		var want []ecs.Entity
		for n := range nodes.All() {
			want = append(want, n.Entity)
		}
		if got := nodes.AppendEntities(nil); len(got) != count || !slices.Equal(got, want) {
			t.Errorf("got %d entities, and a loop %d, of %d", len(got), len(want), count)
		}
	}
}
