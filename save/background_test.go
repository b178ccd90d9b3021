package save_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/save"
)

// large is the game busy, with enough beside it to be saved in the background.
func large(t *testing.T) (*app.App, *save.Saves, *[]save.Outcome) {
	type ballast struct{ Bytes [1 << 20]byte }
	a, saves := busy(t, 3)
	must(t, a.Step(40))
	ecs.StoreOf[ballast](a.World()).Set(ecs.BundleOf[struct{}](a.World()).Spawn(struct{}{}), ballast{})
	saves.Storage = save.Folder(t.TempDir())
	heard := new([]save.Outcome)
	event.Subscribe(a.Bus(), func(o save.Outcome) { *heard = append(*heard, o) })
	return a, saves, heard
}

func TestALargeSaveHoldsItsOwnTickAndIsAnsweredAtAFixedOne(t *testing.T) {
	twin, twinSaves, _ := large(t)
	must(t, twin.Step(1))
	a, saves, heard := large(t)
	saves.SaveLater("auto")
	must(t, a.Step(1))
	for n := range ecs.NodesOf[struct{ Bag *Bag }](a.World()).All() {
		n.Bag.Ring.N++
		n.Bag.Counts["x"]++
	}
	slots, err := saves.Slots()
	must(t, errors.Join(err, a.Step(29)))
	if len(*heard) != 0 || !slices.Equal(slots, []string{"auto"}) {
		t.Errorf("before it is due: outcomes %v, slots %q", *heard, slots)
	}
	must(t, a.Step(1))
	data, err := saves.Storage.Read("auto")
	if err != nil || len(*heard) != 1 || !bytes.Equal(data, encoded(t, twinSaves)) {
		t.Errorf("%v; outcomes %v; or the save is not of its tick", err, *heard)
	}
}

func TestBackgroundSavesKeepTheirOrderAndAreFlushedOnClose(t *testing.T) {
	for _, realTime := range []bool{false, true} {
		a, saves, heard := large(t)
		saves.RealTime = realTime
		for range 3 {
			saves.SaveLater("auto")
			must(t, a.Step(1))
		}
		saves.LoadLater("auto")
		must(t, a.Step(1))
		if tick := ecs.ReadResource[app.Clock](a.World()).Tick; tick != 43 {
			t.Errorf("loaded tick %d", tick)
		}
		saves.SaveLater("last")
		must(t, a.Step(1))
		a.Close()
		_, err := saves.Storage.Read("last")
		auto := save.Outcome{Slot: "auto"}
		if want := []save.Outcome{auto, auto, auto, {Slot: "auto", Load: true}, {Slot: "last"}}; err != nil || !slices.Equal(*heard, want) {
			t.Errorf("%v; outcomes %v", err, *heard)
		}
	}
}

func TestInRealTimeAnOutcomeWaitsOnlyForItsFile(t *testing.T) {
	a, saves, heard := large(t)
	saves.RealTime = true
	saves.SaveLater("auto")
	must(t, a.Step(1))
	must(t, saves.Remove("other")) // which waits for the file
	if must(t, a.Step(1)); len(*heard) != 1 {
		t.Errorf("outcomes %v", *heard)
	}
}

type fullDisk struct{ save.Storage }

func (fullDisk) Write(string, []byte) error { return errors.New("the disk is full") }

func TestABackgroundSaveThatFailsSaysWhy(t *testing.T) {
	quiet(t)
	a, saves, heard := large(t)
	saves.Storage = fullDisk{saves.Storage}
	saves.SaveLater("auto")
	must(t, a.Step(31))
	if want := (save.Outcome{Slot: "auto", Error: `cannot save "auto": the disk is full`}); !slices.Equal(*heard, []save.Outcome{want}) {
		t.Errorf("outcomes %v", *heard)
	}
}

func TestALargeBodyOfNoiseAndOfOrderComesBack(t *testing.T) {
	a, saves := bare(t, 1)
	noise := make([]byte, 2<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise[:len(noise)/2])
	ecs.ResourceOf[Bag](a.World()).Bytes = noise
	data := encoded(t, saves)
	must(t, saves.Decode(data))
	if !bytes.Equal(ecs.ResourceOf[Bag](a.World()).Bytes, noise) || len(data) > len(noise)*6/10 {
		t.Errorf("it differs, or %d bytes are too many", len(data))
	}
}

func TestColumnsOfManyBlocksComeBack(t *testing.T) {
	type mixed struct {
		Same, Steps int16
		Short       [3]float32
		Long        [17]uint8
		Word        string
	}
	a, saves := bare(t, 1)
	rows := ecs.BundleOf[struct{ M mixed }](a.World())
	for i := range 2049 {
		e := rows.Spawn(struct{ M mixed }{mixed{-4, int16(i / 1024), [3]float32{1, float32(i)}, [17]uint8{16: uint8(i)}, "ab"[:i%3]}})
		if i%5 == 0 {
			ecs.StoreOf[Boss](a.World()).Set(e, Boss{})
		}
	}
	b, into := bare(t, 2)
	ecs.Register[mixed](b.World())
	must(t, into.Decode(encoded(t, saves)))
	sameHash(t, "loaded", a.World(), b.World())
}
