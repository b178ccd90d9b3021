package ecs_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func worldWithArena(records ...byte) (*ecs.World, *Arena) {
	w, arena := ecs.NewWorld(), new(Arena)
	ecs.ProvideSubsystem(w, arena)
	for _, b := range records {
		arena.Alloc(b)
	}
	return w, arena
}

// gameWithArena allocates a random record each tick.
func gameWithArena(t *testing.T) (*app.App, *Arena) {
	a, arena := app.New(app.Config{Workers: 1}), new(Arena)
	t.Cleanup(a.Close)
	must(t, a.Use(save.Plugin, replay.Plugin))
	ecs.ProvideSubsystem(a.World(), arena)
	a.Add(app.Tick, "allocate", func(s *app.Setup) func() {
		arena, rand := ecs.ResourceOf[Arena](s), ecs.RandOf(s)
		return func() { arena.Alloc(byte(rand.Uint64())) }
	})
	return a, arena
}

func TestASubsystemIsHashedUnlessItIsEmpty(t *testing.T) {
	w, arena := worldWithArena()
	if w.Hash() != ecs.NewWorld().Hash() {
		t.Error("an empty subsystem changed the hash")
	}
	before := w.AppendHashParts(nil)
	arena.Alloc(1)
	if got := ecs.Differences(before, w.AppendHashParts(nil)); !slices.Equal(got, []string{"subsystem Arena"}) {
		t.Errorf("the parts that differ are %q", got)
	}
}

func TestASubsystemIsSnapshottedIntoReusedMemory(t *testing.T) {
	w, arena := worldWithArena(make([]byte, 1000)...)
	var s ecs.Snapshot
	w.Snapshot(&s)
	if s.Bytes() < 4000 {
		t.Errorf("a snapshot of 4000 bytes counts %d", s.Bytes())
	}
	hash := w.Hash()
	allocations := testing.AllocsPerRun(10, func() {
		w.Snapshot(&s)
		arena.memory[9]++
		w.Restore(&s)
		if w.Hash() != hash {
			t.Error("the restore left a change")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestASubsystemIsRestoredFromAnotherWorld(t *testing.T) {
	from, original := worldWithArena(1, 2)
	to, arena := worldWithArena(3)
	var s ecs.Snapshot
	from.Snapshot(&s)
	to.Restore(&s)
	if !bytes.Equal(arena.memory, original.memory) || original.restores != 0 {
		t.Errorf("got %v, and the original was restored %d times", arena.memory, original.restores)
	}

	bare := ecs.NewWorld()
	if message := panicOf(func() { bare.Restore(&s) }); !strings.Contains(message, "ProvideSubsystem") {
		t.Errorf("a world without the subsystem: %q", message)
	}
	bare.Snapshot(&s)
	to.Restore(&s)
	if len(arena.memory) != 0 {
		t.Errorf("a snapshot without the subsystem left %v", arena.memory)
	}
}

func TestAFailedImportLeavesASubsystemAlone(t *testing.T) {
	for want, damage := range map[string]func(*ecs.Contents){
		"resource Arena: a record is cut short": func(c *ecs.Contents) {
			c.Lists[ecs.ResourceList][0].Values = reflect.ValueOf([][]byte{{1, 2, 3}})
		},
		"resource Arena: the world does not know it": func(c *ecs.Contents) {
			c.Lists[ecs.ResourceList][0].Values = reflect.ValueOf([]Arena{{}})
		},
		"shares its index": func(c *ecs.Contents) { c.Entities[1] = c.Entities[0] },
	} {
		from, _ := worldWithArena(1)
		spawnMovers(from, 2)
		contents := from.Export()
		damage(contents)
		w, arena := worldWithArena(2)
		spawnMovers(w, 3)
		hash := w.Hash()
		err := w.Import(contents)
		if err == nil || !strings.Contains(err.Error(), want) || w.Hash() != hash || arena.restores != 0 {
			t.Errorf("%s: got %v, after %d restores", want, err, arena.restores)
		}
	}
}

func TestASubsystemIsSavedAndLoaded(t *testing.T) {
	a, _ := gameWithArena(t)
	saves := ecs.ResourceOf[save.Saves](a.World())
	empty, err := saves.Encode()
	must(t, err)
	must(t, a.Step(5))
	file, err := saves.Encode()
	must(t, err)
	must(t, a.Step(3))

	b, arena := gameWithArena(t)
	saves = ecs.ResourceOf[save.Saves](b.World())
	must(t, saves.Decode(file))
	must(t, b.Step(3))
	if b.World().Hash() != a.World().Hash() || len(arena.memory) != 32 || arena.restores != 1 {
		t.Errorf("after %d restores the loaded game has %v", arena.restores, arena.memory)
	}
	saves.Transient = []string{"Arena"}
	must(t, saves.Decode(empty))
	if len(arena.memory) != 32 {
		t.Errorf("a transient subsystem became %v", arena.memory)
	}
	saves.Transient = nil
	must(t, saves.Decode(empty))
	if len(arena.memory) != 0 {
		t.Errorf("an empty save left %v", arena.memory)
	}
}

func TestASubsystemIsDumped(t *testing.T) {
	w, arena := worldWithArena(5)
	var out bytes.Buffer
	must(t, save.Dump(&out, w))
	var dump struct{ Resources struct{ Arena string } }
	must(t, json.Unmarshal(out.Bytes(), &dump))
	if dump.Resources.Arena != fmt.Sprintf("%d bytes, with the hash %016x", len(arena.memory), arena.Hash()) {
		t.Errorf("the dump is %s", &out)
	}
}

func TestASubsystemIsRewound(t *testing.T) {
	a, arena := gameWithArena(t)
	timeline := ecs.ResourceOf[replay.Timeline](a.World())
	timeline.On = true
	must(t, a.Step(10))
	want := slices.Clone(arena.memory)
	timeline.Seek(4)
	if !bytes.Equal(arena.memory, want[:24]) {
		t.Errorf("four ticks before %v it has %v", want, arena.memory)
	}
	must(t, a.Step(4))
	if !bytes.Equal(arena.memory, want) {
		t.Errorf("played again, it has %v, not %v", arena.memory, want)
	}
}

func TestASubsystemIsVerified(t *testing.T) {
	a, arena := gameWithArena(t)
	ecs.ResourceOf[app.Verifier](a.World()).On = true
	must(t, a.Step(5))
	if len(arena.memory) != 20 {
		t.Errorf("five verified ticks left %v", arena.memory)
	}
	a.Add(app.Tick, "cheat", func(s *app.Setup) func() {
		arena, calls := ecs.ResourceOf[Arena](s), byte(0)
		return func() {
			calls++
			arena.Alloc(calls)
		}
	})
	if err := a.Step(1); err == nil || !strings.Contains(err.Error(), "subsystem Arena") {
		t.Errorf("got %v", err)
	}
}

func TestDrawingMayNotWriteASubsystem(t *testing.T) {
	w, _ := worldWithArena()
	access := w.NewObserver("draw")
	ecs.ResourceOf[Arena](access)
	if name, ok := access.WritesState(); !ok || name != "Arena" {
		t.Errorf("it writes %q, %v", name, ok)
	}
}

func TestRestoresCountsRestoresAndImportsThatSucceed(t *testing.T) {
	w := ecs.NewWorld()
	var s ecs.Snapshot
	w.Snapshot(&s)
	w.Restore(&s)
	must(t, w.Import(w.Export()))
	if err := w.Import(&ecs.Contents{Issued: 1 << 40}); err == nil || w.Restores() != 2 {
		t.Errorf("%d restores, and %v", w.Restores(), err)
	}
}
