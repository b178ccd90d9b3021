// Package scene divides a game into parts, such as a menu and levels, that own
// their entities, systems and assets.
//
//   - Register one under a tag such as "level.forest": [Define].
//   - Change, stack or add scenes: [DirectorOf] in a tick, or a [Request] from a menu.
//   - Give one systems: [While] and [WhileOpen].
//   - Keep an entity across changes: [Persistent]. Resources always stay.
//   - See what is open: [State], [Entered] and [Left].
//   - Follow another world, as a client does: [State.RequestTowards] and [ExternalFade].
//
// Which scenes are open, and how far a fade has got, is part of the world. So a
// snapshot or a save brings back its own scene, whatever was open before.
//
// # Who owns an entity
//
// A scene owns what its Enter spawns. What is spawned later belongs to the scene of
// its parent, or else to [State.Current]; [Member] says otherwise. What exists before
// the first scene belongs to none, and stays.
package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// Scene describes a scene for [Define]. Its zero value is an empty one.
type Scene struct {
	// Assets are loaded before it is entered, and released when it is left.
	Assets []Assets
	// With are the tags of scenes to add beside it as it opens, such as a HUD.
	With []string
	// Enter spawns its entities, at the start of a tick. If it fails, so does the
	// tick; what it spawned is removed, and the next tick tries again.
	Enter func(w *ecs.World) error
	// Exit is called as it closes, while its entities are still there. If it fails,
	// so does the tick, but the scene is closed.
	Exit func(w *ecs.World) error
}

// Persistent marks an entity that outlives its scene, with its descendants. If its
// parent goes, it is detached. Under a stacked scene it is frozen like any other.
type Persistent struct{}

// Member is the component that names an entity's scene; the empty tag is none. The
// plugin gives one to each entity that lacks it whenever the scenes change.
type Member struct{ Scene string }

// StableName names the component in saves and scripts.
func (Member) StableName() string { return "SceneMember" }

// Entered is the event sent when a scene has opened.
type Entered struct{ Scene string }

// StableName names the event in saves and scripts.
func (Entered) StableName() string { return "SceneEntered" }

// Left is the event sent when a scene has closed.
type Left struct{ Scene string }

// StableName names the event in saves and scripts.
func (Left) StableName() string { return "SceneLeft" }

// Change is the name of the system that carries out requests, in phase
// [app.PreTick], after the tick's input is known.
const Change = "scene.change"

// Define registers a scene under a tag, in place of any other, and uses [Plugin].
// Dots divide a tag into parts: "level" matches "level.forest" wherever systems
// and [State] ask about scenes. Define all scenes while the game is set up, so that
// a save finds its own.
func Define(tag string, scene Scene) app.Plugin {
	return func(a *app.App) error {
		if slices.Contains(strings.Split(tag, "."), "") {
			return fmt.Errorf("%q cannot be the tag of a scene: give it one like \"level.forest\"", tag)
		}
		if err := Plugin(a); err != nil {
			return err
		}
		ecs.ResourceOf[catalog](a.World()).scenes[tag] = scene
		return nil
	}
}

// Start is the plugin that opens the first scene, on the first tick. Use it after
// [Define]. It fails as [Director.Switch] does.
func Start(tag string) app.Plugin {
	return func(a *app.App) error {
		if err := Plugin(a); err != nil {
			return err
		}
		return DirectorOf(a.World()).Switch(tag)
	}
}

// Plugin adds the system [Change], and input.Plugin. Use it after render.Plugin;
// without that, fades are not drawn. Using it again does nothing.
func Plugin(a *app.App) error {
	w := a.World()
	if ecs.HasResource[catalog](w) {
		return nil
	}
	if err := input.Plugin(a); err != nil {
		return err
	}
	if !ecs.HasResource[asset.Store](w) {
		ecs.Provide(w, asset.NewStore(nil))
	}
	c := &catalog{scenes: map[string]Scene{}}
	l := &Loading{catalog: c, store: ecs.ResourceOf[asset.Store](w), state: ecs.ResourceOf[State](w), pace: a.Pace()}
	ecs.Provide(w, c)
	ecs.Provide(w, l)
	ecs.Provide(w, new(ExternalFade))
	ecs.Register[Persistent](w)
	ecs.Register[Member](w, ecs.Sparse)
	ecs.Register[covered](w, ecs.Sparse)

	a.Add(app.Poll, "scene.load", pollLoading)
	order := []app.Option{app.After(input.BeginTick)}
	if a.Has(motion.Settle) { // so that a scene's children and colliders are in place for its first tick
		order = append(order, app.Before(motion.Settle))
	}
	a.Add(app.PreTick, Change, change, order...)
	event.Subscribe(a.Bus(), func(app.Ticked) { l.sync() })
	a.OnClose(l.close)
	if ecs.HasResource[render.Canvas](w) {
		a.Add(app.Draw, drawSystem, drawFade)
	}
	return nil
}

// catalog holds the definitions, which like systems are outside the world.
type catalog struct {
	scenes map[string]Scene
	gates  []gate
}

func (c *catalog) unknown(tag string) error {
	known := slices.Sorted(maps.Keys(c.scenes))
	if len(known) == 0 {
		return fmt.Errorf("no scene is tagged %q: none is defined", tag)
	}
	hint := ""
	if suggest.Nearest(tag, known) != "" {
		hint = suggest.Hint(tag, known)
	}
	return fmt.Errorf("no scene is tagged %q%s; the scenes are %s", tag, hint, strings.Join(known, ", "))
}

// appendWithCompanions appends a tag and those that open with it, unless they are there.
func (c *catalog) appendWithCompanions(tags []string, tag string) (_ []string, err error) {
	scene, known := c.scenes[tag]
	if !known {
		return tags, c.unknown(tag)
	}
	if slices.Contains(tags, tag) {
		return tags, nil
	}
	tags = append(tags, tag)
	for _, other := range scene.With {
		tags, err = c.appendWithCompanions(tags, other)
		if err != nil {
			return tags, fmt.Errorf("scene %q opens with another: %w", tag, err)
		}
	}
	return tags, nil
}
