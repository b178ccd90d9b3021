package netplay

import (
	"bytes"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
)

const annsKey = "a long secret that only Ann has"

// annsSave returns a match in which Ann holds a jack. Without locks it is as format 1 had it.
func annsSave(t *testing.T, locks bool) []byte {
	r := newRig(t, Options{}, keeping)
	r.join(JoinOptions{Name: "Ann", Key: annsKey})
	r.run(20)
	handOf(r.server, 0).Cards = []string{"jack"}
	if !locks {
		r.server.match().locks.Locks = nil
	}
	data, err := ecs.ResourceOf[save.Saves](r.server.w).Encode()
	must(t, err)
	return data
}

// neverHolds fails the test if a client is ever sent any cards.
func neverHolds(t *testing.T, n *node) {
	event.Subscribe(n.Bus(), func(app.Ticked) {
		if h := handOf(n, n.Player); h != nil && len(h.Cards) > 0 {
			t.Errorf("a stranger was sent %v", h.Cards)
		}
	})
}

func TestASavedSeatGoesOnlyToTheHolderOfItsSecret(t *testing.T) {
	for _, loadAt := range []int{0, 30} { // before anyone joins, and with the two in each other's seats
		r := newRig(t, Options{}, keeping)
		stranger := r.join(JoinOptions{Name: "Ann"})
		ann := r.join(JoinOptions{Name: "Ann", Key: annsKey})
		neverHolds(t, stranger)
		r.run(loadAt)
		must(t, ecs.ResourceOf[save.Saves](r.server.w).Decode(annsSave(t, true)))
		r.run(90)
		if r.mustAgree(); ann.Player != 0 || stranger.Player != 1 || fmt.Sprint(handOf(ann, 0)) != "&{[jack]}" {
			t.Errorf("loaded at %d, Ann is player %d with %v, and the stranger %d", loadAt, ann.Player, handOf(ann, 0), stranger.Player)
		}
	}
}

func TestASavedSeatWithNoLockWaitsForItsClaim(t *testing.T) {
	var log bytes.Buffer
	r := &rig{t: t, options: Options{Linger: 1}, more: []app.Plugin{keeping}}
	r.server = newNode(t, append(r.game(), Serve(&r.hub, ServeOptions{Dedicated: true, Log: slog.New(slog.NewTextHandler(&log, nil))}))...)
	must(t, ecs.ResourceOf[save.Saves](r.server.w).Decode(annsSave(t, false)))
	neverHolds(t, r.join(JoinOptions{Name: "Ann"}))
	r.run(60)

	guesser := r.join(JoinOptions{Claim: "guess"})
	if err := r.try(10); err == nil || !strings.Contains(err.Error(), "no seat waits") {
		t.Errorf("a wrong code got %v", err)
	}
	guesser.asleep = true
	ann := r.join(JoinOptions{Claim: regexp.MustCompile(`claim=(\w+)`).FindStringSubmatch(log.String())[1]})
	if r.run(30); ann.Player != 0 || fmt.Sprint(handOf(ann, 0)) != "&{[jack]}" {
		t.Errorf("Ann is player %d, with %v", ann.Player, handOf(ann, 0))
	}
}

func TestNeitherTheWorldNorTheInputHoldsAKey(t *testing.T) {
	r := newRig(t, Options{})
	var recorded string
	event.Subscribe(r.server.Bus(), func(app.Ticked) {
		recorded += fmt.Sprint(ecs.ReadResource[input.Map](r.server.w).Latest().Players)
	})
	ann := r.join(JoinOptions{Key: annsKey})
	r.run(20)
	lock := r.server.match().locks.of(0)
	if lock == "" || !strings.Contains(recorded, lock) || strings.Contains(recorded+lock, annsKey) || ann.match().locks.of(0) != "" {
		t.Errorf("the lock is %q, and the input %s", lock, recorded)
	}
	ann.quit()
	reader := r.join(JoinOptions{Key: lock})
	if r.run(20); reader.Player != 1 {
		t.Error("the lock opened the seat")
	}
}

func TestASeatLeftOnPurposeIsFreedAtOnce(t *testing.T) {
	for interrupted, want := range map[bool]string{false: "[{0 false} {0 true}]", true: "[{0 false}]"} {
		r := newRig(t, Options{})
		leaves, c := collect[Left](r.server), r.join(JoinOptions{})
		r.run(20)
		must(t, onlineMatch{c.match()}.Finish(interrupted))
		c.quit()
		if r.run(3); fmt.Sprint(*leaves) != want || r.server.Dropped != 0 {
			t.Errorf("interrupted %t: the rules heard %v", interrupted, *leaves)
		}
	}
}

func TestSilentConnectionsKeepNoPlayerOut(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{})
	for range 10 {
		for range maxWaiting - 1 {
			r.hub.Dial()
		}
		r.run(1)
	}
	if !c.Connected {
		t.Error("the player is still outside")
	}
}

func TestASilentConnectionMakesRoomBeforeAnOlderOneThatHasSpoken(t *testing.T) {
	r := newRig(t, Options{})
	c := r.join(JoinOptions{})
	r.run(1)
	c.asleep = true // as it makes its level from the seed
	r.run(2)
	first := c.conn
	for range 3 {
		for range maxWaiting {
			r.hub.Dial()
		}
		r.run(1)
	}
	if r.server.Clients != 0 {
		t.Fatal("the player was in before the flood")
	}
	c.asleep = false
	r.run(5)
	if !c.Connected || c.conn != first {
		t.Error("the player lost its place")
	}
}

func TestAClientThatNeverGotInSaysWhy(t *testing.T) {
	r := newRig(t, Options{})
	r.hub.Close()
	c := r.join(JoinOptions{})
	r.run(5)
	if err := (onlineMatch{c.match()}).Finish(false); err == nil || !strings.Contains(err.Error(), "never got in: the connection is closed") {
		t.Error(err)
	}
}

func TestAClientStartsFromTheServersSeed(t *testing.T) {
	levels := map[*ecs.World]int{}
	level := func(a *app.App) error {
		a.Add(app.Startup, "level", func(s *app.Setup) func() {
			random := ecs.RandOf(s)
			return func() { levels[a.World()] = 1 + random.IntN(1e9) }
		})
		return nil
	}
	r := newRig(t, Options{}, level)
	r.server.w.Reseed(5)
	r.run(100)
	c := r.join(JoinOptions{})
	if r.run(20); levels[c.w] == 0 || levels[c.w] != levels[r.server.w] || !c.Connected {
		t.Errorf("the client made level %d, and the server %d", levels[c.w], levels[r.server.w])
	}

	var other ecs.Snapshot // as if another server had taken its place
	stranger := newNode(t, r.game()...)
	stranger.w.Reseed(6)
	must(t, stranger.Start())
	stranger.w.Snapshot(&other)
	r.server.w.Restore(&other)
	c.conn.Close()
	if err := r.try(60); err == nil || !strings.Contains(err.Error(), "another seed") {
		t.Errorf("with a level of another seed, the client got %v", err)
	}
}

func TestAServersRandomNumbersDoNotFollowFromTheSeedThatClientsAreTold(t *testing.T) {
	// deal returns the first number that a tick draws on a server, and the seed that its client has.
	deal := func(repeatable bool) (card, told uint64) {
		cards := map[*ecs.World]uint64{}
		dealer := func(a *app.App) error {
			a.Add(app.PreTick, "deal", func(s *app.Setup) func() {
				random, joins := ecs.RandOf(s), ecs.ReceiverOf[Joined](s)
				return func() {
					for range joins.Read() {
						cards[a.World()] = random.Uint64()
					}
				}
			}, app.After(Admit))
			return nil
		}
		r := &rig{t: t, more: []app.Plugin{dealer}}
		r.server = newNode(t, append(r.game(), Serve(&r.hub, ServeOptions{Repeatable: repeatable}))...)
		r.server.w.Reseed(5)
		r.run(1) // in which the host joins
		card = cards[r.server.w]
		c := r.join(JoinOptions{})
		r.run(20)
		return card, c.w.Seed()
	}
	first, told := deal(false)
	if second, _ := deal(false); first == second || told != 5 {
		t.Errorf("two servers of seed 5 drew %d and %d, and a client was told %d", first, second, told)
	}
	first, _ = deal(true)
	if second, _ := deal(true); first != second || first == 0 {
		t.Errorf("two repeatable servers drew %d and %d", first, second)
	}
}

func TestNoPlayerIsNotRemote(t *testing.T) {
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(Plugin(Options{})); err != nil {
		t.Fatal(err)
	}
	if IsRemote(a.World(), -1) { // which is Session.Player on a dedicated server
		t.Error("player -1 is remote")
	}
}
