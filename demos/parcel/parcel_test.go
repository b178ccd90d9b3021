package parcel

import (
	"flag"
	"image/png"
	"os"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/render"
)

var update = flag.Bool("update", false, "write the picture in the docs")

const quota = 3

type game struct {
	*app.App
	t        *testing.T
	round    *round
	session  *netplay.Session
	couriers *ecs.Nodes[courierNode]
	parcels  *ecs.Nodes[parcelNode]
	avatars  *ecs.Nodes[figure]
}

func newGame(t *testing.T, plugins ...app.Plugin) game {
	a, err := shoal.New(Game(demos.Options{Count: quota}), app.Config{Seed: 1, Workers: 1})
	if err == nil {
		t.Cleanup(a.Close)
		err = a.Use(plugins...)
	}
	if err != nil {
		t.Fatal(err)
	}
	w := a.World()
	return game{
		a, t, ecs.ResourceOf[round](w), ecs.ReadResource[netplay.Session](w),
		ecs.NodesOf[courierNode](w), ecs.NodesOf[parcelNode](w), ecs.NodesOf[figure](w, ecs.With[netplay.Avatar]()),
	}
}

func (g game) play(ticks int) {
	for range ticks {
		if err := g.Play(); err != nil {
			g.t.Fatal(err)
		}
	}
}

func (g game) me() courierNode {
	for c := range g.couriers.All() {
		if c.Owner.Player == g.session.Player {
			return c
		}
	}
	return courierNode{}
}

func (g game) key(k input.Control, down bool) {
	ecs.ResourceOf[input.Devices](g.World()).SetButton(k, down)
}

// hand puts the player somewhere, with a parcel.
func (g game) hand(place geom.Vec2, p parcel) {
	*g.me().Position = motion.Position(place)
	ecs.BundleOf[parcelBundle](g.World()).Spawn(parcelBundle{Parcel: p, Position: motion.Position(place)})
	g.play(1)
}

// work presses the keys of a courier who fetches one parcel at a time, and ignores traffic.
func (g game) work() {
	var me ecs.Entity
	var place geom.Vec2
	for f := range g.avatars.All() {
		me, place = f.Entity, geom.Vec2(*ecs.ReaderOf[motion.Position](g.World()).Get(f.Entity))
	}
	target := pad((g.session.Player + g.round.Delivered) % padCount)
	if place.Sub(target).Len() < 20 {
		target.X += 200
	}
	for p := range g.parcels.All() {
		if p.Parcel.Carrier == me && p.Parcel.Height == 1 {
			target = houseOf(p.Parcel.House).mat
		}
	}
	if side := avenues()[int(place.X)/641%2]; target.Y < 300 && place.Y > 280 || target.Y > 300 && place.Y < 370 {
		target = at(side+(640-side)/3, place.Y+geom.Clamp(target.Y-place.Y, -20, 20)) // round the depot
	}
	dir := target.Sub(place)
	g.key(input.KeyLeft, dir.X < -6)
	g.key(input.KeyRight, dir.X > 6)
	g.key(input.KeyUp, dir.Y < -6)
	g.key(input.KeyDown, dir.Y > 6)
}

func TestADeliveryIsScoredByKindComboAndLateness(t *testing.T) {
	g, total := newGame(t), 0
	g.round.Quota = 99
	g.play(1)
	for _, c := range []struct {
		parcel        parcel
		points, combo int
	}{
		{parcel{Kind: letter, Due: 9}, 10, 1},
		{parcel{Kind: express, Due: 9}, 50, 2},
		{parcel{Kind: vase, Due: 9, Broken: true}, 18, 3},
		{parcel{Kind: crate, Due: -6}, 40, 0},
		{parcel{Kind: letter, Due: -60}, 1, 0},
	} {
		g.hand(houseOf(1).mat, c.parcel)
		if g.play(2); g.round.Score != total {
			t.Fatal("the wrong house took a parcel")
		}
		*g.me().Position = motion.Position(houseOf(0).mat)
		g.play(2)
		if total += c.points; g.round.Score != total || g.me().Courier.Score != total || g.me().Courier.Combo != c.combo {
			t.Fatalf("after %+v: %+v, want %d points", c.parcel, *g.me().Courier, total)
		}
	}
}

func TestAThrowDeliversAndAMissBreaksAVase(t *testing.T) {
	for house, want := range map[int]int{5: 25, 4: 0} {
		g := newGame(t)
		g.play(1)
		g.hand(at(520, 475), parcel{Kind: vase, House: house, Due: 9})
		if house == 4 {
			*g.me().Position = motion.Position(at(330, 400))
		}
		g.key(input.KeyE, true)
		g.play(40)
		broken := false
		for p := range g.parcels.All() {
			broken = broken || p.Parcel.Broken
		}
		if g.round.Score != want || broken != (want == 0) || g.me().Courier.Load != 0 {
			t.Errorf("for house %d: %d points, broken %v", house, g.round.Score, broken)
		}
	}
}

func TestTrafficHurtsAndAFallenCourierComesBack(t *testing.T) {
	g := newGame(t)
	g.play(1)
	g.me().Courier.Combo, g.me().Courier.Score = 3, 7
	for tick := 0; g.me().Courier.Hearts > 0; tick++ {
		*g.me().Position = motion.Position(at(400, streets()[0]))
		if g.play(1); tick > 30*second {
			t.Fatal("standing in the street is safe")
		}
	}
	g.play(downTicks + 1)
	if c := g.me(); c.Courier.Hearts != fullHearts || c.Courier.Combo != 0 || c.Courier.Score != 7 || geom.Vec2(*c.Position) != start(0) {
		t.Errorf("%+v at %v", *c.Courier, *c.Position)
	}
}

func TestTheClockEndsARoundAndAnotherBegins(t *testing.T) {
	g := newGame(t)
	if g.play(roundSeconds * second); !g.round.Over || g.parcels.Count() != 0 {
		t.Fatalf("%+v", *g.round)
	}
	if g.play((breakSeconds + 2) * second); g.round.Over || g.parcels.Count() != padCount {
		t.Fatalf("%+v", *g.round)
	}
}

func TestTheGoalCountsThosePresentAndTheHostsPauseStopsTheClock(t *testing.T) {
	var hub netplay.Loopback
	host := newGame(t, netplay.Serve(&hub, netplay.ServeOptions{}))
	guest := newGame(t, netplay.Join(hub.Dial, netplay.JoinOptions{}))
	both := func(ticks int) {
		for range ticks {
			host.play(1)
			guest.play(1)
		}
	}
	both(10)
	host.key(input.KeyEscape, true)
	if both(2 * second); !guest.session.Paused || guest.round.Seconds != roundSeconds || guest.round.Goal != 2*quota {
		t.Errorf("in the pause: %+v", *guest.round)
	}
	guest.Close()
	host.key(input.KeyEscape, false)
	host.play(1)
	host.key(input.KeyP, true)
	if host.play(second); host.round.Seconds != roundSeconds-1 || host.round.Goal != quota {
		t.Errorf("without the guest: %+v", *host.round)
	}
}

func TestEightWinARoundOverBadLinksAndEndAlike(t *testing.T) {
	var hub netplay.Loopback
	var now time.Duration
	server, clients := newGame(t, netplay.Serve(&hub, netplay.ServeOptions{Dedicated: true})), []game(nil)
	for i, name := range []string{"Otter", "Wren", "Fox", "Newt", "Moth", "Hare", "Lynx", "Toad"} {
		clients = append(clients, newGame(t, netplay.Join(hub.Dial, netplay.JoinOptions{Name: name, Link: netplay.Link{
			Lag: 150 * time.Millisecond, Jitter: 40 * time.Millisecond, Stall: 400 * time.Millisecond, StallEvery: 10 * time.Second,
			Seed: uint64(i), Now: func() time.Duration { return now },
		}})))
	}
	step := func() {
		now += time.Second / second
		for _, c := range clients {
			if c.session.Connected {
				c.work()
			}
			c.play(1)
		}
	}
	for pictured := false; !server.round.Over; step() {
		if server.play(1); *update && !pictured && clients[0].round.Delivered >= 14 {
			pictured = true
			for range 12 {
				server.play(1)
				step()
			}
			clients[0].savePicture("../../docs/images/parcel.png")
		}
	}
	server.Close()
	for range second {
		step()
	}
	for _, c := range clients {
		if !c.Done() || netplay.Hash(c.World()) != netplay.Hash(server.World()) || c.round.Score != server.round.Score {
			t.Errorf("player %d ends with %+v", c.session.Player, *c.round)
		}
		if _, err := render.Screenshot(c.App); err != nil {
			t.Fatal(err)
		}
	}
	if server.round.Delivered < 8*quota {
		t.Errorf("the round was lost: %+v", *server.round)
	}
}

func (g game) savePicture(name string) {
	picture, err := render.Screenshot(g.App)
	if err != nil {
		g.t.Fatal(err)
	}
	file, err := os.Create(name)
	if err != nil {
		g.t.Fatal(err)
	}
	defer file.Close()
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, picture); err != nil {
		g.t.Fatal(err)
	}
}
