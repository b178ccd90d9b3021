package netplay

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

const tickTime = time.Second / 60

func TestFourClientsOnABadLinkAgreeOnEveryConfirmedHashForTenMinutes(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	testtool.SkipUnderRace(t)
	playOnABadLink(t, 600)
}

func TestFourClientsOnABadLinkAgreeOnEveryConfirmedHash(t *testing.T) { playOnABadLink(t, 15) }

func playOnABadLink(t *testing.T, seconds int) {
	f := newFight(t, Options{})
	for seed := range uint64(4) {
		f.join(JoinOptions{Link: rough}).mash(seed, 30)
	}
	f.run(60 * seconds)
	for _, c := range f.clients {
		f.mustAgree(c, 90)
		rate := c.Received / uint64(seconds)
		t.Logf("%d rollbacks, %d checks, %d bytes a second, %v ahead, round trip %v", c.Rollbacks, c.Checks, rate, c.Delay, c.RoundTrip)
		if c.Rollbacks < uint64(seconds) || c.Checks < uint64(10*seconds) || c.Desyncs > 0 || rate > 4000 {
			t.Errorf("player %d: %+v", c.Player, *c.Session)
		}
	}
	if f.server.tally().Shots < seconds || f.server.Dropped > 0 {
		t.Errorf("%d shots, and %d clients dropped", f.server.tally().Shots, f.server.Dropped)
	}
}

func TestWithoutDatagramsTheSameMessagesGoOnTheStream(t *testing.T) {
	f := newFight(t, Options{})
	f.hub.Datagrams = false
	a, b := f.join(JoinOptions{Link: rough}).mash(1, 10), f.join(JoinOptions{Link: rough}).mash(2, 10)
	f.run(600)
	f.mustAgree(a, 120)
	f.mustAgree(b, 120)
}

func TestOwnInputShowsOnTheNextTickOrAfterTheDelayAndIsNotCorrected(t *testing.T) {
	for _, delay := range []int{0, 3} {
		f := newFight(t, Options{Delay: delay})
		c := f.join(JoinOptions{Link: rough})
		f.run(200)
		rollbacks := c.Rollbacks
		for i := range 20 {
			c.say(t, "now")
			sentAt := c.tick()
			for len(c.tally().Said) == i {
				f.run(1)
			}
			if took := int(c.tick() - sentAt); took < delay+1 || took > delay+2 { // a frame may run two ticks
				t.Errorf("with a delay of %d, a command showed after %d ticks", delay, took)
			}
			f.run(30)
		}
		if late := c.Rollbacks - rollbacks; late > 4 || len(f.server.tally().Said) != 20 {
			t.Errorf("%d corrections, and the server heard %d of 20", late, len(f.server.tally().Said))
		}
	}
}

func TestAMispredictedTickLeavesNoGhostAndPlaysNoSoundTwice(t *testing.T) {
	f := newFight(t, Options{})
	shooter, watcher := f.join(JoinOptions{Link: Link{Lag: 50 * time.Millisecond}}), f.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond}})
	heard := map[*node]int{}
	for _, n := range []*node{f.server, shooter, watcher} {
		n.Add(app.Frame, "listen", func(s *app.Setup) func() {
			bangs := app.EffectsOf(s, func(a, b bang) bool { return a == b })
			return func() { heard[n] += len(bangs.Read()) }
		})
	}
	fireUntil := func(down bool, tick uint64) (ghosts int) {
		ecs.ResourceOf[input.Devices](shooter.w).SetButton(input.KeySpace, down)
		for shooter.tick() < tick {
			f.run(1)
			ghosts = max(ghosts, watcher.tally().Shots-shooter.tally().Shots)
		}
		return ghosts
	}

	// The watcher learns of the press after its tick 200, and of the release after its tick 260.
	fireUntil(false, 199)
	fireUntil(true, 258)
	ghosts := fireUntil(false, 290)
	if ghosts != 1 || watcher.w.Len() != f.server.w.Len() || watcher.tally().Shots != 3 {
		t.Errorf("%d ghosts for a while; then %d shots and %d entities, not %d", ghosts, watcher.tally().Shots, watcher.w.Len(), f.server.w.Len())
	}
	if heard[f.server] != 3 || heard[shooter] != 3 || heard[watcher] != 3+ghosts {
		t.Errorf("of 3 shots the server heard %d, the shooter %d and the watcher %d", heard[f.server], heard[shooter], heard[watcher])
	}
}

func TestTheMixerStartsOneVoiceForATickThatRunsAgain(t *testing.T) {
	noisy := func(a *app.App) error {
		err := a.Use(audio.Plugin(audio.Options{Output: audio.Buffer}))
		sound := audio.Sounds(ecs.ResourceOf[asset.Store](a.World())).Put("tick", audio.NewSound(48000, make([]float32, 48000)))
		a.Add(app.Tick, "chime", func(s *app.Setup) func() {
			plays, clock := ecs.SenderOf[audio.Play](s), ecs.ReadResource[app.Clock](s)
			return func() {
				if clock.Tick == 200 {
					plays.Send(audio.Play{Sound: sound})
				}
			}
		})
		return err
	}
	f := newFight(t, Options{}, noisy)
	f.join(JoinOptions{Link: rough}).mash(1, 2)
	c := f.join(JoinOptions{Link: rough})
	for c.tick() < 201 {
		f.run(1)
	}
	before := c.Rollbacks
	f.run(5)
	reran := c.Rollbacks > before
	f.run(60)
	// Nothing takes the mix, so no voice ends.
	if voices := audio.MixerOf(c.w).Voices(); voices != 1 || !reran {
		t.Errorf("%d voices; the tick ran again: %v", voices, reran)
	}
}

func TestAClockThatRunsTwoPerCentFastOrSlowStaysInStep(t *testing.T) {
	f := newFight(t, Options{})
	rates := []float64{1.02, 0.98}
	for seed := range rates {
		f.join(JoinOptions{Link: rough}).mash(uint64(seed), 20).asleep = true
	}
	for tick := range 2400 {
		f.run(1)
		for i, c := range f.clients {
			must(t, c.Frame(time.Duration(rates[i]*float64(tickTime))))
			if lead := int(c.tick() - f.server.tick()); tick > 200 && (lead < 4 || lead > 12) {
				t.Fatalf("at a rate of %v, the client is %d ticks ahead at tick %d", rates[i], lead, tick)
			}
		}
	}
	for _, c := range f.clients {
		f.mustAgree(c, 90)
	}
}

func TestAPeerThatStallsForFiveSecondsCatchesUpWhileTheRestPlayOn(t *testing.T) {
	f := newFight(t, Options{})
	stalled, other := f.join(JoinOptions{Link: rough}).mash(1, 20), f.join(JoinOptions{Link: rough}).mash(2, 20)
	f.run(200)
	stalled.asleep = true
	before := other.tick()
	f.run(300)
	if ran := other.tick() - before; ran < 295 || ran > 305 {
		t.Errorf("the other ran %d ticks of 300", ran)
	}
	stalled.asleep = false
	stalled.say(t, "back")
	f.run(150)
	f.mustAgree(stalled, 90)
	f.mustAgree(other, 90)
	if lead := int(stalled.tick() - f.server.tick()); lead < 4 || lead > 20 || !slices.Equal(f.server.tally().Said, []string{"back"}) {
		t.Errorf("it is %d ticks ahead, and the server heard %q", lead, f.server.tally().Said)
	}
}

func TestLateJoinersReconnectersAndSpectatorsGetTheWorldBySnapshot(t *testing.T) {
	type ballast struct{ Values []uint64 } // so that it takes more pieces than may be on their way
	f := newFight(t, Options{Spectators: 1}, func(a *app.App) error {
		ecs.ResourceOf[ballast](a.World())
		return nil
	})
	first := f.join(JoinOptions{Link: rough}).mash(1, 10)
	f.run(200)
	late := f.join(JoinOptions{Link: rough}).mash(2, 10)
	spectator := f.join(JoinOptions{Link: rough, Spectate: true}).mash(3, 10)
	f.run(100)
	first.conn.Close()
	f.run(300)
	f.mustAgree(late, 290)
	f.mustAgree(spectator, 290)
	f.mustAgree(first, 450)
	if first.Player != 0 || late.Player != 1 || spectator.Player != -1 || spectator.Rollbacks > 0 || len(f.server.match().roster.Seats) != 2 {
		t.Errorf("seats %d, %d and %d; the spectator rolled back %d times", first.Player, late.Player, spectator.Player, spectator.Rollbacks)
	}

	// The server loads a large world.
	large := ecs.ResourceOf[ballast](f.server.w)
	for random := ecs.RandOf(f.server.w); len(large.Values) < 160_000; {
		large.Values = append(large.Values, random.Uint64())
	}
	must(t, f.server.Restore(func(*ecs.World) error { return nil }))
	f.run(90)
	for _, c := range f.clients {
		if c.Desyncs > 0 || !slices.Equal(ecs.ResourceOf[ballast](c.w).Values, large.Values) {
			t.Errorf("player %d lacks the loaded world, after %d desyncs", c.Player, c.Desyncs)
		}
	}

	f.join(JoinOptions{Spectate: true})
	if err := f.try(10); err == nil || !strings.Contains(err.Error(), "no room for another spectator") {
		t.Errorf("a second spectator got %v", err)
	}
}

func TestWhenTheServerStopsEachClientEndsOnItsLastTick(t *testing.T) {
	f := newFight(t, Options{})
	f.join(JoinOptions{Link: rough}).mash(1, 5)
	f.join(JoinOptions{Link: rough, Spectate: true})
	f.run(200)
	f.server.quit()
	f.run(60)
	for _, c := range f.clients {
		if !c.Done() || c.w.Hash() != f.server.w.Hash() || len(f.hashes[c]) == 0 || f.hashes[c][200] != 0 {
			t.Errorf("player %d is at tick %d, and done: %t", c.Player, c.tick(), c.Done())
		}
	}
}

// playTape plays a recording on a game of its own, and returns the ticks played and the fault.
func (f *fight) playTape(data []byte) (uint64, error) {
	recording, err := replay.Decode(data)
	must(f.t, err)
	n := newNode(f.t, f.game()...)
	player, err := replay.Play(n.App, recording, replay.PlayOptions{Worlds: ecs.ResourceOf[save.Saves](n.w)})
	must(f.t, err)
	must(f.t, n.Step(int(recording.Ticks)))
	return player.Played(), player.Err()
}

func TestADesyncNamesTheTickAndTheTypesLeavesARecordingAndIsMended(t *testing.T) {
	f := newFight(t, Options{})
	var log bytes.Buffer
	c := f.join(JoinOptions{Link: Link{Lag: 150 * time.Millisecond}, Log: slog.New(slog.NewTextHandler(&log, nil))})
	c.Add(app.Tick, "stray", func(s *app.Setup) func() {
		total, clock := ecs.ResourceOf[tally](s), ecs.ReadResource[app.Clock](s)
		return func() {
			if clock.Tick == 150 {
				total.Shots++
			}
		}
	})
	var tape []byte
	event.Subscribe(c.Bus(), func(d replay.Diverged) {
		var err error
		tape, err = d.Tape.Encode(c.App, replay.Header{})
		must(t, err)
	})
	f.run(400)
	f.mustAgree(c, 200)
	if c.Desyncs != 1 || f.server.Desyncs != 1 || !strings.Contains(log.String(), `tick=150 differs="resource tally"`) {
		t.Errorf("%d desyncs, with the log:\n%s", c.Desyncs, &log)
	}

	// The recording ends with the server's hashes, which a sound game meets.
	if played, err := f.playTape(tape); played < 100 || err != nil {
		t.Errorf("played %d ticks of the recording: %v", played, err)
	}
}

func TestARecordingOfAMatchHoldsConfirmedInputOnEveryMachine(t *testing.T) {
	f := newFight(t, Options{})
	c := f.join(JoinOptions{Link: rough}).mash(1, 8)
	f.join(JoinOptions{Link: rough}).mash(2, 8)
	for c.Awaiting() {
		f.run(1)
	}
	var files [2]bytes.Buffer
	var recorders []*replay.Recorder
	for i, n := range []*node{f.server, c} {
		recorder, err := replay.Record(n.App, &files[i], replay.RecordOptions{HashEvery: 1, Worlds: ecs.ResourceOf[save.Saves](n.w)})
		must(t, err)
		recorders = append(recorders, recorder)
	}
	f.run(200)
	c.conn.Close()
	f.run(300)
	for i, recorder := range recorders {
		must(t, recorder.Close())
		if played, err := f.playTape(files[i].Bytes()); played < 300 || err != nil || c.Rollbacks == 0 {
			t.Errorf("recording %d played %d ticks, after %d rollbacks: %v", i, played, c.Rollbacks, err)
		}
	}
}

func TestASaveHoldsTheConfirmedWorldOfItsOwnTick(t *testing.T) {
	f := newFight(t, Options{}, func(a *app.App) error {
		ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(t.TempDir())
		a.Add(app.Tick, "autosave", func(s *app.Setup) func() {
			saves, clock := ecs.ResourceOf[save.Saves](s), ecs.ReadResource[app.Clock](s)
			return func() {
				if clock.Tick > 100 && clock.Tick%37 == 0 {
					saves.SaveLater(fmt.Sprint("at", clock.Tick))
				}
			}
		})
		return nil
	})
	c := f.join(JoinOptions{Link: rough})
	f.join(JoinOptions{Link: rough}).mash(2, 30)
	written := 0
	event.Subscribe(c.Bus(), func(save.Outcome) { written++ })
	f.run(300)
	ecs.ResourceOf[save.Saves](c.w).SaveLater("menu")
	f.run(20)

	load := func(from *node, slot string) *node {
		n := newNode(t, f.game()...)
		saves := ecs.ResourceOf[save.Saves](n.w)
		saves.Storage = ecs.ResourceOf[save.Saves](from.w).Storage
		must(t, saves.Load(slot))
		return n
	}
	for tick := 111; tick < 300; tick += 37 {
		if slot := fmt.Sprint("at", tick); load(c, slot).w.Hash() != load(f.server, slot).w.Hash() {
			t.Errorf("the client's save %s differs from the server's", slot)
		}
	}
	if tick := load(c, "menu").tick(); written != 7 || tick > 301 || tick < 280 {
		t.Errorf("%d saves, and the menu's is of tick %d", written, tick)
	}
	f.mustAgree(c, 90)
}

func TestPausesAndRewindsOnEitherEndLeaveTheMatchInStep(t *testing.T) {
	f := newFight(t, Options{})
	c := f.join(JoinOptions{Link: rough}).mash(1, 10)
	f.run(100)
	for _, n := range []*node{f.server, c} {
		n.Pace().Paused = true
		f.run(60 * 15)
		if c.Paused != (n == f.server) || f.server.Clients != 1 {
			t.Fatalf("the client is told of a pause: %t, and %d are connected", c.Paused, f.server.Clients)
		}
		n.Pace().Paused = false
		f.run(200)
		f.mustAgree(c, f.server.tick()-120)
	}
	for _, n := range []*node{c, f.server} {
		var earlier ecs.Snapshot
		n.w.Snapshot(&earlier)
		f.run(30)
		n.match().restore(&earlier)
		f.run(15)
		clear(f.hashes[c])
		f.run(200)
		f.mustAgree(c, f.server.tick()-120)
	}
	if c.Desyncs > 0 || f.server.Dropped > 0 {
		t.Errorf("%d desyncs, and %d dropped", c.Desyncs, f.server.Dropped)
	}
}
