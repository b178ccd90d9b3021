package save

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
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
	// RealTime has even a small world saved in the background, and its [Outcome] sent as soon
	// as that is done. The run loop sets it in a window and in a match.
	RealTime bool

	app      *app.App
	requests []Outcome
	writing  *write       // the save whose outcome is still to be sent, or nil
	exported ecs.Contents // the latest save, kept for its memory
	unused   []string
	lost     []string
	losses   []func() []string
}

func (s *Saves) codec() savefile.Codec {
	store := s.assets()
	return savefile.Codec{
		Types: slices.Clone(s.Types), Limit: min(cmp.Or(s.MaxBytes, 1<<30), math.MaxInt32),
		Declared: s.app.World().DeclaredDefaults,
		Warn:     s.warnOfDropped,
		Describe: func(id asset.ID) savefile.Asset { return describeAsset(store, id) },
	}
}

// Encode returns the world as the bytes of a save. Like Decode, Save and Load, it
// starts the app, and is for use between ticks and frames, or from a listener of
// [app.Ticked].
func (s *Saves) Encode() ([]byte, error) {
	encode, err := s.export()
	if err != nil {
		return nil, err
	}
	return encode()
}

// export copies the world into s.exported, and returns the function that encodes that copy.
func (s *Saves) export() (encode func() ([]byte, error), err error) {
	if err := s.start(); err != nil {
		return nil, err
	}
	if !utf8.ValidString(s.Game) {
		return nil, fmt.Errorf("the game's name, %q, is not UTF-8", s.Game)
	}
	s.finishWrite()
	w := s.app.World()
	world := &s.exported
	w.ExportTo(world)
	if ecs.HasResource[asset.Made](w) {
		if err := ecs.ReadResource[asset.Made](w).Unsaved(); err != nil {
			return nil, err
		}
	}
	for kind, lists := range world.Lists {
		world.Lists[kind] = slices.DeleteFunc(lists, func(l ecs.List) bool {
			return l.Values.Len() == 0 || slices.Contains(s.Transient, l.Name)
		})
	}
	codec := s.codec()
	header := savefile.Header{Game: s.Game, Version: s.Version, Tick: ecs.ReadResource[app.Clock](w).Tick}
	return func() ([]byte, error) { return codec.Write(header, world) }, nil
}

// Decode replaces the world with a save, and publishes [app.Restored]. A type that the game
// has not used yet is kept until it does. See [Saves.Unused].
func (s *Saves) Decode(data []byte) error {
	if err := s.start(); err != nil {
		return err
	}
	return s.app.Restore(func(*ecs.World) error { return s.Import(data) })
}

// Import is the part of Decode that replaces the world, for a caller of [app.App.Restore].
func (s *Saves) Import(data []byte) error {
	old, err := s.open(data)
	if err != nil {
		return err
	}
	return s.replace(s.app.World(), old)
}

// Unused names what the latest load that succeeded found no place for. First come the types
// that the game had not used, as "component Chest", whose values are kept. Then come the
// fields that it no longer has, as "Hero.Mana", which are not.
func (s *Saves) Unused() []string { return slices.Clone(s.unused) }

// Lost names what the latest load that succeeded could not bring back because the game's code
// has changed, such as a coroutine of Lua's.
func (s *Saves) Lost() []string { return slices.Clone(s.lost) }

// AskForLosses has a function called after each load, for its part of [Saves.Lost].
func (s *Saves) AskForLosses(lost func() []string) { s.losses = append(s.losses, lost) }

// replace puts an opened save into the world.
func (s *Saves) replace(w *ecs.World, old *Old) error {
	decoded, err := old.codec.Decode(old.body, w)
	if err != nil {
		return err
	}
	store := s.assets()
	aliases, err := findAssets(store, old.body.Assets(), decoded.Assets)
	if err != nil {
		return err
	}
	world := decoded.Contents
	world.Untouched = s.Transient
	clock := ecs.ResourceOf[app.Clock](w)
	step := clock.Step // which follows from the tick rate of today's game
	if err := w.Import(world); err != nil {
		return fmt.Errorf("it does not make a sound world: %w", err)
	}
	clock.Step = step
	for _, a := range aliases {
		store.Alias(a.Name, a.File)
	}
	decoded.Dropped = slices.DeleteFunc(decoded.Dropped, isRetired)
	s.unused = slices.Concat(decoded.Kept, decoded.Dropped)
	s.lost = nil
	for _, lost := range s.losses {
		s.lost = append(s.lost, lost()...)
	}
	if migrated := old.Version < s.Version && s.Migrate != nil; len(decoded.Dropped) > 0 && !migrated {
		s.warnOfDropped(decoded.Dropped)
	}
	for _, finish := range old.then {
		finish(w)
	}
	return nil
}

// isRetired reports whether a field is one that the engine stored in format 1, and that held nothing of the game's.
func isRetired(field string) bool { return field == "memory.Mark" }

func (s *Saves) warnOfDropped(fields []string) {
	s.app.Logger().Warn("left out of the loaded save, since the game no longer has them", "fields", fields)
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
	old := &Old{Version: h.Version, codec: s.codec()}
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
