package netplay

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/scene"
)

type hand struct{ Cards []string }

func handOf(n *node, player int) *hand { return ecs.ResourceOf[PerPlayer[hand]](n.w).Get(player) }

func TestAResourceForEachPlayerReachesItsOwnerAloneOrAll(t *testing.T) {
	cards := func(a *app.App) error {
		return a.Use(Resource[PerPlayer[hand]](OwnerOnly()), Resource[PerPlayer[score]]())
	}
	r := newRig(t, Options{Linger: time.Second}, cards)
	var heard [][]byte
	ann := r.join(JoinOptions{})
	r.through = func(conn Conn) Conn { return tape{conn, &heard} }
	bo, changes := r.join(JoinOptions{}), ""
	must(t, bo.Use(OnChange(func(_ ecs.Entity, p *PerPlayer[hand]) { changes += fmt.Sprint(*p.Get(bo.Player)) })))
	r.run(10)
	handOf(r.server, 0).Cards = []string{"ace of spades"}
	ecs.ResourceOf[PerPlayer[score]](r.server.w).Get(0).Points = 3
	r.run(6)
	handOf(r.server, 1).Cards = []string{"two of clubs"}
	r.run(6)
	if got := fmt.Sprint(handOf(ann, 0), handOf(ann, 1), handOf(bo, 0), handOf(bo, 1), ecs.ResourceOf[PerPlayer[score]](bo.w).Get(0), changes); got !=
		"&{[ace of spades]} <nil> <nil> &{[two of clubs]} &{3}{[]}{[two of clubs]}" {
		t.Error(got)
	}
	if wire := string(slices.Concat(heard...)); strings.Contains(wire, "spades") || !strings.Contains(wire, "clubs") {
		t.Errorf("one client was sent %q", wire)
	}
	ann.quit()
	r.run(70)
	next := r.join(JoinOptions{})
	if r.run(10); next.Player != 0 || handOf(next, 0) == nil || len(handOf(next, 0).Cards) != 0 {
		t.Errorf("player %d begins with %v", next.Player, handOf(next, 0))
	}
}

// describe gives an entity's parent and labels, with the parent as its x.
func describe(n *node, e ecs.Entity) string {
	labels := ecs.LabelsOf(n.w)
	return fmt.Sprint(get[motion.Position](n, ecs.TreeOf(n.w).Parent(e)), labels.Name(e),
		slices.Sorted(slices.Values(labels.AppendTags(nil, e))), slices.Sorted(slices.Values(labels.AppendGroups(nil, e))))
}

func TestParentsAndLabelsConvergeThroughRandomChangesAndATightBudget(t *testing.T) {
	for seed := range uint64(12) {
		r, rand := newRig(t, Options{Budget: 10 << (seed % 4 * 2)}), geom.NewRand(seed)
		c, tree, labels := r.join(JoinOptions{}), ecs.TreeOf(r.server.w), ecs.LabelsOf(r.server.w)
		all := make([]ecs.Entity, 8)
		for step := range 500 {
			for i, e := range all {
				if !r.server.w.Alive(e) {
					all[i] = r.spawn(float32(step*8+i), 0)
				}
			}
			e, other, word := all[rand.IntN(8)], all[rand.IntN(8)], []string{"red", "green", "blue"}[rand.IntN(3)]
			switch rand.IntN(12) {
			case 0, 1, 2:
				if slices.Contains(tree.AppendFamily(nil, e), other) {
					tree.Detach(other)
				}
				if e != other {
					tree.Attach(e, other)
				}
			case 3:
				tree.Detach(e)
			case 4, 5:
				labels.Tag(e, word)
			case 6:
				labels.Untag(e, word)
			case 7:
				labels.Join(e, word)
			case 8:
				labels.Leave(e, word)
			case 9:
				labels.SetName(e, word[3:])
			case 10:
				r.server.w.Despawn(e)
			}
			if r.run(1); step%50 != 49 {
				continue
			}
			r.run(120)
			for _, e := range all {
				if got, want := describe(c, c.copyOf(e)), describe(r.server, e); got != want {
					t.Fatalf("seed %d, step %d: got %s, want %s", seed, step, got, want)
				}
			}
			r.mustAgree()
		}
	}
}

func TestAChildKeepsUpWithAPredictedParentAndOutlastsOneOutOfSight(t *testing.T) {
	r := newRig(t, Options{Radius: 200})
	c := r.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond}})
	r.run(30)
	hat, kite, tail := r.spawn(0, 0), r.spawn(0, 0), r.spawn(0, 0)
	ecs.TreeOf(r.server.w).Attach(hat, r.server.heroOf(0).Entity)
	ecs.StoreOf[motion.Local](r.server.w).Set(hat, motion.Local{Offset: geom.Vec2{Y: -9}})
	ecs.TreeOf(r.server.w).Attach(tail, kite)
	r.run(30)
	mine := c.copyOf(tail)
	ecs.LabelsOf(c.w).Join(mine, "the client's own")
	ecs.LabelsOf(r.server.w).Join(tail, "toys")
	get[motion.Position](r.server, kite).Y = -900
	c.hold(input.KeyLeft)
	for range 30 {
		if r.run(1); *get[motion.Position](c, c.copyOf(hat)) != (motion.Position{X: c.heroOf(0).Position.X, Y: -9}) {
			t.Fatalf("the hat is at %v, and its owner at %v", get[motion.Position](c, c.copyOf(hat)), c.heroOf(0).Position)
		}
	}
	if got := describe(c, mine); got != "<nil>[] [the client's own toys]" {
		t.Error(got)
	}
}

// levels has scenes that each spawn a replicated thing and a wall, and notes each entry.
func levels(entries map[*ecs.World]string) app.Plugin {
	return func(a *app.App) error {
		for i, tag := range []string{"lobby", "cave", "hud", "vote", "menu"} {
			s := scene.Scene{Enter: func(w *ecs.World) error {
				entries[w] += tag + " "
				ecs.BundleOf[thing](w).Spawn(thing{Position: motion.Position{Y: float32(i)}})
				ecs.BundleOf[wall](w).Spawn(wall{motion.Position{X: float32(-50 - 20*i)}, collision.Box(10, 400)})
				return nil
			}}
			if tag == "cave" {
				s.With = []string{"hud"}
			}
			if err := scene.Define(tag, s)(a); err != nil {
				return err
			}
		}
		return scene.Start("lobby")(a)
	}
}

func TestClientsFollowTheServersScenes(t *testing.T) {
	entries := map[*ecs.World]string{}
	r := newRig(t, Options{}, levels(entries))
	c, director := r.join(JoinOptions{Link: Link{Lag: 100 * time.Millisecond}}), scene.DirectorOf(r.server.w)
	expect := func(n *node, want string) {
		t.Helper()
		r.run(60)
		if got := fmt.Sprint(entries[n.w], ecs.ReadResource[scene.State](n.w).Open); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		entries[n.w] = ""
	}
	expect(c, "lobby [{lobby 0 0}]")
	r.mustAgree()
	hero := c.heroOf(0).Entity
	ecs.StoreOf[scene.Persistent](r.server.w).Set(r.server.heroOf(0).Entity, scene.Persistent{})

	must(t, director.Switch("cave"))
	if r.run(18); ecs.ReadResource[scene.ExternalFade](c.w).Darkness < 0.3 {
		t.Error("the client does not fade")
	}
	expect(c, "cave hud [{cave 0 0} {hud 0 0}]")
	c.hold(input.KeyLeft)
	r.run(60)
	c.hold()
	r.run(60)
	if r.mustAgree(); c.heroOf(0).Entity != hero || c.heroOf(0).Position.X > -56 || c.Corrections != 0 {
		t.Fatalf("in the cave at %v, after %d corrections", c.heroOf(0).Position, c.Corrections)
	}
	must(t, director.Switch("cave"))
	expect(c, "cave hud [{cave 0 1} {hud 0 1}]")

	must(t, scene.DirectorOf(c.w).Push("menu"))
	expect(c, "menu [{cave 0 1} {hud 0 1} {menu 1 0}]")
	must(t, director.Remove("hud"))
	must(t, director.Push("vote"))
	expect(c, "vote [{cave 0 1} {vote 1 0}]")
	late := r.join(JoinOptions{})
	expect(late, "lobby cave hud vote [{cave 0 1} {vote 1 0}]")
	r.mustAgree() // also in what is frozen
	must(t, director.Pop())
	expect(late, "[{cave 0 1}]")
	r.mustAgree()

	r.join(JoinOptions{}, yard(Options{}), scene.Define("lobby", scene.Scene{}))
	if err := r.try(10); err == nil || !strings.Contains(err.Error(), `no scene is tagged "cave"`) {
		t.Errorf("a client that lacks the scene got %v", err)
	}
}

func TestAPlayerWhoComesAndGoesDuringAFadeIsStillWelcomed(t *testing.T) {
	r := newRig(t, Options{}, levels(map[*ecs.World]string{}))
	r.run(2)
	must(t, scene.DirectorOf(r.server.w).Request(scene.Request{Op: scene.Push, Scene: "vote", Fade: 1}))
	joins, c := collect[Joined](r.server), r.join(JoinOptions{Name: "Ann"})
	r.run(10)
	c.quit()
	if r.run(130); fmt.Sprint(*joins) != "[{0 Ann false}]" {
		t.Errorf("the rules heard %v", *joins)
	}
}
