package save_test

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/save"
)

func sameHash(t *testing.T, when string, a, b *ecs.World) {
	t.Helper()
	if a.Hash() != b.Hash() {
		t.Fatalf("%s: %q differ", when, ecs.Differences(a.AppendHashParts(nil), b.AppendHashParts(nil)))
	}
}

// unaware is the game busy before it has used any of its types.
func unaware(t *testing.T) (*app.App, *save.Saves) {
	a, saves := bare(t, 99)
	saves.Types = []reflect.Type{reflect.TypeFor[loot]()}
	return a, saves
}

func dumped(t *testing.T, a *app.App) string {
	var out strings.Builder
	must(t, save.Dump(&out, a.World()))
	return out.String()
}

func TestTypesNotYetUsedSurviveAHashASnapshotAndAnotherSave(t *testing.T) {
	for seed := range uint64(12) {
		played, saves := busy(t, seed)
		must(t, played.Step(30+int(seed)*5))
		between, through := unaware(t)
		for range 2 {
			must(t, through.Decode(encoded(t, saves)))
		}
		sameHash(t, "after the load", played.World(), between.World())
		if got, want := strings.Count(dumped(t, between), `"(circle)"`), strings.Count(dumped(t, played), `"(circle)"`); got != want {
			t.Errorf("seed %d: the dump shows %d cycles, want %d", seed, got, want)
		}

		var kept ecs.Snapshot
		between.World().Snapshot(&kept)
		must(t, between.World().Import(&ecs.Contents{}))
		between.World().Restore(&kept)
		sameHash(t, "after a restore", played.World(), between.World())

		// The types wake when the systems are set up, and again after each restore.
		last, into := busy(t, 98)
		must(t, into.Decode(encoded(t, through)))
		other, _ := busy(t, 97)
		must(t, other.Start())
		other.World().Restore(&kept)
		addBusySystems(between)
		must(t, between.Step(9))
		between.World().Restore(&kept)
		for tick := range 20 {
			for name, a := range map[string]*app.App{"saved again": last, "woken": between, "another world": other} {
				sameHash(t, fmt.Sprintf("seed %d, tick %d, %s", seed, tick, name), played.World(), a.World())
				must(t, a.Step(1))
			}
			must(t, played.Step(1))
		}
	}
}

func TestUnusedTypesOfFormat1AreKept(t *testing.T) {
	data := testtool.Archived(t, "testdata/v1.save", nil)
	direct, saves := busy(t, 1)
	must(t, saves.Decode(data))
	late, saves := unaware(t)
	must(t, saves.Decode(data))
	must(t, saves.Decode(encoded(t, saves)))
	addBusySystems(late)
	must(t, late.Start())
	if got, want := dumped(t, late), dumped(t, direct); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestAComponentAppearsInsideAQueryAndMovesNothing(t *testing.T) {
	type chest struct {
		Gold int16
		Name string
	}
	data, e := saveOf(t, "chest", chest{500, "oak"})
	a, saves := bare(t, 2)
	w := a.World()
	places := ecs.NodesOf[struct{ Place *Place }](w)
	must(t, saves.Decode(data))
	clone := ecs.PrefabsOf(w).Clone(e)
	ecs.CapturePrefab(w, "chest", e)
	for n := range places.All() {
		if got := ecs.StoreOf[chest](w).Get(e); got == nil || *got != (chest{500, "oak"}) {
			t.Fatalf("got %v", got)
		}
		n.Place.X++
	}
	spawned, err := ecs.PrefabsOf(w).Spawn("chest")
	must(t, err)
	chests := ecs.StoreOf[chest](w)
	if ecs.StoreOf[Place](w).Get(e).X != 6 || *chests.Get(clone) != *chests.Get(e) || *chests.Get(spawned) != *chests.Get(e) {
		t.Error("a write was lost, or a copy lacks the chest")
	}
}

func TestAKeptComponentMayHaveChanged(t *testing.T) {
	type before struct{ Gold, Gone int8 }
	type after struct {
		Locks int `default:"3"`
		Gold  float64
	}
	data, e := saveOf(t, "Chest", before{7, 1})
	var log strings.Builder
	logTo(t, &log)
	for _, storage := range []ecs.Storage{ecs.Chunked, ecs.Sparse} {
		a, saves := bare(t, 2)
		w := a.World()
		must(t, saves.Decode(data))
		var kept ecs.Snapshot
		w.Snapshot(&kept)
		ecs.Register[after](w, ecs.Named("Chest"), storage)
		for range 2 {
			if got := ecs.StoreOf[after](w).Get(e); got == nil || *got != (after{3, 7}) {
				t.Errorf("storage %d: got %v", storage, got)
			}
			w.Restore(&kept)
		}
	}
	if !strings.Contains(log.String(), "before.Gone") {
		t.Errorf("the log says: %s", &log)
	}
}

func TestAKeptComponentThatDoesNotFitIsNamedAndStays(t *testing.T) {
	data, _ := saveOf(t, "Hero", boxOf[string]{"high"})
	a, saves := bare(t, 2)
	must(t, saves.Decode(data))
	before := encoded(t, saves)
	err := ecs.Define(a.World(), "Hero", []ecs.FieldSpec{{Name: "Level", Type: reflect.TypeFor[int]()}}, ecs.Chunked)
	wantError(t, err, "component Hero", "field Level", "Saves.Migrate")
	if !bytes.Equal(before, encoded(t, saves)) {
		t.Error("the world changed")
	}
}

// tally is a subsystem of one byte.
type tally struct{ n byte }

func (s *tally) Snapshot(dst *byte) { *dst = s.n }
func (s *tally) Restore(src *byte)  { s.n = *src }
func (*tally) Bytes(*byte) int      { return 1 }
func (s *tally) Hash() uint64       { return uint64(s.n) }
func (s *tally) Encode() []byte     { return bytes.TrimRight([]byte{s.n}, "\x00") }
func (*tally) Decode(dst *byte, data []byte) error {
	*dst = data[0]
	return nil
}

func TestASubsystemIsKeptUntilItIsProvided(t *testing.T) {
	played, saves := bare(t, 1)
	ecs.ProvideSubsystem(played.World(), &tally{9})
	a, into := bare(t, 2)
	must(t, into.Decode(encoded(t, saves)))
	must(t, into.Decode(encoded(t, into)))
	sameHash(t, "kept", played.World(), a.World())
	var kept ecs.Snapshot
	a.World().Snapshot(&kept)
	late := new(tally)
	ecs.ProvideSubsystem(a.World(), late)
	sameHash(t, "provided", played.World(), a.World())
	late.n = 1
	a.World().Restore(&kept)
	sameHash(t, "restored", played.World(), a.World())
}

func TestEventsWaitForAReceiverThatIsMadeLater(t *testing.T) {
	played, saves := bare(t, 1)
	ecs.ReceiverOf[Shout](played.World())
	ecs.SenderOf[Shout](played.World()).Send(Shout{Word: "hey"})
	a, into := bare(t, 2)
	must(t, into.Decode(encoded(t, saves)))
	for _, game := range []*app.App{played, a} {
		must(t, game.Step(2))
		ecs.SenderOf[Shout](game.World()).Send(Shout{Word: "ho"})
		must(t, game.Step(2))
	}
	sameHash(t, "later", played.World(), a.World())
	if got := ecs.ReceiverOf[Shout](a.World()).Read(); !slices.Equal(got, []Shout{{Word: "hey"}, {Word: "ho"}}) {
		t.Errorf("got %v", got)
	}
}

func TestTheOutcomeNamesWhatWentUnused(t *testing.T) {
	type hero struct{ Level, Mana int }
	data, _ := saveOf(t, "Hero", hero{1, 2})
	for want, migrate := range map[string]func(*save.Old) error{
		"component Place, hero.Mana": nil,
		"hero.Mana":                  func(old *save.Old) error { old.Drop("Place"); return nil },
	} {
		var log strings.Builder
		logTo(t, &log)
		a, saves := bare(t, 2)
		ecs.Register[boxOf[int]](a.World(), ecs.Named("Hero"))
		saves.Storage, saves.Version, saves.Migrate = save.Folder(t.TempDir()), 1, migrate
		must(t, saves.Storage.Write("old", data))
		var got save.Outcome
		event.Subscribe(a.Bus(), func(o save.Outcome) { got = o })
		saves.LoadLater("old")
		must(t, a.Step(1))
		if got.Unused != want || strings.Join(saves.Unused(), ", ") != want || strings.Contains(log.String(), "hero.Mana") != (migrate == nil) {
			t.Errorf("got %v, want %s; the log says %s", got, want, &log)
		}
	}
}

func TestAFieldAddedSinceTakesItsDefaultAndAStoredZeroStays(t *testing.T) {
	type oldArm struct{ Reach int }
	type arm struct {
		Reach  int `default:"5"`
		Damage int `default:"2"`
	}
	type before struct {
		Hand  oldArm
		Spare []oldArm
	}
	type after struct {
		Hand  arm
		Spare []arm
		Jump  float32 `default:"300"`
	}
	data, e := saveOf(t, "Hero", before{Spare: []oldArm{{1}}})
	got, err := loadAs[after](t, data, e, nil)
	if want := (&after{arm{0, 2}, []arm{{1, 2}}, 300}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	data, e = saveOf(t, "Hero", Boss{})
	if got, err := loadAs[arm](t, data, e, nil); err != nil || *got != (arm{5, 2}) {
		t.Errorf("from no fields, got %+v, %v", got, err)
	}
}

func TestAKeptResourceWithDefaultsHashesAsItWill(t *testing.T) {
	type Lives struct {
		Left int `default:"3"`
	}
	for _, left := range []int{3, 0, 5} {
		played, saves := bare(t, 1)
		ecs.ResourceOf[Lives](played.World()).Left = left
		loaded, fresh := bare(t, 1)
		must(t, fresh.Decode(encoded(t, saves)))
		sameHash(t, "while kept", played.World(), loaded.World())
		if got := ecs.ReadResource[Lives](loaded.World()).Left; got != left {
			t.Errorf("%d lives came back as %d", left, got)
		}
	}
}
