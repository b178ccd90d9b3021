package netplay

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

// staff is a map, so it can only be sent as a Flattener.
type staff map[string]ecs.Entity

func (c *staff) AppendParts(dst []Part) []Part {
	for _, job := range slices.Sorted(maps.Keys(*c)) {
		dst = append(dst, Part{Text: job, Entity: (*c)[job]})
	}
	return dst
}

func (c *staff) SetParts(parts []Part) {
	*c = staff{}
	for _, p := range parts {
		(*c)[p.Text] = p.Entity
	}
}

// joinWithOtherHandles adds a client whose entities differ from the server's.
func (r *rig) joinWithOtherHandles() *node {
	c := r.join(JoinOptions{})
	ecs.BundleOf[struct{ P motion.Position }](c.w).SpawnN(5, struct{ P motion.Position }{})
	return c
}

func TestAFlattenerIsSentWithItsEntitiesMapped(t *testing.T) {
	type ship struct {
		Staff staff
		Spare *staff
	}
	r := newRig(t, Options{}, Resource[ship]())
	c, cook, pilot := r.joinWithOtherHandles(), r.spawn(1, 1), r.spawn(2, 2)
	sent, got := ecs.ResourceOf[ship](r.server.w), ecs.ReadResource[ship](c.w)

	*sent = ship{staff{"cook": cook, "pilot": pilot}, &staff{"cook": pilot}}
	r.run(10)
	want := ship{staff{"cook": c.copyOf(cook), "pilot": c.copyOf(pilot)}, &staff{"cook": c.copyOf(pilot)}}
	if !reflect.DeepEqual(*got, want) || c.copyOf(cook) == cook || Hash(c.w) != Hash(r.server.w) {
		t.Fatalf("got %v, want %v", *got, want)
	}

	delete(sent.Staff, "cook")
	sent.Spare = nil
	r.run(10)
	if want := (ship{Staff: staff{"pilot": c.copyOf(pilot)}}); !reflect.DeepEqual(*got, want) {
		t.Errorf("got %v, want %v", *got, want)
	}
}

func TestAComponentKnownByItsStoreIsSentAndWatched(t *testing.T) {
	type fuel struct{ Litres float32 }
	changes := map[*ecs.World]int{}
	r := newRig(t, Options{}, func(a *app.App) error {
		ecs.Register[fuel](a.World())
		store, err := ecs.DynamicOf(a.World(), "fuel")
		must(t, err)
		watch := OnDynamicChange(store, func(ecs.Entity) { changes[a.World()]++ })
		if err := a.Use(watch); err == nil || !strings.Contains(err.Error(), "fuel is not replicated") {
			t.Errorf("watching before declaring gave %v", err)
		}
		return a.Use(DynamicComponent(store, Quantized(0.5)), watch)
	})
	c, e := r.join(JoinOptions{}), r.spawn(1, 1)
	ecs.StoreOf[fuel](r.server.w).Set(e, fuel{3.4})
	r.run(10)
	if got := get[fuel](c, c.copyOf(e)); got == nil || got.Litres != 3.5 || changes[c.w] != 1 {
		t.Errorf("the client has %v, after %d changes", got, changes[c.w])
	}
}

func TestACommandIsRewrittenBehindPointersAndInMaps(t *testing.T) {
	type order struct {
		Leader *poke
		Posts  map[string]ecs.Entity
	}
	r := newRig(t, Options{}, Command[order]())
	c, e := r.joinWithOtherHandles(), r.spawn(1, 1)
	var got []order
	orders := input.CommandsOf[order](r.server.w)
	event.Subscribe(r.server.Bus(), func(app.Ticked) {
		for _, o := range orders.All() {
			got = append(got, o)
		}
	})
	r.run(10)
	local := c.copyOf(e)
	must(t, input.SenderOf[order](c.w).Send(order{&poke{local, "go\x1b"}, map[string]ecs.Entity{"ga\nte": local}}))
	r.run(10)
	want := []order{{&poke{e, "go"}, map[string]ecs.Entity{"gate": e}}}
	if local == e || !reflect.DeepEqual(got, want) {
		t.Errorf("the server got %+v, want %+v", got, want)
	}
}

type crate[T any] struct{ Content T }

func TestAPerPlayerResourceKeepsTheNameThatSavesHold(t *testing.T) {
	for got, want := range map[string]string{
		PerPlayer[purse]{}.StableName():               "netplay.PerPlayer[purse]",
		PerPlayer[int]{}.StableName():                 "netplay.PerPlayer[int]",
		PerPlayer[Joined]{}.StableName():              "netplay.PerPlayer[PlayerJoined]",
		PerPlayer[crate[motion.Scale]]{}.StableName(): "netplay.PerPlayer[crate[github.com/shoal/shoal/motion.Scale]]",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
