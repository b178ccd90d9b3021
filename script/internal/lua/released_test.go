package lua_test

import (
	"flag"
	"os"
	"testing"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

var update = flag.Bool("update", false, "write the saved heap again, which no release may have had")

// A saved coroutine names an instruction and holds registers. So a change to the bytecode of
// a function, or to a library's functions that wait, ends the coroutines in players' saves.
func TestASavedHeapOfAnEarlierEngineGoesOn(t *testing.T) {
	const file = "testdata/state/busy.heap"
	plain := settled(t, vm.Config{}, busyGame(t))
	for range 9 {
		plain.tick()
	}
	if *update {
		if err := os.WriteFile(file, plain.Encode(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	m := settled(t, vm.Config{}, busyGame(t))
	if lost := m.load(data).Lost; lost != nil {
		t.Fatalf("lost %q", lost)
	}
	for range 30 {
		expect(t, m.tick(), plain.tick())
	}
}
