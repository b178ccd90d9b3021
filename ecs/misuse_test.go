package ecs_test

import (
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/shoal/shoal/ecs"
)

func panicOf(run func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	run()
	return ""
}

func TestEachMisusePanicsWithTheMend(t *testing.T) {
	type (
		Point    struct{}
		movers   struct{ Stun []Stunned }
		pointers struct{ Pos *Position }
		values   struct{ Pos Position }
		numbers  struct{ X []float64 }
		twice    struct{ A, B []Position }
		twins    struct{ A, B Position }
		nested   struct {
			Mover Mover `ecs:"bundle"`
			Vel   Velocity
		}
		misspelt struct {
			Pos []Position `ecs:"readonly"`
		}
	)
	inParallel := func(w *ecs.World, body func(ecs.Entity, *ecs.Task)) {
		ecs.QueryOf[positions](w).Parallel(func(c positions, task *ecs.Task) { body(c.Entities[0], task) })
	}
	for want, misuse := range map[string]func(w *ecs.World){
		"movers.Stun is []Stunned, but Stunned is in a packed pool: use a node":     func(w *ecs.World) { ecs.QueryOf[movers](w) },
		"positions filters on Stunned, but Stunned is in a packed pool: use a node": func(w *ecs.World) { ecs.QueryOf[positions](w, ecs.Without[Stunned]()) },
		"pointers.Pos is *Position, but a chunk query holds []Component":            func(w *ecs.World) { ecs.QueryOf[pointers](w) },
		"values.Pos is Position, but a node holds *Component":                       func(w *ecs.World) { ecs.NodesOf[values](w) },
		"change the field, or use QueryOf":                                          func(w *ecs.World) { ecs.NodesOf[positions](w) },
		"numbers.X is []float64":                                                    func(w *ecs.World) { ecs.QueryOf[numbers](w) },
		"twice.B is a second field for Position: drop it":                           func(w *ecs.World) { ecs.QueryOf[twice](w) },
		`misspelt.Pos has the tag "readonly": use "read"`:                           func(w *ecs.World) { ecs.QueryOf[misspelt](w) },
		"query int is not a struct":                                                 func(w *ecs.World) { ecs.QueryOf[int](w) },
		"both needs Position and is Without it":                                     func(w *ecs.World) { ecs.QueryOf[positions](w, ecs.Without[Position]()) },
		"twins.A and twins.B are both Position":                                     func(w *ecs.World) { ecs.BundleOf[twins](w) },
		"nested.Mover.Vel and nested.Vel are both Velocity":                         func(w *ecs.World) { ecs.BundleOf[nested](w) },
		"Position.X is float64, but each field of a bundle must be a component":     func(w *ecs.World) { ecs.BundleOf[Position](w) },
		"pointers.Pos is *ecs_test.Position, but each field of a bundle":            func(w *ecs.World) { ecs.BundleOf[pointers](w) },
		"[]int cannot be a component: declare a named type":                         func(w *ecs.World) { ecs.StoreOf[[]int](w) },
		"int cannot be a resource":                                                  func(w *ecs.World) { ecs.ResourceOf[int](w) },
		"call Register before its first use":                                        func(w *ecs.World) { ecs.Register[Position](w, ecs.Sparse) },
		`are both named "Point": give one another name`:                             func(w *ecs.World) { ecs.StoreOf[Point](w); ecs.StoreOf[image.Point](w) },
		`are both named "Point": give one a method StableName`:                      func(w *ecs.World) { ecs.ResourceOf[Point](w); ecs.ResourceOf[image.Point](w) },
		"call Provide once, before anything asks for it":                            func(w *ecs.World) { ecs.Provide(w, ecs.ResourceOf[Score](w)) },
		"ChunkRows(5000) is out of range":                                           func(*ecs.World) { ecs.ChunkRows(5000) },
		"fill it with World.Snapshot first":                                         func(w *ecs.World) { w.Restore(new(ecs.Snapshot)) },
		"would make a cycle": func(w *ecs.World) {
			ids := spawnMovers(w, 3)
			for i, e := range ids {
				ecs.TreeOf(w).Attach(e, ids[(i+1)%3])
			}
		},
		"World.Snapshot was called inside a query": func(w *ecs.World) {
			for range ecs.QueryOf[positions](w).Chunks() {
				w.Snapshot(new(ecs.Snapshot))
			}
		},
		"use Bundle.SpawnIn": func(w *ecs.World) {
			b := ecs.BundleOf[Mover](w)
			inParallel(w, func(ecs.Entity, *ecs.Task) { b.Spawn(Mover{}) })
		},
		"use Store.SetIn": func(w *ecs.World) {
			s := ecs.StoreOf[Stunned](w)
			inParallel(w, func(e ecs.Entity, _ *ecs.Task) { s.Set(e, Stunned{}) })
		},
		"use Sender.SendIn": func(w *ecs.World) {
			s := ecs.SenderOf[Score](w)
			inParallel(w, func(ecs.Entity, *ecs.Task) { s.Send(Score{}) })
		},
		"part 2 of Spawn is nil":                   func(w *ecs.World) { ecs.Spawn(w, Position{}, nil) },
		"Spawn was given two of Position":          func(w *ecs.World) { ecs.Spawn(w, Position{}, Velocity{}, Position{}) },
		"*ecs_test.Position cannot be a component": func(w *ecs.World) { ecs.Spawn(w, &Position{}) },
		"use Store.RemoveIn": func(w *ecs.World) { // though the same call was allowed just before
			s := ecs.StoreOf[Stunned](w.NewAccess("system"))
			s.Remove(ecs.Entity{})
			inParallel(w, func(e ecs.Entity, _ *ecs.Task) { s.Remove(e) })
		},
		"use Task.Despawn": func(w *ecs.World) { inParallel(w, func(e ecs.Entity, _ *ecs.Task) { w.Despawn(e) }) },
		"a Task was used after its query": func(w *ecs.World) {
			var kept *ecs.Task
			inParallel(w, func(_ ecs.Entity, task *ecs.Task) { kept = task })
			kept.Despawn(ecs.Entity{})
		},
		"give it a value of Info().Type": func(w *ecs.World) {
			d, _ := ecs.DynamicOf(w, "Position")
			d.Set(ecs.Entity{}, reflect.ValueOf(1))
		},
	} {
		w := ecs.NewWorld()
		ecs.Register[Stunned](w, ecs.Sparse)
		spawnMovers(w, 2)
		if got := panicOf(func() { misuse(w) }); !strings.HasPrefix(got, "ecs: ") || !strings.Contains(got, want) {
			t.Errorf("panic %q lacks %q", got, want)
		}
		if w.Recover(); !w.Alive(spawnMovers(w, 1)[0]) {
			t.Errorf("the world is stuck after %q", want)
		}
	}
}
