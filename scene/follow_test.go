package scene_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/scene"
)

func TestAnExternalFadeIsDrawnAndChangesNoHash(t *testing.T) {
	_, files := withFiles()
	r := newRig(t, files, simple("a"), scene.Start("a"))
	hash := r.World().Hash()
	for darkness, want := range map[float32]int{0: 255, 0.75: 64, 1: 0, 7: 0} {
		ecs.ResourceOf[scene.ExternalFade](r.World()).Darkness = darkness
		if got := int(r.red(1, 1)); got < want-1 || got > want+1 {
			t.Errorf("at a darkness of %v, white is %d", darkness, got)
		}
		if r.World().Hash() != hash || r.state.Changing() {
			t.Errorf("a darkness of %v has changed the world", darkness)
		}
	}
}

func TestRequestsLeadFromAnyScenesToThoseOfAnotherWorld(t *testing.T) {
	tags := []string{"a", "b", "c", "d", "e"}
	ops := []scene.Op{scene.Switch, scene.Push, scene.Push, scene.Add, scene.Add, scene.Pop, scene.Remove}
	leader := newRig(t, simple(tags...), scene.Start("a"))
	follower := newRig(t, simple(tags...), scene.Start("a"))
	rand := geom.NewRand(1)
	for range 500 {
		for _, r := range []*rig{leader, leader, follower} {
			r.run(1, r.Request(scene.Request{Op: ops[rand.IntN(len(ops))], Scene: tags[rand.IntN(len(tags))], Fade: scene.Cut}))
		}
		goal := leader.state.Open
		for steps := 0; ; steps++ {
			request, needed := follower.state.RequestTowards(goal)
			if !needed {
				break
			}
			if steps > 2*len(tags) {
				t.Fatalf("%v does not reach %v", follower.state.Open, goal)
			}
			request.Fade = scene.Cut
			follower.run(1, follower.Request(request))
		}
		sameScenes := slices.EqualFunc(follower.state.Open, goal, func(a, b scene.Open) bool { return a.Scene == b.Scene })
		if !sameScenes || slices.ContainsFunc(tags, func(tag string) bool { return follower.state.Active(tag) != leader.state.Active(tag) }) {
			t.Fatalf("got %v, want %v", follower.state.Open, goal)
		}
	}
}
