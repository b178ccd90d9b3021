package bind

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay"
)

// checkSound fails unless a table keeps the invariants that its methods rely on.
func checkSound(t *testing.T, table *Data, depth int) {
	if n := len(table.List); depth > maxSentDepth+1 || n > 0 && table.List[n-1].Kind == Nil ||
		!slices.IsSortedFunc(table.Fields, func(a, b Entry) int { return compareKeys(a.Key, b.Key) }) {
		t.Fatalf("at depth %d: %+v", depth, table)
	}
	for key, v := table.Next(Value{}); key.Kind != Nil; key, v = table.Next(key) {
		if key.Kind >= Nested || v.Kind == Nil || v.Kind > Nested || (v.Kind == Nested) != (v.Table != nil) {
			t.Fatalf("%+v holds %+v", key, v)
		} else if v.Kind == Nested {
			checkSound(t, v.Table, depth+1)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add([]byte{9, 5, 10, 12, 0, 17, 19, 0}, []byte{9, 5, 9, 5, 0, 0, 9, 5, 0})
	f.Add(slices.Repeat([]byte{9, 5}, 2*maxSentDepth), []byte{5, 5, 7})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var table, twin Data
		for _, data := range [][]byte{first, second} {
			var parts []netplay.Part
			for _, b := range data {
				parts = append(parts, netplay.Part{Kind: b & 7, Number: float64(b >> 3), Text: string(rune(b >> 3)), Entity: ecs.EntityFromBits(uint64(b>>3) << 32)})
			}
			table.SetParts(parts)
			checkSound(t, &table, 0)
		}
		parts := table.AppendParts(nil)
		if twin.SetParts(parts); len(second) < 2*maxSentDepth && !slices.Equal(twin.AppendParts(nil), parts) {
			t.Errorf("%v came back as %v", parts, twin.AppendParts(nil))
		}
	})
}
