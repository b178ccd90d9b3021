package save_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/save"
)

type (
	Place   geom.Vec2
	Stunned struct{ Ticks int }
	Boss    struct{}
	Score   struct{ Points, Heard int }
	Shout   struct {
		By   ecs.Entity
		Word string
	}
	link struct {
		Next *link
		N    int16
	}
	loot struct{ Gold int }

	// Bag has a field of every kind.
	Bag struct {
		Open    bool
		Small   int8
		Byte    byte
		Big     uint64
		Low     int64
		Real    float64
		Wave    complex64
		Word    string
		Owner   ecs.Entity
		Grid    [2][2]uint16
		Nothing struct{}
		Ring    *link
		Words   []string
		Bytes   []byte
		Counts  map[string]int32
		Friends map[ecs.Entity]*link
		Extra   any
		hidden  float32
		Cache   *int `ecs:"-"`
	}
	thing struct{ Place Place }
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got error %v, want one line with %q", err, word)
		}
	}
}

func bare(t testing.TB, seed uint64) (*app.App, *save.Saves) {
	a := app.New(app.Config{Seed: seed, Workers: 1, ChunkRows: 8})
	t.Cleanup(a.Close)
	must(t, a.Use(save.Plugin))
	ecs.ResourceOf[save.Saves](a.World()).Game = "Test"
	return a, ecs.ResourceOf[save.Saves](a.World())
}

// busy is a game that keeps changing every kind of state that a world has.
func busy(t testing.TB, seed uint64) (*app.App, *save.Saves) {
	a, saves := bare(t, seed)
	saves.Types = []reflect.Type{reflect.TypeFor[loot]()}
	addBusySystems(a)
	return a, saves
}

func addBusySystems(a *app.App) {
	ecs.Register[Stunned](a.World(), ecs.Sparse)
	a.Add(app.Tick, "listen", func(s *app.Setup) func() { // seldom, so that shouts wait
		shouts, score, clock := ecs.ReceiverOf[Shout](s), ecs.ResourceOf[Score](s), ecs.ReadResource[app.Clock](s)
		return func() {
			if clock.Tick%7 == 0 {
				for _, shout := range shouts.Read() {
					score.Heard += len(shout.Word) + int(shout.By.Index())
				}
			}
		}
	})
	a.Add(app.Tick, "churn", churn)
}

func churn(s *app.Setup) func() {
	w, random := s.World(), ecs.RandOf(s)
	things, shouts := ecs.BundleOf[thing](w), ecs.SenderOf[Shout](w)
	bags, stuns, bosses := ecs.StoreOf[Bag](w), ecs.StoreOf[Stunned](w), ecs.StoreOf[Boss](w)
	nodes := ecs.NodesOf[struct {
		Entity ecs.Entity
		Place  *Place
	}](w)
	return func() {
		r := rand.New(rand.NewPCG(random.Uint64(), 0))
		all := []ecs.Entity{things.Spawn(thing{Place{X: r.Float32()}}), things.Spawn(thing{})}
		for n := range nodes.All() {
			n.Place.Y += float32(len(all)) // so that the order of rows matters
			all = append(all, n.Entity)
		}
		for range 4 {
			e, other, word := all[r.IntN(len(all))], all[r.IntN(len(all))], fmt.Sprint("w", r.IntN(3))
			switch r.IntN(12) {
			case 0, 1:
				w.Despawn(e)
			case 2:
				bags.Set(e, randomBag(r, other))
			case 3:
				if bag := bags.Get(other); bag != nil { // the two share what they lead to
					bags.Set(e, *bag)
				}
			case 4:
				stuns.Set(e, Stunned{r.IntN(99)})
				stuns.Remove(other)
			case 5:
				bosses.Set(e, Boss{})
			case 6:
				if e.Bits() < other.Bits() {
					ecs.TreeOf(w).Attach(e, other)
				}
			case 7:
				ecs.LabelsOf(w).SetName(e, word)
			case 8:
				ecs.LabelsOf(w).Tag(e, word)
				ecs.LabelsOf(w).Join(other, word)
			case 9:
				ecs.UUIDsOf(w).Assign(e)
			default:
				shouts.Send(Shout{e, word})
			}
		}
	}
}

func randomBag(r *rand.Rand, owner ecs.Entity) Bag {
	ring := &link{N: -3}
	ring.Next = &link{ring, int16(r.Int())}
	table := map[any]any{"gold": loot{r.Int()}, 2.5: []any{owner, nil, true, geom.Vec2{X: 1}}}
	table["self"] = table
	return Bag{
		Open: true, Small: int8(r.Int()), Byte: 200, Big: math.MaxUint64, Low: math.MinInt64, Real: math.NaN(), Wave: complex(1, -2),
		Word: "한\xff", Owner: owner, Grid: [2][2]uint16{{1, 2}, {3, 65535}}, Ring: ring, Words: []string{"a", ""}, Bytes: []byte{},
		Counts: map[string]int32{"x": -1, "y": r.Int32()}, Friends: map[ecs.Entity]*link{owner: ring, {}: nil},
		Extra: table, hidden: float32(math.Copysign(0, -1)), Cache: new(7),
	}
}

func encoded(t testing.TB, s *save.Saves) []byte {
	t.Helper()
	data, err := s.Encode()
	must(t, err)
	return data
}

func TestALoadedGameGoesOnToTheSameHashes(t *testing.T) {
	for seed := range uint64(20) {
		played, saves := busy(t, seed)
		must(t, played.Step(int(seed)*5))
		loaded, into := busy(t, 99)
		must(t, loaded.Step(int(seed%3)*30)) // a fresh world, a smaller or a larger one
		must(t, into.Decode(encoded(t, saves)))
		for tick := range 40 {
			a, b := played.World().AppendHashParts(nil), loaded.World().AppendHashParts(nil)
			if differing := ecs.Differences(a, b); differing != nil {
				t.Fatalf("seed %d, %d ticks after the load: %q differ", seed, tick, differing)
			}
			must(t, played.Step(1))
			must(t, loaded.Step(1))
		}
	}
}

func TestReferencesNamesAndUUIDsSurvive(t *testing.T) {
	a, saves := busy(t, 1)
	w := a.World()
	things := ecs.BundleOf[thing](w)
	gone := things.Spawn(thing{})
	w.Despawn(gone)
	hero, pet := things.Spawn(thing{}), things.Spawn(thing{})
	ecs.TreeOf(w).Attach(pet, hero)
	ecs.LabelsOf(w).SetName(hero, "Ada")
	ecs.UUIDsOf(w).Assign(pet)
	id := ecs.UUIDsOf(w).Get(pet)
	ecs.StoreOf[Bag](w).Set(pet, Bag{Owner: hero, Bytes: []byte{}, Cache: new(1), hidden: 2, Extra: gone})

	b, into := busy(t, 2)
	must(t, into.Decode(encoded(t, saves)))
	w = b.World()
	found := ecs.UUIDsOf(w).Find(id)
	bag := ecs.StoreOf[Bag](w).Get(found)
	if want := (&Bag{Owner: hero, Bytes: []byte{}, hidden: 2, Extra: gone}); !reflect.DeepEqual(bag, want) {
		t.Fatalf("got %+v, want %+v", bag, want)
	}
	if ecs.LabelsOf(w).Name(bag.Owner) != "Ada" || ecs.TreeOf(w).Parent(found) != hero || w.Alive(gone) {
		t.Error("the name, the parent or the dead handle is wrong")
	}
}

func TestALongChainOfPointersIsSaved(t *testing.T) {
	a, saves := bare(t, 1)
	bag := ecs.ResourceOf[Bag](a.World())
	for range 100_000 {
		bag.Ring = &link{Next: bag.Ring}
	}
	must(t, saves.Decode(encoded(t, saves)))
	n := 0
	for l := bag.Ring; l != nil; l = l.Next {
		n++
	}
	if n != 100_000 {
		t.Errorf("%d links", n)
	}
}

func TestWhatCannotBeSavedIsNamedUnlessTransient(t *testing.T) {
	type (
		inner    struct{ Done chan bool }
		Worker   struct{ Jobs []inner }
		Callback struct{ Call func() }
		Volume   struct{ Level int }
	)
	a, saves := bare(t, 1)
	w := a.World()
	e := ecs.BundleOf[thing](w).Spawn(thing{Place{X: 3}})
	ecs.StoreOf[Worker](w).Set(e, Worker{})
	ecs.StoreOf[Callback](w).Set(e, Callback{func() {}})
	ecs.ResourceOf[Bag](w).Extra = loot{}
	for _, c := range [][2]string{{"Callback", "Callback.Call is a func"}, {"Worker", "Worker.Jobs.Done is a chan"}, {"Bag", "save_test.loot"}} {
		_, err := saves.Encode()
		wantError(t, err, c[1])
		saves.Transient = append(saves.Transient, c[0])
	}
	saves.Transient = append(saves.Transient, "Volume")
	data := encoded(t, saves)
	ecs.ResourceOf[Volume](w).Level = 11
	must(t, saves.Decode(data))
	if got := w.Components(e); len(got) != 1 || ecs.StoreOf[Place](w).Get(e).X != 3 || ecs.ResourceOf[Volume](w).Level != 11 {
		t.Errorf("components %v, volume %v", got, ecs.ResourceOf[Volume](w))
	}
}
