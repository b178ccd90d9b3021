package save_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
)

// testSlots goes through the life of a slot.
func testSlots(t *testing.T, a *app.App, saves *save.Saves) {
	if err := saves.Load("one"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty slot gave %v", err)
	}
	must(t, saves.Save("one"))
	must(t, a.Step(5))
	want := a.World().Hash()
	must(t, errors.Join(saves.Save("one"), saves.Save("두 번째"), saves.Save("three"), a.Step(5), saves.Load("one")))
	must(t, errors.Join(saves.Remove("three"), saves.Remove("three")))
	slots, err := saves.Slots()
	if err != nil || !slices.Equal(slots, []string{"one", "두 번째"}) || a.World().Hash() != want {
		t.Errorf("slots %q, %v; hash %x, want %x", slots, err, a.World().Hash(), want)
	}
}

func TestASlotNeedsAPortableName(t *testing.T) {
	_, saves := bare(t, 1)
	saves.Storage = save.Folder(t.TempDir())
	for _, slot := range []string{"", "..", "../up", `a\b`, "c:", "nul", "COM1", " pad", "a\x00", strings.Repeat("x", 65)} {
		wantError(t, saves.Save(slot), "a slot needs a name")
	}
}

func TestATickAsksForSavesAndLoadsAndHearsOfThem(t *testing.T) {
	quiet(t)
	a, saves := bare(t, 1)
	saves.Storage = save.Folder(t.TempDir())
	var ticks []uint64
	var heard []save.Outcome
	a.Add(app.Tick, "ask", func(s *app.Setup) func() {
		saves, clock, outcomes := ecs.ResourceOf[save.Saves](s), ecs.ReadResource[app.Clock](s), input.CommandsOf[save.Outcome](s)
		return func() {
			for _, o := range outcomes.All() {
				heard = append(heard, o)
			}
			switch ticks = append(ticks, clock.Tick); len(ticks) {
			case 2:
				saves.SaveLater("quick")
			case 4:
				saves.LoadLater("quick")
			case 5:
				saves.LoadLater("other")
			}
		}
	})
	must(t, a.Step(6))
	if !slices.Equal(ticks, []uint64{0, 1, 2, 3, 2, 3}) || len(heard) != 3 {
		t.Fatalf("ticks %v, outcomes %v", ticks, heard)
	}
	if heard[0] != (save.Outcome{Slot: "quick"}) || heard[1] != (save.Outcome{Slot: "quick", Load: true}) || heard[2].Error == "" {
		t.Errorf("outcomes %v", heard)
	}
}

func TestAMenuSavesWhilePausedAndAsItQuits(t *testing.T) {
	a, saves := bare(t, 1)
	saves.Storage, a.Pace().Paused = save.Folder(t.TempDir()), true
	saves.SaveLater("paused")
	must(t, a.Frame(time.Millisecond))
	if slots, _ := saves.Slots(); len(slots) != 1 {
		t.Errorf("slots %q", slots)
	}
	saves.SaveLater("quit")
	a.Close()
	if slots, _ := saves.Slots(); len(slots) != 2 {
		t.Errorf("slots %q", slots)
	}
}

func TestDumpIsJSONOfEveryEntity(t *testing.T) {
	a, _ := busy(t, 6)
	must(t, a.Step(80))
	var out bytes.Buffer
	must(t, save.Dump(&out, a.World()))
	var dump struct {
		Resources struct{ Score Score }
		Entities  []struct {
			ID    ecs.Entity `json:"@id"`
			Name  string     `json:"@name"`
			Place Place
		}
	}
	must(t, json.Unmarshal(out.Bytes(), &dump))
	w := a.World()
	if len(dump.Entities) != w.Len() || dump.Resources.Score != *ecs.ReadResource[Score](w) {
		t.Errorf("%d entities, score %v", len(dump.Entities), dump.Resources.Score)
	}
	for _, e := range dump.Entities {
		if e.Place != *ecs.StoreOf[Place](w).Get(e.ID) || e.Name != ecs.LabelsOf(w).Name(e.ID) {
			t.Errorf("wrong: %+v", e)
		}
	}
	for _, text := range []string{`"Real": "NaN"`, `"Next": "(circle)"`, `"hidden": -0`} {
		if !strings.Contains(out.String(), text) {
			t.Errorf("no %s", text)
		}
	}
}
