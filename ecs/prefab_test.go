package ecs_test

import (
	"reflect"
	"testing"

	"github.com/shoal/shoal/ecs"
)

type Wiring struct {
	Pointer, Shared *ecs.Entity
	Map             map[ecs.Entity][]ecs.Entity
	Boxed           any
	Cache           ecs.Entity `ecs:"-"`
}

func TestACopyRemapsEntitiesBehindPointersAndInMapsAndInterfaces(t *testing.T) {
	w := ecs.NewWorld()
	made := spawnMovers(w, 3)
	root, child, outsider := made[0], made[1], made[2]
	wiring := func(root, part ecs.Entity) Wiring {
		return Wiring{&part, &part, map[ecs.Entity][]ecs.Entity{part: {root, outsider}}, [1]ecs.Entity{part}, child}
	}
	tree, store, prefabs := ecs.TreeOf(w), ecs.StoreOf[Wiring](w), ecs.PrefabsOf(w)
	tree.Attach(child, root)
	store.Set(root, wiring(root, child))
	ecs.CapturePrefab(w, "machine", root)

	roots := []ecs.Entity{root, prefabs.Clone(root)}
	for range 2 {
		e, err := prefabs.Spawn("machine")
		must(t, err)
		roots = append(roots, e)
	}
	for _, e := range roots {
		got, want := *store.Get(e), wiring(e, tree.AppendFamily(nil, e)[1])
		if !reflect.DeepEqual(got, want) || got.Pointer != got.Shared {
			t.Errorf("%v has %+v, not %+v", e, got, want)
		}
	}
}

func TestCloningAFamilyOfPlainValuesAllocatesNothing(t *testing.T) {
	type part struct{ Of ecs.Entity }
	w := ecs.NewWorld()
	parts, prefabs, tree := ecs.StoreOf[part](w), ecs.PrefabsOf(w), ecs.TreeOf(w)
	root, child := ecs.Spawn(w), ecs.Spawn(w)
	tree.Attach(child, root)
	parts.Set(child, part{root})
	var family []ecs.Entity
	allocations := testing.AllocsPerRun(20, func() {
		clone := prefabs.Clone(root)
		family = tree.AppendFamily(family[:0], clone)
		if parts.Get(family[1]).Of != clone {
			t.Error("the child names another parent")
		}
		w.Despawn(clone)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
