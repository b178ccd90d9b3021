package app_test

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
)

type burning struct {
	Entity ecs.Entity
	Fuel   *Fuel
}

func burn(s *app.Setup) func() {
	embers := ecs.NodesOf[burning](s) // declares a write of Fuel
	return func() {
		for n := range embers.All() {
			if n.Fuel.V--; n.Fuel.V == 0 {
				s.Despawn(n.Entity) // at the end of the phase
			}
		}
	}
}

func cool(s *app.Setup) func() {
	q := ecs.QueryOf[heats](s)
	body := func(c heats, _ *ecs.Task) { clear(c.Heat) }
	return func() { q.Parallel(body) }
}

func count(s *app.Setup) func() {
	fuel, tally := ecs.QueryOf[struct{}](s, ecs.With[Fuel]()), ecs.ResourceOf[Tally](s)
	return func() { tally.Sum = uint64(fuel.Count()) }
}

func everySecond(s *app.Setup) func() bool {
	clock := ecs.ReadResource[app.Clock](s)
	return func() bool { return clock.Tick%60 == 0 }
}

func Example() {
	a := app.New(app.Config{Seed: 1})
	defer a.Close()
	ecs.BundleOf[Ember](a.World()).SpawnN(10, Ember{Fuel: Fuel{V: 90}})
	a.Add(app.Tick, "count", count, app.After("fire"), app.If(everySecond))
	a.Add(app.Tick, "burn", burn, app.In("fire"))
	a.Add(app.Tick, "cool", cool, app.In("fire"))
	if err := a.Step(120); err != nil { // two seconds, with no window
		fmt.Println(err)
	}
	fmt.Print(a.Schedule())
	fmt.Println(a.World().Len())
	// Output:
	// Tick
	//   1 burn; writes Fuel
	//   1 cool; writes Heat
	//   2 count; writes Tally; reads Clock
	// 0
}
