package ecs_test

import (
	"fmt"
	"reflect"

	"github.com/shoal/shoal/ecs"
)

func Example() {
	type Position struct{ X, Y float32 }
	type Velocity struct{ X, Y float32 }
	type Mover struct { // a bundle: each field is a component
		Pos Position
		Vel Velocity
	}
	type movers struct { // a query: a slice of each component
		Pos []Position
		Vel []Velocity `ecs:"read"`
	}

	w := ecs.NewWorld()
	e := ecs.BundleOf[Mover](w).Spawn(Mover{Vel: Velocity{X: 1}})
	for c := range ecs.QueryOf[movers](w).Chunks() {
		pos, vel := c.Pos, c.Vel[:len(c.Pos)] // one length, so no bounds checks
		for i := range pos {
			pos[i].X += vel[i].X
		}
	}
	fmt.Println(*ecs.ReaderOf[Position](w).Get(e))
	// Output: {1 0}
}

func ExampleNodesOf() {
	w := ecs.NewWorld()
	ecs.Register[Stunned](w, ecs.Sparse) // added and removed often
	e := ecs.BundleOf[Mover](w).Spawn(Mover{})
	stun := ecs.StoreOf[Stunned](w)
	stun.Set(e, Stunned{Ticks: 1})

	type dazed struct { // a node: a pointer to each component
		Entity ecs.Entity
		Stun   *Stunned
		Vel    *Velocity `ecs:"optional"`
	}
	for n := range ecs.NodesOf[dazed](w, ecs.Without[Frozen]()).All() {
		if n.Stun.Ticks--; n.Stun.Ticks == 0 {
			stun.Remove(n.Entity) // waits for the end of the loop
		}
	}
	fmt.Println(stun.Has(e))
	// Output: false
}

func ExampleQuery_Parallel() {
	w := ecs.NewWorld(ecs.ChunkRows(100))
	movers := ecs.BundleOf[Mover](w)
	movers.SpawnN(1000, Mover{})

	ecs.QueryOf[positions](w).Parallel(func(c positions, t *ecs.Task) {
		for i := range c.Pos {
			c.Pos[i].X = t.Rand().Float64()
		}
		movers.SpawnIn(t, Mover{Pos: c.Pos[0]})
	})
	fmt.Println(w.Len())
	// Output: 1010
}

func ExampleStore_SetAll() {
	w := ecs.NewWorld()
	ecs.BundleOf[Mover](w).SpawnN(10_000, Mover{})
	moving := ecs.QueryOf[positions](w, ecs.With[Velocity]())
	ecs.StoreOf[Frozen](w).SetAll(moving, Frozen{})
	ecs.QueryOf[positions](w, ecs.With[Frozen]()).DespawnAll()
	w.Shrink() // gives the empty chunks back
	fmt.Println(w.Len(), moving.Count())
	// Output: 0 0
}

func ExampleTreeOf() {
	w := ecs.NewWorld()
	ecs.DefinePrefab(w, "crate", Mover{Pos: Position{X: 5}})
	prefabs, tree, labels := ecs.PrefabsOf(w), ecs.TreeOf(w), ecs.LabelsOf(w)
	ship := ecs.BundleOf[Mover](w).Spawn(Mover{})
	crate, err := prefabs.Spawn("crate")
	if err != nil {
		fmt.Println(err)
	}
	tree.Attach(crate, ship)
	labels.Tag(ship, "player")
	labels.Join(crate, "cargo")

	ecs.OnDespawn(w, func(e ecs.Entity) { fmt.Println("lost", e, labels.AppendGroups(nil, e)) })
	w.Despawn(labels.Tagged("player")) // and the crate with it
	fmt.Println(crate.OrNone(w))
	// Output:
	// lost 0v1 []
	// lost 1v1 [cargo]
	// none
}

func ExampleSenderOf() {
	type Hit struct{ Damage int }
	type Total struct{ Damage int }
	w := ecs.NewWorld()

	hits, total := ecs.ReceiverOf[Hit](w), ecs.ResourceOf[Total](w)
	ecs.SenderOf[Hit](w).Send(Hit{Damage: 3})
	for _, hit := range hits.Read() {
		total.Damage += hit.Damage
	}
	fmt.Println(*total, hits.Read())
	// Output: {3} []
}

func ExampleDefine() {
	w := ecs.NewWorld()
	e := ecs.BundleOf[Mover](w).Spawn(Mover{})

	fields := []ecs.FieldSpec{{Name: "litres", Type: reflect.TypeFor[float64]()}}
	if err := ecs.Define(w, "Fuel", fields, ecs.Chunked); err != nil {
		fmt.Println(err)
	}
	fuel, _ := ecs.DynamicOf(w, "Fuel")
	fuel.Set(e, reflect.Value{}) // adds it, with its defaults
	litres, _ := fuel.Field("litres")
	fmt.Println(litres.Set(e, reflect.ValueOf(40)), litres.Get(e))

	for _, c := range w.Components(e) {
		fmt.Println(c.Name)
	}
	// Output:
	// <nil> 40
	// Fuel
	// Position
	// Velocity
}

func ExampleWorld_Snapshot() {
	w := ecs.NewWorld()
	e := ecs.BundleOf[Mover](w).Spawn(Mover{})

	var before ecs.Snapshot
	w.Snapshot(&before)
	hash := w.Hash()
	w.Despawn(e)
	w.Restore(&before)
	fmt.Println(w.Alive(e), w.Hash() == hash)
	// Output: true true
}

func ExampleWithDefaults() {
	type Thruster struct {
		Power float32 `default:"160"`
		Fuel  int     `default:"20"`
	}
	type ship struct{ Thruster Thruster }

	w := ecs.NewWorld()
	e := ecs.BundleOf[ship](w).Spawn(ship{Thruster{Fuel: 5}})
	thruster := ecs.StoreOf[Thruster](w).Get(e)
	fmt.Println(*thruster) // {160 5}
	thruster.Power = 0     // and it stays 0
	// Output: {160 5}
}
