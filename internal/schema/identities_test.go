package schema

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/geom"
)

func TestIdentitiesAreNumberedAsInAPlainList(t *testing.T) {
	r := geom.NewRand(1)
	memory := make([]byte, 200)
	types := []*Type{For[int8](), For[uint8]()}
	var table identities
	var model []identity
	for range 20_000 {
		if r.IntN(200) == 0 {
			model = model[:r.IntN(len(model)+1)]
			table.truncate(len(model))
		}
		id := identity{unsafe.Pointer(&memory[r.IntN(len(memory))]), r.IntN(3) - 1, types[r.IntN(2)]}
		wantNew := !slices.Contains(model, id)
		if wantNew {
			model = append(model, id)
		}
		number, isNew := table.add(id)
		if want := slices.Index(model, id); number != want || isNew != wantNew {
			t.Fatalf("add gave %d and %v, want %d and %v", number, isNew, want, wantNew)
		}
	}
}
