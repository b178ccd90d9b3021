package netplay

import (
	"fmt"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// kitMatch is a server and two clients at 150 ms, of a game that is the kit and no more.
type kitMatch struct {
	*rig
	ann, bo *node
}

func newKitMatch(t *testing.T, options Options, more ...app.Plugin) kitMatch {
	game := func() []app.Plugin {
		return append([]app.Plugin{render.Plugin(render.Display{}), behavior.Plugin, Plugin(options), gameplay.Plugin}, more...)
	}
	r := &rig{t: t}
	r.server = newNode(t, append(game(), Serve(&r.hub, ServeOptions{Dedicated: true}))...)
	slow := JoinOptions{Link: Link{Lag: 150 * time.Millisecond}}
	m := kitMatch{r, r.join(slow, game()...), r.join(slow, game()...)}
	r.run(40)
	return m
}

func with[T any](value T) func(*ecs.World, ecs.Entity) {
	return func(w *ecs.World, e ecs.Entity) { ecs.StoreOf[T](w).Set(e, value) }
}

func (n *node) put(x, y float32, parts ...func(*ecs.World, ecs.Entity)) ecs.Entity {
	e := ecs.BundleOf[struct{ At motion.Position }](n.w).Spawn(struct{ At motion.Position }{motion.Position{X: x, Y: y}})
	for _, add := range parts {
		add(n.w, e)
	}
	return e
}

func avatarOf(player int) func(*ecs.World, ecs.Entity) {
	return func(w *ecs.World, e ecs.Entity) {
		with(Owner{player})(w, e)
		with(Avatar{})(w, e)
	}
}

func count[T any](n *node) int { return ecs.NodesOf[entityNode](n.w, ecs.With[T]()).Count() }

// heard returns how many events T the server, Ann and Bo have had since it was called.
func heard[T any](m kitMatch) func() string {
	server, ann, bo := collect[T](m.server), collect[T](m.ann), collect[T](m.bo)
	return func() string { return fmt.Sprint(len(*server), len(*ann), len(*bo)) }
}

func (m kitMatch) want(what string, got, want any) {
	m.t.Helper()
	if got != want {
		m.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestClientsSeeShotsAndHearTheServersHitsAndDeathsOnce(t *testing.T) {
	for name, declared := range map[string][]app.Plugin{
		"undeclared": nil,
		"declared":   {Component[gameplay.Weapon](), Component[gameplay.Health](), Component[gameplay.Lifetime](), Message[gameplay.Died]()},
	} {
		t.Run(name, func(t *testing.T) {
			m := newKitMatch(t, Options{}, declared...)
			fired, impacts, damaged, died := heard[gameplay.Fired](m), heard[gameplay.Impact](m), heard[gameplay.Damaged](m), heard[gameplay.Died](m)
			m.server.put(0, 0, avatarOf(0), with(gameplay.Weapon{Action: "jump", Interval: 1, Direction: geom.Vec2{X: 1}}))
			foe := m.server.put(300, 0, with(gameplay.Health{Max: 1}), with(gameplay.HealthBar{}), with(collision.Circle(10)))
			m.run(20)
			m.want("bars", count[gameplay.HealthBar](m.bo), 1)
			ecs.ResourceOf[input.Devices](m.ann.w).SetButton(input.KeySpace, true)
			m.run(30)
			ecs.ResourceOf[input.Devices](m.ann.w).SetButton(input.KeySpace, false)
			for _, c := range m.clients {
				m.want("shots with a sprite", fmt.Sprint(count[gameplay.Projectile](c), count[render.Sprite](c)), "1 1")
			}

			// Whoever hears of the death can still look at the dead.
			copied, deaths := m.bo.copyOf(foe), ecs.ReceiverOf[gameplay.Died](m.bo.w.NewObserver("test"))
			event.Subscribe(m.bo.Bus(), func(app.Ticked) {
				for _, d := range deaths.Read() {
					m.want("the dead", d.Entity, copied)
				}
			})
			m.run(90)
			m.want("events", fmt.Sprint(fired(), ",", impacts(), ",", damaged(), ",", died()), "1 1 1,1 1 1,1 1 1,1 1 1")
			m.mustAgree()
		})
	}
}

func TestAClientNeverDecidesADeath(t *testing.T) {
	m := newKitMatch(t, Options{})
	died := heard[gameplay.Died](m)
	foe := m.server.put(0, 0, with(gameplay.Health{Max: 1}), with(collision.Circle(10)))
	m.run(20)
	m.ann.put(0, 0, with(gameplay.Hazard{Lethal: true}), with(collision.Circle(10)))
	m.ann.put(-30, 0, with(gameplay.Weapon{Auto: true}))
	ecs.SenderOf[gameplay.Damage](m.ann.w).Send(gameplay.Damage{Target: m.ann.copyOf(foe), Lethal: true})
	m.run(60)
	m.want("deaths", died(), "0 0 0")
	m.want("health", get[gameplay.Health](m.ann, m.ann.copyOf(foe)).Current, float32(1))
}

func TestAHazardKillsAndARespawnBringsBackOnEveryMachine(t *testing.T) {
	m := newKitMatch(t, Options{})
	died, respawned, healed := heard[gameplay.Died](m), heard[gameplay.Respawned](m), heard[gameplay.Healed](m)
	for _, n := range []*node{m.server, m.ann, m.bo} { // the level, which each builds
		n.put(100, 0, with(gameplay.Hazard{Lethal: true}), with(collision.Box(20, 200)))
	}
	hero := m.server.put(0, 0, avatarOf(0), with(gameplay.TopDown{}), with(collision.Circle(8)),
		with(gameplay.Health{Max: 5, Current: 3}), with(gameplay.Respawn{At: geom.Vec2{X: -500}, Delay: 0.5}))
	ecs.SenderOf[gameplay.Heal](m.server.w).Send(gameplay.Heal{Target: hero, Amount: 1})
	m.ann.hold(input.KeyRight)
	m.run(70)
	m.want("dead for Bo", get[gameplay.Health](m.bo, m.bo.copyOf(hero)).Dead, true)
	m.ann.hold()
	m.run(90)
	m.want("events", fmt.Sprint(healed(), ",", died(), ",", respawned()), "1 1 1,1 1 1,1 1 1")
	m.mustAgree()
}

func TestTimersTweensLifetimesAndBoundsEndOnTheServerAlone(t *testing.T) {
	for _, declared := range [][]app.Plugin{nil, {Component[gameplay.Timer](), Component[gameplay.Tween]()}} {
		m := newKitMatch(t, Options{}, declared...)
		timers, tweens := heard[gameplay.TimerFired](m), heard[gameplay.TweenFinished](m)
		m.server.put(0, 0, with(Replicated{}), with(gameplay.Timer{After: 0.5, Despawn: true}))
		m.server.put(0, 0, with(Replicated{}), with(gameplay.Lifetime{Seconds: 0.5}))
		m.server.put(0, 0, with(Replicated{}), with(motion.Velocity{X: 60}), with(gameplay.Bounded{Area: geom.Rect{Max: geom.Vec2{X: 30, Y: 1}}}))
		door := m.server.put(0, 0, with(Replicated{}), with(gameplay.Tween{Field: "Position", ToPoint: geom.Vec2{X: 64}, Seconds: 0.5}))
		m.ann.put(0, 0, with(gameplay.Timer{After: 0.1, Despawn: true}))    // her own, as for a menu
		m.server.put(0, 0, with(gameplay.Timer{After: 0.1, Despawn: true})) // the server's own
		m.run(80)
		m.want("events", timers()+","+tweens(), "2 2 1,1 1 1")
		m.want("the door", get[motion.Position](m.bo, m.bo.copyOf(door)).X, float32(64))
		m.mustAgree()
	}
}

func TestMoversThatEveryMachineSpawnsAreTheServersAlone(t *testing.T) {
	m := newKitMatch(t, Options{}, behavior.Define("roam", behavior.Wander(80)))
	var movers []ecs.Entity
	for _, n := range []*node{m.ann, m.bo, m.server} {
		movers = []ecs.Entity{
			n.put(0, 0, with(gameplay.Patrol{Path: []geom.Vec2{{X: 500}, {}}})),
			n.put(0, 0, with(gameplay.Pacer{})),
			n.put(0, 0, with(motion.Velocity{}), with(behavior.Walker{Goal: geom.Vec2{Y: 500}, Going: true})),
			n.put(1, 1, with(motion.Velocity{}), with(behavior.Walker{}), with(behavior.Agent{Tree: "roam"})),
		}
		ecs.TreeOf(n.w).Attach(n.put(0, 0, with(motion.Local{}), with(render.Text{Value: "guard"})), movers[0])
		m.run(30) // so that their own would be out of step
	}
	for i, e := range movers {
		at, shown := geom.Vec2(*get[motion.Position](m.server, e)), geom.Vec2(*get[motion.Position](m.bo, m.bo.copyOf(e)))
		if shown.Len() < 2 || shown.Sub(at).Len() > 25 {
			t.Errorf("mover %d is at %v, and is shown at %v", i, at, shown)
		}
	}
	m.want("entities", m.bo.w.Len(), m.server.w.Len())
	m.want("texts and plans", fmt.Sprint(count[render.Text](m.bo), count[behavior.Walker](m.bo), count[gameplay.Patrol](m.bo)), "1 0 0")
}

func TestControllersArePredictedAndAJumpIsHeardOnce(t *testing.T) {
	m := newKitMatch(t, Options{})
	for _, n := range []*node{m.server, m.ann, m.bo} {
		n.put(0, 20, with(collision.Box(2000, 20)))
	}
	m.server.put(0, 0, avatarOf(0), with(gameplay.Platformer{}), with(collision.Box(10, 20)))
	runner := m.server.put(0, -200, avatarOf(1), with(gameplay.TopDown{Player: 1}), with(gameplay.Facing{}),
		with(gameplay.Bounded{Area: geom.Rect{Min: geom.Vec2{X: -40, Y: -300}, Max: geom.Vec2{X: 40}}, Keep: true}))
	m.run(60)
	jumped, landed, before := heard[gameplay.Jumped](m), heard[gameplay.Landed](m), m.ann.Corrections+m.bo.Corrections
	ecs.ResourceOf[input.Devices](m.ann.w).SetButton(input.KeySpace, true)
	m.bo.hold(input.KeyLeft)
	m.run(2)
	m.want("jumps at once", jumped(), "0 1 0")
	m.want("facing at once", get[gameplay.Facing](m.bo, m.bo.copyOf(runner)).Direction.X, float32(-1))
	m.run(90)
	m.want("events", jumped()+","+landed(), "1 1 1,1 1 1")
	m.want("the edge", get[motion.Position](m.bo, m.bo.copyOf(runner)).X, float32(-40))
	m.want("corrections", m.ann.Corrections+m.bo.Corrections, before)
}

func TestTheKitLeaksNothingPrivateOrOutOfSight(t *testing.T) {
	m := newKitMatch(t, Options{Radius: 200})
	fired, died := heard[gameplay.Fired](m), heard[gameplay.Died](m)
	gunner := m.server.put(0, 0, avatarOf(0), with(gameplay.Weapon{Trigger: true}))
	m.server.put(5000, 0, avatarOf(1), with(gameplay.TopDown{Player: 1}))
	m.server.put(0, 50, with(Replicated{}), with(render.Sprite{Layer: 7})) // a card, whose face the game has not declared
	spy := m.server.put(0, -50, with(Private{}), with(gameplay.Health{}), with(gameplay.Weapon{Trigger: true}))
	m.run(20)
	m.want("Ann's shots and sprites", fmt.Sprint(count[gameplay.Projectile](m.ann), count[render.Sprite](m.ann)), "1 1")
	ecs.SenderOf[gameplay.Damage](m.server.w).Send(gameplay.Damage{Target: spy, Source: gunner, Lethal: true})
	with(Replicated{Everywhere: true})(m.server.w, gunner)
	m.run(20)
	m.want("events", fired()+","+died(), "2 1 0,1 0 0")
	m.want("weapons", fmt.Sprint(count[gameplay.Weapon](m.ann), count[gameplay.Weapon](m.bo)), "1 0")

	own := m.bo.put(0, 0, with(Private{}), with(gameplay.Pacer{}))
	m.run(20)
	m.want("a client's private actor moves", get[motion.Position](m.bo, own).X > 5, true)
}

func TestARuleThatHearsADeathOnEveryMachineCountsItOnce(t *testing.T) {
	tally := func(a *app.App) error {
		a.Add(app.PostTick, "tally", func(s *app.Setup) func() {
			deaths, total := ecs.ReceiverOf[gameplay.Died](s), ecs.ResourceOf[score](s)
			return func() { total.Points += len(deaths.Read()) }
		}, app.After(gameplay.Harm))
		return nil
	}
	m := newKitMatch(t, Options{}, Resource[score](), tally)
	foe := m.server.put(0, 0, with(gameplay.Health{}))
	m.run(20)
	ecs.SenderOf[gameplay.Damage](m.server.w).Send(gameplay.Damage{Target: foe, Lethal: true})
	m.run(30)
	m.want("Ann's score", ecs.ReadResource[score](m.ann.w).Points, 1)
}

func TestAnActorsAnimationPlaysOnClientsAndEndsOnce(t *testing.T) {
	var sheet asset.ID
	frames := func(a *app.App) (err error) {
		store := ecs.ResourceOf[asset.Store](a.World())
		strip := render.Images(store).Put("strip", draw.NewImage(32, 8))
		sheet, err = render.AddGrid(store, "walk", render.Grid{Image: strip, Width: 8, Height: 8})
		return err
	}
	m := newKitMatch(t, Options{}, frames)
	finished := heard[render.AnimationFinished](m)
	foe := m.server.put(0, 0, with(gameplay.Health{}), with(render.Sprite{}), with(render.Animation{Sheet: sheet, Once: true}))
	m.run(60)
	m.want("the last frame", get[render.Sprite](m.bo, m.bo.copyOf(foe)).Src.Min.X, float32(24))
	m.want("ends", finished(), "1 1 1")
}
