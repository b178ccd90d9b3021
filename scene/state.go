package scene

import (
	"slices"
	"strings"

	"github.com/shoal/shoal/geom"
)

// State is the resource that says which scenes are open. Get it with
// ecs.ReadResource, and change it only through a [Director].
type State struct {
	// Open is in the order of opening, so the top of the stack is last.
	Open []Open

	visits  []visitCount
	waiting []Request // the first is being carried out
	stage   stage
	fade    int32         // the length of the fade under way, each way, in ticks
	faded   int32         // from 0, clear, to fade, dark
	held    [][]geom.Vec2 // each player's actions on the last tick, if they were blocked
}

// StableName names the resource in saves and scripts.
func (State) StableName() string { return "SceneState" }

// Open is a scene that is open.
type Open struct {
	Scene string
	// Depth is its place on the stack, from 0. Scenes side by side share one.
	Depth int
	// Visit counts its earlier openings, in a game for a network. Otherwise it is 0.
	Visit int
}

// stage is the part of a fade that is under way.
type stage uint8

const (
	steady    stage = iota
	fadingOut       // towards the first request that waits
	fadingIn
)

// Current returns the tag of the oldest scene at the top of the stack: as a rule,
// the one last switched to or pushed. It is empty if none is open.
func (s *State) Current() string {
	for _, o := range s.Open {
		if o.Depth == s.depth() {
			return o.Scene
		}
	}
	return ""
}

// IsOpen reports whether a scene that matches a tag is open, frozen or not.
func (s *State) IsOpen(tag string) bool {
	return slices.ContainsFunc(s.Open, func(o Open) bool { return matches(o.Scene, tag) })
}

// Active reports whether a scene that matches a tag is at the top of the stack.
func (s *State) Active(tag string) bool {
	return slices.ContainsFunc(s.Open, func(o Open) bool { return o.Depth == s.depth() && matches(o.Scene, tag) })
}

// Changing reports whether a change has been asked for and is not over.
func (s *State) Changing() bool { return s.stage != steady || len(s.waiting) > 0 }

// Darkness returns how far the picture has faded, from 0 to 1.
func (s *State) Darkness() float32 { return s.darkness(0) }

// darkness is Darkness a fraction of a tick ago.
func (s *State) darkness(behind float32) float32 {
	switch s.stage {
	case fadingOut:
		return geom.Clamp((float32(s.faded)-behind)/float32(s.fade), 0, 1)
	case fadingIn:
		return geom.Clamp((float32(s.faded)+behind)/float32(s.fade), 0, 1)
	}
	return 0
}

func (s *State) depth() int {
	if len(s.Open) == 0 {
		return 0
	}
	return s.Open[len(s.Open)-1].Depth
}

func (s *State) index(tag string) int {
	return slices.IndexFunc(s.Open, func(o Open) bool { return o.Scene == tag })
}

// due returns the requests that the next tick carries out.
func (s *State) due() []Request {
	if s.stage == fadingOut && s.faded < s.fade {
		return nil
	}
	return s.waiting
}

func matches(scene, tag string) bool {
	rest, ok := strings.CutPrefix(scene, tag)
	return ok && (rest == "" || rest[0] == '.')
}
