package netplay

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/delta"
	"github.com/shoal/shoal/scene"
)

// sceneStack is the server's open scenes. It is sent like a resource.
type sceneStack struct {
	Open     []scene.Open
	Switches int // counts the openings of the first scene, so that a restart shows
	Darkness float32
}

func declareScenes(m *match) error {
	get := func(ecs.Entity) delta.Value { return delta.At(&m.sceneStack) }
	k := &kind{name: "resource netplay.scenes", storage: inWorld, typ: reflect.TypeFor[sceneStack](), read: get, write: get}
	k.step = 1.0 / 64
	return m.declare(k, k.typ)
}

// watchScenes returns what a server calls after each tick to keep the scene stack up to date.
func watchScenes(m *match, observer ecs.Scope) func() {
	if !m.app.Has(scene.Change) {
		return func() {}
	}
	state, entered := ecs.ReadResource[scene.State](m.world), ecs.ReceiverOf[scene.Entered](observer)
	return func() {
		for _, e := range entered.Read() {
			if len(state.Open) > 0 && e.Scene == state.Open[0].Scene {
				m.sceneStack.Switches++
			}
		}
		m.sceneStack.Open = append(m.sceneStack.Open[:0], state.Open...)
		m.sceneStack.Darkness = state.Darkness()
	}
}

// sceneFollower makes a client's scenes like the server's whenever those change, by one
// request a tick. In between, the client may open its own, such as a menu.
type sceneFollower struct {
	want     *sceneStack // as the server last sent it
	state    *scene.State
	director scene.Director
	members  *ecs.Store[scene.Member]
	fade     *scene.ExternalFade

	goal    sceneStack // want, as it was when it last changed
	known   bool       // there has been a goal
	behind  bool       // the client's scenes have yet to reach the goal
	restart bool       // the server has entered its first scene again
}

// newSceneFollower returns nil for a game without scenes.
func newSceneFollower(m *match) *sceneFollower {
	if !m.app.Has(scene.Change) {
		return nil
	}
	w := m.world
	return &sceneFollower{
		want:     &m.sceneStack,
		state:    ecs.ReadResource[scene.State](w),
		director: scene.DirectorOf(w),
		members:  ecs.StoreOf[scene.Member](w),
		fade:     ecs.ResourceOf[scene.ExternalFade](w),
	}
}

// follow asks for the next change. It reports whether the last has just been made.
func (f *sceneFollower) follow() (arrived bool, err error) {
	// The darkness comes in steps, one for each update, so it is smoothed.
	f.fade.Darkness = geom.Lerp(f.fade.Darkness, f.want.Darkness, 0.5)

	switched := f.want.Switches != f.goal.Switches
	if switched || !slices.Equal(f.want.Open, f.goal.Open) {
		f.restart = f.restart || f.known && switched
		f.goal.Open = append(f.goal.Open[:0], f.want.Open...)
		f.goal.Switches = f.want.Switches
		f.known = true
		f.behind = true
	}
	if !f.behind || f.state.Changing() {
		return false, nil
	}

	request, needed := f.state.RequestTowards(f.goal.Open)
	if f.restart && len(f.goal.Open) > 0 {
		request = scene.Request{Op: scene.Switch, Scene: f.goal.Open[0].Scene}
		needed = true
	}
	f.restart = false
	f.behind = needed
	if !needed {
		return true, nil
	}
	f.director.Expect(f.goal.Open)
	request.Fade = scene.Cut // the server's fade is shown in its place
	if err := f.director.Request(request); err != nil {
		return false, fmt.Errorf("cannot follow the server to its scene: %w", err)
	}
	return false, nil
}

// forwardRequests hands the scene requests of this machine's menus to the first player,
// since only that one's are carried out.
func (f *sceneFollower) forwardRequests(mine, first *input.Player) {
	for _, c := range mine.Commands {
		if c.Type == input.CommandName[scene.Request]() {
			first.Commands = append(first.Commands, c)
		}
	}
}
