package save

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save/internal/savefile"
)

// Saves is the resource, outside the simulation, that saves and loads the world of
// its app. Set its fields while setting up. Its errors leave the world, and what
// was saved before, as they were.
type Saves struct {
	// Game is written in each save, and one of another game is refused.
	Game string
	// Version is the game's own number for the meaning of its data. Raise it with
	// each change that needs Migrate. A save with a higher one is refused.
	Version int
	// Migrate brings a save with a lower Version up to date, before it is loaded.
	Migrate func(old *Old) error
	// Transient names components, resources and events that are not saved. After a
	// load no entity has such a component, and such a resource is as it was before.
	Transient []string
	// Types are what a field of an interface type may hold, besides bool, string,
	// the numbers, ecs.Entity, geom.Vec2, []any, map[string]any and map[any]any.
	Types []reflect.Type
	// Storage is where slots are kept. Nil means [UserStorage] of Game.
	Storage Storage
	// MaxBytes bounds the memory that each stage of a load may take. Saving refuses
	// a world that would need more. Zero means 1 GiB, and the most is 2 GiB.
	MaxBytes int64

	app      *app.App
	requests []Outcome
	// early has the types that a new process knows: those of the set-up. It is
	// nil until the first tick. A reload may add to them unseen, and so ends the check.
	early    map[typeName]bool
	reloaded bool
}

func (s *Saves) codec() savefile.Codec {
	return savefile.Codec{Types: s.Types, Limit: min(cmp.Or(s.MaxBytes, 1<<30), math.MaxInt32)}
}

func (s *Saves) isTransient(l ecs.List) bool { return slices.Contains(s.Transient, l.Name) }

// Encode returns the world as the bytes of a save. Like Decode, Save and Load, it
// starts the app, and is for use between ticks and frames, or from a listener of
// [app.Ticked].
func (s *Saves) Encode() ([]byte, error) {
	if err := s.start(); err != nil {
		return nil, err
	}
	w := s.app.World()
	world := w.Export()
	for kind, lists := range world.Lists {
		world.Lists[kind] = slices.DeleteFunc(lists, func(l ecs.List) bool {
			return l.Values.Len() == 0 || s.isTransient(l)
		})
	}
	s.warnOfLate(world)
	return s.codec().Write(savefile.Header{Game: s.Game, Version: s.Version, Tick: ecs.ReadResource[app.Clock](w).Tick}, world)
}

type typeName struct {
	kind ecs.ListKind
	name string
}

// known returns the components and resources of the world, but for the engine's hidden ones.
func (s *Saves) known() (names []typeName) {
	w := s.app.World()
	for _, c := range w.ComponentTypes() {
		names = append(names, typeName{ecs.ComponentList, c.Name})
	}
	for _, name := range w.ResourceNames() {
		names = append(names, typeName{ecs.ResourceList, name})
	}
	return names
}

func (s *Saves) noteEarly() {
	if s.early == nil {
		s.early = map[typeName]bool{}
		for _, t := range s.known() {
			s.early[t] = true
		}
	}
}

// warnOfLate tells, once for each, of components and resources that would load in this
// process and so pass every trial, and be lost in the next. A zero resource is no loss.
func (s *Saves) warnOfLate(saved *ecs.Contents) {
	if s.early == nil || s.reloaded {
		return
	}
	for _, t := range s.known() {
		holds := func(l ecs.List) bool {
			return l.Name == t.name && (t.kind == ecs.ComponentList || !l.Values.Index(0).IsZero())
		}
		if !s.early[t] && slices.ContainsFunc(saved.Lists[t.kind], holds) {
			s.early[t] = true
			s.app.Logger().Warn("a new process will leave this "+t.kind.String()+" out of the save, since it was first used in mid-play: "+
				"name it while setting up, with ecs.Register or ecs.ResourceOf", t.kind.String(), t.name)
		}
	}
}

// Decode replaces the world with a save, and publishes [app.Restored]. What the
// game has added since is zero. What it no longer knows is left out, and logged.
func (s *Saves) Decode(data []byte) error {
	if err := s.start(); err != nil {
		return err
	}
	old, err := s.open(data)
	if err != nil {
		return err
	}
	return s.app.Restore(func(w *ecs.World) error { return s.replace(w, old) })
}

// replace puts an opened save into the world.
func (s *Saves) replace(w *ecs.World, old *Old) error {
	running := w.Export()
	world, dropped, err := s.codec().Decode(old.body, running)
	if err != nil {
		return err
	}
	upgrade(old.format, world)
	for _, l := range running.Lists[ecs.ResourceList] {
		if s.isTransient(l) {
			world.Lists[ecs.ResourceList] = append(world.Lists[ecs.ResourceList], l)
		}
	}
	clock := ecs.ResourceOf[app.Clock](w)
	step := clock.Step // which follows from the tick rate of today's game
	if err := w.Import(world); err != nil {
		return fmt.Errorf("it does not make a sound world: %w", err)
	}
	clock.Step = step
	if old.Version < s.Version && s.Migrate != nil {
		dropped.Fields = nil // as each half of a split component does
	}
	if lost := append(dropped.Types, dropped.Fields...); len(lost) > 0 {
		s.app.Logger().Warn("left out of the loaded save, since the game does not know them", "names", lost)
	}
	for _, finish := range old.then {
		finish(w)
	}
	return nil
}

// start sets up the systems, whose types a save needs, unless they are running.
func (s *Saves) start() error {
	if s.app == nil {
		panic("save: the plugin is missing: use save.Plugin")
	}
	if s.app.Running() {
		return nil
	}
	return s.app.Start()
}

// open reads a save of this game, and migrates it.
func (s *Saves) open(data []byte) (*Old, error) {
	h, packed, err := savefile.Open(data)
	switch {
	case err != nil:
		return nil, err
	case h.Game != s.Game:
		return nil, fmt.Errorf("it is a save of %.80q, and this game is %q", h.Game, s.Game)
	case h.Version > s.Version:
		return nil, fmt.Errorf("it was saved by version %d of the game, and this is version %d: update the game", h.Version, s.Version)
	}
	old := &Old{Version: h.Version, format: h.Format, codec: s.codec()}
	old.body, err = old.codec.Read(h, packed)
	if err != nil {
		return nil, err
	}
	if h.Version < s.Version && s.Migrate != nil {
		if err := cmp.Or(s.Migrate(old), old.err); err != nil {
			return nil, fmt.Errorf("migrating from version %d: %w", h.Version, err)
		}
	}
	for _, name := range s.Transient {
		old.Drop(name)
	}
	return old, nil
}
