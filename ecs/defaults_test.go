package ecs_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

type Engine struct {
	Power float32   `default:"160"`
	Mount geom.Vec2 `default:"0,8"`
	Gears int32     `default:"5"`
}

type Car struct {
	Engine Engine
	Name   string `default:"a, b"`
	filled bool   `default:"filled"`
}

func TestEveryWayOfAddingFillsInDefaults(t *testing.T) {
	type bundle struct{ Engine Engine }
	literal := Engine{Mount: geom.Vec2{X: 1}, Gears: 3}
	want := Engine{Power: 160, Mount: geom.Vec2{X: 1}, Gears: 3}
	for _, storage := range []ecs.Storage{ecs.Chunked, ecs.Sparse} {
		for _, hooked := range []bool{false, true} {
			w := ecs.NewWorld()
			ecs.Register[Engine](w, storage)
			if hooked {
				ecs.OnAdd(w, func(_ ecs.Entity, got *Engine) {
					if *got != want {
						t.Errorf("a hook saw %+v", *got)
					}
				})
			}
			store, bundles := ecs.StoreOf[Engine](w), ecs.BundleOf[bundle](w)
			blank := func() ecs.Entity { return ecs.BundleOf[struct{}](w).Spawn(struct{}{}) }
			dynamic, _ := ecs.DynamicOf(w, "Engine")
			ecs.DefinePrefab(w, "engine", bundle{literal})
			for range 2 { // the second time takes the fast paths
				store.Set(bundles.Spawn(bundle{literal}), literal)
				bundles.Spawn(bundle{literal})
				bundles.SpawnN(3, bundle{literal})
				bundles.SpawnEach([]bundle{{literal}, {literal}}, nil)
				bundles.Insert(blank(), bundle{literal})
				store.Set(blank(), literal)
				dynamic.Set(blank(), reflect.ValueOf(literal))
				_, _ = ecs.PrefabsOf(w).Spawn("engine")
				blank()
				store.SetAll(ecs.NodesOf[struct{ E ecs.Entity }](w, ecs.Without[Engine]()), literal)
			}
			count := 0
			for n := range ecs.NodesOf[struct{ Engine *Engine }](w).All() {
				count++
				if *n.Engine != want {
					t.Errorf("storage %d: engine %d is %+v", storage, count, *n.Engine)
				}
			}
			if count != 24 {
				t.Errorf("there are %d engines", count)
			}
		}
	}
}

func TestAStoredZeroStaysZero(t *testing.T) {
	w := ecs.NewWorld()
	cars := ecs.StoreOf[Car](w)
	e := ecs.BundleOf[struct{ Car Car }](w).Spawn(struct{ Car Car }{})
	if got := *cars.Get(e); got != (Car{Engine{160, geom.Vec2{Y: 8}, 5}, "a, b", true}) {
		t.Fatalf("a new car is %+v", got)
	}
	cars.Get(e).Engine.Power = 0
	cars.Set(e, *cars.Get(e))
	clone := ecs.PrefabsOf(w).Clone(e)
	if cars.Get(e).Engine.Power != 0 || cars.Get(clone).Engine.Power != 0 {
		t.Errorf("the car is %+v, and its clone %+v", *cars.Get(e), *cars.Get(clone))
	}
}

func TestAMalformedDefaultNamesItsField(t *testing.T) {
	type Wheel struct {
		Spokes uint8 `default:"300"`
	}
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, `Wheel.Spokes cannot have the default "300"`) {
			t.Errorf("the panic is %s", got)
		}
	}()
	ecs.Register[Wheel](ecs.NewWorld())
}
