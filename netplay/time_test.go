package netplay

import (
	"fmt"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

func (r *rig) crowd(n int) {
	for i := range n {
		ecs.StoreOf[motion.Velocity](r.server.w).Set(r.spawn(float32(i), 0), motion.Velocity{X: 60})
	}
}

// lateness runs ticks, and returns the most ticks by which a client's state was old.
func (r *rig) lateness(c *node, ticks int) (worst int) {
	clock := ecs.ResourceOf[score](r.server.w)
	for range ticks {
		clock.Points++
		r.run(1)
		worst = max(worst, clock.Points-ecs.ReadResource[score](c.w).Points)
	}
	return worst
}

func TestAStalledClientIsSentAShortBacklogAndThenOneDelta(t *testing.T) {
	r := newRig(t, Options{})
	r.crowd(100)
	c := r.join(JoinOptions{})
	r.lateness(c, 60)
	c.asleep = true
	r.lateness(c, 300)
	c.asleep = false
	before := c.match().client.updates
	r.lateness(c, 4)
	n := c.match().client.updates - before
	if late := r.lateness(c, 60); n > 8 || late > 3 {
		t.Errorf("100 updates were due, and it got %d; it is then %d ticks behind", n, late)
	}
}

// narrow is a connection over which so many bytes come in a tick.
type narrow struct {
	Conn
	r           *rig
	rate, spent int
}

func (n *narrow) Receive() ([]byte, error) {
	if n.spent > n.r.ticks*n.rate {
		return nil, nil
	}
	data, err := n.Conn.Receive()
	n.spent = max(n.spent, n.r.ticks*n.rate) + len(data)
	return data, err
}

func TestOnANarrowLinkUpdatesComeLessOftenRatherThanLate(t *testing.T) {
	r := newRig(t, Options{})
	r.crowd(100) // which need about 200 bytes a tick
	r.through = func(conn Conn) Conn { return &narrow{Conn: conn, r: r, rate: 70} }
	c := r.join(JoinOptions{})
	r.lateness(c, 300)
	if late := r.lateness(c, 3000); late > 45 || r.server.Dropped != 0 {
		t.Errorf("it is up to %d ticks behind", late)
	}
}

func TestOnALongLinkEveryUpdateIsStillSent(t *testing.T) {
	r := newRig(t, Options{Interval: 1})
	c := r.join(JoinOptions{Link: Link{Lag: time.Second}})
	r.lateness(c, 600)
	if late := r.lateness(c, 300); late > 32 {
		t.Errorf("it is up to %d ticks behind, of which the link has 30", late)
	}
}

func TestAClientThatRejoinsKeepsItsEntities(t *testing.T) {
	r := newRig(t, Options{Budget: 100})
	r.crowd(100) // so that no update is ever whole
	c, stays, goes := r.join(JoinOptions{}), r.spawn(5, 5), r.spawn(6, 6)
	ecs.StoreOf[cargo](r.server.w).Set(stays, cargo{Label: "tea"})
	r.run(120)
	hero, mine, gone := c.heroOf(0).Entity, c.copyOf(stays), c.copyOf(goes)
	c.conn.Close()
	r.server.w.Despawn(goes)
	ecs.StoreOf[cargo](r.server.w).Remove(stays)
	get[motion.Position](r.server, stays).X = 9
	for range 150 {
		if r.run(1); c.heroOf(0).Entity != hero || c.copyOf(stays) != mine {
			t.Fatal("an entity was made anew")
		}
	}
	if c.w.Alive(gone) || get[cargo](c, mine) != nil || *get[motion.Position](c, mine) != (motion.Position{X: 9, Y: 5}) || c.w.Len() != r.server.w.Len() {
		t.Errorf("it has %d entities, and the server %d", c.w.Len(), r.server.w.Len())
	}
}

func TestAPausedServerHoldsEveryoneAndAPausedClientKeepsItsSeat(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{Link: Link{Lag: 100 * time.Millisecond}})
	leaves := collect[Left](r.server)
	c.hold(input.KeyLeft)
	r.run(60)
	r.server.Pace().Paused = true
	r.run(10)
	late, at := r.join(JoinOptions{}), *c.heroOf(0).Position
	if r.run(25 * 60); !c.Paused || !late.Paused || *c.heroOf(0).Position != at {
		t.Fatalf("in a pause: %+v and %+v, and from %v to %v", *c.Session, *late.Session, at, *c.heroOf(0).Position)
	}
	r.server.Pace().Paused, r.server.Pace().Speed = false, 4
	if r.run(60); c.Paused || c.heroOf(0).Position.X > at.X-100 || r.server.Pace().Speed != 1 {
		t.Fatalf("after a pause: %+v, at %v", *c.Session, *c.heroOf(0).Position)
	}
	c.Pace().Paused, at = true, *c.heroOf(0).Position
	r.spawn(1, 1)
	if r.run(25 * 60); r.server.heroOf(0).Position.X < at.X-20 {
		t.Errorf("a paused player ran from %v to %v", at, *r.server.heroOf(0).Position)
	}
	c.hold()
	c.Pace().Paused = false
	r.run(60)
	if r.mustAgree(); len(*leaves) != 0 {
		t.Errorf("the rules heard %v", *leaves)
	}
}

func TestTheAvatarOfAClientThatFreezesStops(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{})
	c.hold(input.KeyLeft)
	r.run(30)
	c.asleep = true
	if r.run(60); *r.server.heroOf(0).Velocity != (motion.Velocity{}) || r.server.Clients != 1 {
		t.Errorf("it still moves at %v", *r.server.heroOf(0).Velocity)
	}
}

func keeping(a *app.App) error {
	return a.Use(save.Plugin, replay.Plugin, Resource[PerPlayer[hand]](OwnerOnly()))
}

func TestARewindOnTheServerReachesClientsAndOneOnAClientIsUndone(t *testing.T) {
	r := newRig(t, Options{}, keeping)
	c, old := r.join(JoinOptions{Link: Link{Lag: 100 * time.Millisecond}}), r.spawn(1, 1)
	for _, n := range []*node{c, r.server} {
		ecs.ResourceOf[replay.Timeline](n.w).On = true
		r.run(60)
		want, kept := Hash(r.server.w), r.spawn(2, 2)
		r.server.w.Despawn(old)
		ecs.StoreOf[cargo](r.server.w).Set(kept, cargo{Target: r.spawn(3, 3)})
		ecs.StoreOf[cargo](r.server.w).Set(r.server.heroOf(0).Entity, cargo{Label: fmt.Sprint(n.Role)})
		ecs.ResourceOf[score](r.server.w).Points++
		c.hold(input.KeyLeft)
		r.run(20)
		c.hold()
		r.run(60)
		if n == c {
			want = Hash(r.server.w)
		}
		ecs.ResourceOf[replay.Timeline](n.w).Seek(90)
		if n == c && Hash(c.w) == want {
			t.Fatal("the client did not go back")
		}
		r.run(60)
		if r.mustAgree(); Hash(c.w) != want {
			t.Errorf("after a rewind on the %v, the client has another state", n.Role)
		}
		old = kept
	}
}

func TestASavedMatchGoesOnInAnotherServerAndPlayersGetTheirSeatsByKey(t *testing.T) {
	first := newRig(t, Options{}, keeping)
	first.join(JoinOptions{Name: "Ann"})
	first.join(JoinOptions{Name: "Bo", Key: "k"}).hold(input.KeyLeft)
	first.run(40)
	handOf(first.server, 1).Cards = []string{"jack"}
	data, err := ecs.ResourceOf[save.Saves](first.server.w).Encode()
	must(t, err)

	r := newRig(t, Options{}, keeping)
	must(t, ecs.ResourceOf[save.Saves](r.server.w).Decode(data))
	joins := collect[Joined](r.server)
	cy, bo := r.join(JoinOptions{Name: "Cy"}), r.join(JoinOptions{Key: "k"})
	r.run(60)
	if r.mustAgree(); cy.Player != 2 || bo.Player != 1 || bo.heroOf(1).Position.X > -50 || fmt.Sprint(*joins, handOf(bo, 1)) != "[{1 Bo true} {2 Cy false}] &{[jack]}" {
		t.Errorf("the rules heard %v, and Bo has %v", *joins, handOf(bo, 1))
	}

	must(t, ecs.ResourceOf[save.Saves](cy.w).Decode(data)) // a client cannot load the match away
	r.run(10)
	r.mustAgree()

	must(t, ecs.ResourceOf[save.Saves](r.server.w).Decode(data)) // Cy is not in it, and so joins anew
	r.run(60)
	if r.mustAgree(); cy.heroOf(2).Position == nil || r.server.Clients != 2 {
		t.Error("a player who came after the save was left out")
	}

	alone := newNode(t, yard(Options{}), keeping)
	must(t, ecs.ResourceOf[save.Saves](alone.w).Decode(data))
	must(t, alone.Step(2))
	if got := fmt.Sprint(ecs.ReadResource[Roster](alone.w).Seats); got != "[{Player 1 true false} {Bo true true}]" {
		t.Errorf("alone, the roster is %s", got)
	}
}

func TestAClientThatWasBehindWhenTheServerPausedIsWokenWhenItGoesOn(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{})
	r.run(60)
	c.asleep = true
	r.run(60) // which fills its window
	r.server.Pace().Paused = true
	r.run(5)
	c.asleep = false
	if r.run(5); !c.Paused {
		t.Fatal("it has not heard of the pause")
	}
	r.server.Pace().Paused = false
	if late := r.lateness(c, 60); c.Paused || late > 10 {
		t.Errorf("a second after the pause it is %d ticks behind: %+v", late, *c.Session)
	}
}
