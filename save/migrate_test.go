package save_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
)

// saveOf returns a save whose one entity has a Place, and value under a name.
func saveOf[T any](t *testing.T, name string, value T) ([]byte, ecs.Entity) {
	a, saves := bare(t, 1)
	ecs.Register[T](a.World(), ecs.Named(name))
	e := ecs.BundleOf[thing](a.World()).Spawn(thing{Place{X: 5}})
	ecs.StoreOf[T](a.World()).Set(e, value)
	return encoded(t, saves), e
}

// loadAs loads data into version 1 of a game whose component Hero is a T.
func loadAs[T any](t *testing.T, data []byte, e ecs.Entity, migrate func(*save.Old) error) (*T, error) {
	a, saves := bare(t, 2)
	saves.Version, saves.Migrate = 1, migrate
	ecs.Register[T](a.World(), ecs.Named("Hero"), ecs.Sparse) // it was in chunks
	before := a.World().Hash()
	err := saves.Decode(data)
	if err != nil && a.World().Hash() != before {
		t.Error("a load that failed changed the world")
	}
	return ecs.StoreOf[T](a.World()).Get(e), err
}

func TestFieldsAndComponentsMayComeGoAndMove(t *testing.T) {
	type oldItem struct {
		Name  string
		Gone  []any
		Count uint8
	}
	type oldHero struct {
		Removed map[string]*link
		Level   int8
		Items   []oldItem
		Speed   float32
		Slots   [3]int
		Keys    [1]bool
	}
	type item struct {
		Count float64
		Name  string
	}
	type hero struct {
		Speed int
		Keys  [2]bool
		Slots [2]int
		Added string
		Items []item
		Level uint64
	}
	data, e := saveOf(t, "Hero", oldHero{map[string]*link{"": {}}, 7, []oldItem{{"rope", []any{1}, 200}}, -4, [3]int{1, 2, 3}, [1]bool{true}})
	got, err := loadAs[hero](t, data, e, nil) // which has no Place
	must(t, err)
	if want := (&hero{-4, [2]bool{true}, [2]int{1, 2}, "", []item{{200, "rope"}}, 7}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

type boxOf[T any] struct{ Level T }

func refused[To, From any](t *testing.T, level From, words ...string) {
	t.Helper()
	data, e := saveOf(t, "Hero", boxOf[From]{level})
	_, err := loadAs[boxOf[To]](t, data, e, nil)
	wantError(t, err, append(words, "component Hero", "field Level")...)
}

func TestAValueThatNoLongerFitsIsNamed(t *testing.T) {
	refused[int](t, "high", "a string in the save and a number now")
	refused[int8](t, 300, "300")
	refused[uint](t, -1, "-1")
	refused[int64](t, uint64(1<<63))
	refused[int](t, 1.5, "1.5")
	refused[int64](t, float64(1<<63))
	refused[uint64](t, float64(1<<64))
	refused[float32](t, 1e300)
	refused[ecs.Entity](t, uint64(1))
}

func TestMigrationRenamesAndConverts(t *testing.T) {
	type (
		sword struct{ Dmg int }
		v0    struct {
			Percent int
			Arms    []sword
		}
		blade struct{ Damage int }
		v1    struct {
			Part float32
			Arms []blade
		}
		hero struct {
			Health float32
			Arms   []blade
		}
	)
	data, e := saveOf(t, "Player", v0{50, []sword{{9}}})
	finished := false
	got, err := loadAs[hero](t, data, e, func(old *save.Old) error {
		old.Copy("Player", "Twin")
		old.Drop("Player")
		old.Rename("Twin", "Hero")
		old.RenameField("sword", "Dmg", "Damage")
		old.RenameField("Hero", "Percent", "Part")
		save.Convert(old, "Hero", func(h v1) v1 { return v1{h.Part / 100, h.Arms} })
		save.Convert(old, "Hero", func(h v1) hero { return hero{h.Part * 8, h.Arms} })
		save.Convert(old, "Absent", func(v1) v1 { panic("there is none") })
		old.Then(func(w *ecs.World) { finished = old.Version == 0 && w.Alive(e) })
		return nil
	})
	must(t, err)
	if want := (&hero{4, []blade{{9}}}); !reflect.DeepEqual(got, want) || !finished {
		t.Errorf("got %+v, want %+v; finished %v", got, want, finished)
	}
	_, err = loadAs[hero](t, data, e, func(*save.Old) error { return errors.New("too old") })
	wantError(t, err, "migrating from version 0: too old")
	_, err = loadAs[hero](t, data, e, func(old *save.Old) error {
		save.Convert(old, "Player", func(struct{ Percent string }) hero { return hero{} })
		return nil
	})
	wantError(t, err, "Player: field Percent")
}

func TestAComponentDefinedAtRunTimeIsSavedByItsOwnNames(t *testing.T) {
	a, saves := bare(t, 1)
	must(t, ecs.Define(a.World(), "Hero", []ecs.FieldSpec{{Name: "speed", Type: reflect.TypeFor[float64]()}}, ecs.Chunked))
	store, err := ecs.DynamicOf(a.World(), "Hero")
	must(t, err)
	e := ecs.BundleOf[thing](a.World()).Spawn(thing{})
	store.Set(e, reflect.Value{})
	store.Get(e).FieldByName("Xspeed").SetFloat(2.5)
	type hero struct{ speed float32 }
	if got, err := loadAs[hero](t, encoded(t, saves), e, nil); err != nil || got.speed != 2.5 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestALoadKeepsTheGamesTickRate(t *testing.T) {
	_, saves := bare(t, 1)
	a := app.New(app.Config{TickRate: 32})
	defer a.Close()
	must(t, a.Use(save.Plugin))
	ecs.ResourceOf[save.Saves](a.World()).Game = "Test"
	must(t, ecs.ResourceOf[save.Saves](a.World()).Decode(encoded(t, saves)))
	if step := ecs.ReadResource[app.Clock](a.World()).Step; step != 1.0/32 {
		t.Errorf("step %v", step)
	}
}

func TestAScriptsReloadedComponentLoadsUnderItsPlainName(t *testing.T) {
	data, e := saveOf(t, "Hero#2", boxOf[int]{7})
	if got, err := loadAs[boxOf[int]](t, data, e, nil); err != nil || got == nil || got.Level != 7 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestATypeInAnInterfaceMayBeRenamed(t *testing.T) {
	type treasure struct{ Gold int }
	a, saves := bare(t, 1)
	saves.Types, ecs.ResourceOf[Bag](a.World()).Extra = []reflect.Type{reflect.TypeFor[loot]()}, loot{9}
	data := encoded(t, saves)
	saves.Types, saves.Version = []reflect.Type{reflect.TypeFor[treasure]()}, 1
	wantError(t, saves.Decode(data), `"loot"`)
	saves.Migrate = func(old *save.Old) error { old.Rename("loot", "treasure"); return nil }
	must(t, saves.Decode(data))
	if got := ecs.ResourceOf[Bag](a.World()).Extra; got != (treasure{9}) {
		t.Errorf("got %#v", got)
	}
}

func TestTheHalvesOfACopyAreRenamedApart(t *testing.T) {
	type (
		stats  struct{ Level, Mana int }
		health struct{ Points int }
	)
	data, e := saveOf(t, "stats", stats{Level: 7, Mana: 3})
	for kept, want := range map[string]int{"stats": 3, "Twin": 7} {
		got, err := loadAs[health](t, data, e, func(old *save.Old) error {
			old.Copy("stats", "Twin")
			old.RenameField("stats", "Mana", "Points")
			old.RenameField("Twin", "Level", "Points")
			old.Rename(kept, "Hero")
			return nil
		})
		must(t, err)
		if got.Points != want {
			t.Errorf("%s has %d points, want %d", kept, got.Points, want)
		}
	}
}
