package scene

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/ticks"
)

// Op is a way to change the scenes.
type Op string

// The ways, each described at the [Director]'s method of its name.
const (
	Switch Op = "switch"
	Push   Op = "push"
	Pop    Op = "pop"
	Add    Op = "add"
	Remove Op = "remove"
)

// DefaultFade is the seconds that a [Switch] takes to fade out, and again to fade in.
const DefaultFade = 0.3

// Cut is the Fade of a [Request] that has none.
const Cut = -1

// Request asks for a change. It is also a command: a menu sends one with
// input.SenderOf, and those of the first player are carried out.
type Request struct {
	Op Op
	// Scene is a whole tag. Pop needs none.
	Scene string
	// Fade is the seconds to fade out, and again to fade in, or [Cut]. Zero means
	// [DefaultFade] for a Switch away from a scene, and otherwise none. Add and
	// Remove never fade.
	Fade float32
}

// StableName names the command in recordings and on the network.
func (Request) StableName() string { return "scene.Request" }

// Director changes the scenes. A change is made at the start of the next tick, or
// when the fade has gone dark. The world runs on during a fade, but sees every
// action at rest and no command of the game's; a save.Outcome still arrives.
//
// While one Switch, Push or Pop is under way, its fade included, further ones are
// ignored, so a system may ask on every tick; but a scene's Enter may ask for the
// next. Each method fails only for a tag that is not defined, and the error lists
// those that are.
type Director struct {
	state   *State
	catalog *catalog
	clock   *app.Clock
}

// DirectorOf returns a director for a tick system, or for the game's set-up, and
// declares a write of [State]. It panics if [Plugin] has not been used.
func DirectorOf(s ecs.Scope) Director {
	return Director{ecs.ResourceOf[State](s), catalogOf(s), ecs.ReadResource[app.Clock](s)}
}

func catalogOf(s ecs.Scope) *catalog {
	if !ecs.HasResource[catalog](s) {
		panic("scene: the app has no scenes: use scene.Define or scene.Plugin first")
	}
	return ecs.ReadResource[catalog](s)
}

// Switch closes every scene, and opens one. To the scene that is open, it is a restart.
func (d Director) Switch(tag string) error { return d.Request(Request{Op: Switch, Scene: tag}) }

// Push opens a scene on top of the others, unless it is open. They are still drawn,
// but are frozen: their systems wait, and every entity so far gets [ecs.Frozen].
func (d Director) Push(tag string) error { return d.Request(Request{Op: Push, Scene: tag}) }

// Pop closes the scenes at the top of the stack, and lets those below go on. With
// none below it does nothing.
func (d Director) Pop() error { return d.Request(Request{Op: Pop}) }

// Add opens a scene beside those at the top of the stack, unless it is open.
func (d Director) Add(tag string) error { return d.Request(Request{Op: Add, Scene: tag}) }

// Remove closes one scene, if it is open.
func (d Director) Remove(tag string) error { return d.Request(Request{Op: Remove, Scene: tag}) }

// Request is any of the other methods, with a choice of fade. It also fails for an
// unknown Op.
func (d Director) Request(r Request) error {
	if err := d.Check(r); err != nil {
		return err
	}
	s := d.state
	if !r.restacks() {
		s.queueAddOrRemove(r)
		return nil
	}
	busy := s.stage != steady || slices.ContainsFunc(s.waiting, Request.restacks)
	noEffect := r.Op == Push && s.index(r.Scene) >= 0 || r.Op == Pop && s.depth() == 0
	if busy || noEffect {
		return nil
	}
	if r.Fade == 0 && r.Op == Switch && len(s.Open) > 0 {
		r.Fade = DefaultFade
	}
	s.waiting = append(s.waiting, r)
	if fade := ticks.In(r.Fade, d.clock.Step); fade > 0 {
		if len(s.Open) == 0 || s.faded > 0 {
			s.faded = fade // nothing is shown, or it is dark already: skip the fade out
		}
		s.stage = fadingOut
		s.fade = fade
	}
	return nil
}

// RequestTowards returns the next request on the way to having the scenes of goal open,
// which is the Open of another [State]. It reports false if they are open already. Call it
// again once that request has been carried out.
func (s *State) RequestTowards(goal []Open) (r Request, needed bool) {
	// Get the bottom scene right, and close those that the goal lacks.
	if len(goal) > 0 && !slices.ContainsFunc(s.Open, goal[0].isSameScene) {
		return Request{Op: Switch, Scene: goal[0].Scene}, true
	}
	for _, o := range slices.Backward(s.Open) {
		if !slices.ContainsFunc(goal, o.isSameScene) {
			return Request{Op: Remove, Scene: o.Scene}, true
		}
	}

	// Close from the top until the rest are in the goal's order, and stacked as they are there.
	n := len(s.Open)
	for i, o := range s.Open {
		if i >= len(goal) || !o.isSameScene(goal[i]) || wasPushed(s.Open, i) != wasPushed(goal, i) {
			return Request{Op: Remove, Scene: s.Open[n-1].Scene}, true
		}
	}

	// Then open the next.
	switch {
	case n == len(goal):
		return Request{}, false
	case wasPushed(goal, n):
		return Request{Op: Push, Scene: goal[n].Scene}, true
	}
	return Request{Op: Add, Scene: goal[n].Scene}, true
}

// wasPushed reports whether scene i is on top of the one before it, and not beside it.
// Depths themselves cannot be compared, since a Remove may leave a gap in them.
func wasPushed(open []Open, i int) bool { return i > 0 && open[i].Depth > open[i-1].Depth }

func (o Open) isSameScene(other Open) bool { return o.Scene == other.Scene && o.Visit == other.Visit }

// queueAddOrRemove queues a request. Of several about one scene the last counts.
func (s *State) queueAddOrRemove(r Request) {
	sameScene := func(o Request) bool { return !o.restacks() && o.Scene == r.Scene }
	isOpen := s.index(r.Scene) >= 0
	noEffect := (r.Op == Add) == isOpen && !slices.ContainsFunc(s.waiting, sameScene)
	// A request with no effect now is kept only if it comes with a change that may give
	// it one. Later in a fade, it is a repeat from the scene that is leaving.
	withChange := len(s.waiting) > 0 && s.faded == 0
	if !noEffect || withChange {
		s.waiting = append(slices.DeleteFunc(s.waiting, sameScene), r)
	}
}

// Check returns the error that a request would fail with, and changes nothing.
func (d Director) Check(r Request) error {
	switch r.Op {
	case Pop:
		return nil
	case Switch, Push, Add, Remove:
		var room [8]string
		_, err := d.catalog.appendWithCompanions(room[:0], r.Scene)
		return err
	}
	return fmt.Errorf("%q is no way to change scenes%s", r.Op, suggest.Hint(string(r.Op), []string{"switch", "push", "pop", "add", "remove"}))
}

// restacks reports whether a request changes the stack, and so may fade.
func (r Request) restacks() bool { return r.Op != Add && r.Op != Remove }

// opens reports whether a request opens a scene.
func (r Request) opens() bool { return r.Op != Pop && r.Op != Remove }
