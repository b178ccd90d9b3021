// Package rooms measures a server of many small Lua matches on one core, over the loopback, and
// the same game on Colyseus.
package rooms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/lobby"
)

const (
	tickRate   = 60
	updateRate = 20
	matches    = 500
	// peerMatches is a load that both servers carry in full, so that neither saves time by falling behind.
	peerMatches = 100
)

// Rows returns the benchmarks of rooms.
func Rows() []harness.Row {
	full := sync.OnceValues(measureFull)
	return []harness.Row{
		{Name: "Lua duels that one core takes", Unit: "matches", Target: harness.AtLeast(matches), Measure: func() (harness.Result, error) {
			f, err := full()
			return harness.Result{Value: f.matches, Note: "until the server refuses more, or has 500"}, err
		}},
		{Name: "those duels' ticks on time", Unit: "%", Target: harness.AtLeast(99), Measure: func() (harness.Result, error) {
			f, err := full()
			return harness.Result{Value: 100 * f.onTime, Note: fmt.Sprintf("%.0f%% of the core; %.1f updates a second", 100*f.busy, f.updates)}, err
		}},
		{Name: "those duels' memory", Unit: "MB each", Target: harness.AtMost(1), Measure: func() (harness.Result, error) {
			f, err := full()
			return harness.Result{Value: f.resident / f.matches / 1e6, Note: "resident, over that of the empty server"}, err
		}},
		{Name: "players for a second of CPU", Unit: "Colyseus", Target: harness.AtLeast(2), Measure: besideColyseus},
		{Name: "10,000 rooms opened and closed", Unit: "B a room", Target: harness.AtMost(100), Measure: churn},
	}
}

// site is a server with its players.
type site struct {
	*process
	*crowd
}

func (s site) close() {
	s.crowd.close()
	s.process.stop()
	pin(fmt.Sprint("0-", runtime.NumCPU()-1))
}

// pin keeps this process, and so the bots, on some cores.
func pin(cores string) {
	_ = exec.Command("taskset", "--all-tasks", "--pid", "--cpu-list", cores, strconv.Itoa(os.Getpid())).Run() // they only move more without it
}

func fill(p *process, matches int, join func(context.Context, string, *bot) error) (site, error) {
	pin("1")
	c, err := gather(2*matches, func(ctx context.Context, b *bot) error { return join(ctx, p.Address, b) })
	if err != nil {
		site{p, new(crowd)}.close()
	}
	return site{p, c}, err
}

// watch returns, for a while, the share of its core that a server uses, and how many updates a
// player gets in a second.
func (s site) watch(length time.Duration) (busy, updates float64, _ error) {
	before, _ := s.updates() // a loss lasts
	start := time.Now()
	cpu := s.cpu()
	time.Sleep(length)
	cpu = s.cpu() - cpu
	elapsed := time.Since(start).Seconds()
	after, err := s.updates()
	return cpu.Seconds() / elapsed, float64(after-before) / elapsed / float64(s.players()), err
}

type fullServer struct{ matches, onTime, busy, updates, resident float64 }

func measureFull() (f fullServer, _ error) {
	const length = 5 * time.Second
	t, err := recordTape()
	if err != nil {
		return f, err
	}
	p, err := startShoal(matches)
	if err != nil {
		return f, err
	}
	empty, emptyErr := p.metrics()
	s, err := fill(p, matches, t.joinShoal)
	if err != nil {
		return f, err
	}
	defer s.close()
	f.matches = float64(s.players() / 2)
	time.Sleep(2 * time.Second)

	start := time.Now()
	before, beforeErr := s.metrics()
	f.busy, f.updates, err = s.watch(length)
	after, afterErr := s.metrics()
	grown := func(name string) float64 { return after[name] - before[name] }
	// A tick that was due and never ran is not on time either.
	due := max(time.Since(start).Seconds()*tickRate*f.matches-3*f.matches, grown("shoal_ticks_total"))
	f.onTime = (grown("shoal_ticks_total") - grown("shoal_late_ticks_total")) / due
	f.resident = after["process_resident_memory_bytes"] - empty["process_resident_memory_bytes"]
	return f, cmp.Or(err, emptyErr, beforeErr, afterErr)
}

func besideColyseus() (result harness.Result, _ error) {
	const turns = 5
	p, err := startColyseus()
	if err != nil {
		return result, err
	}
	theirs, err := fill(p, peerMatches, joinColyseus)
	if err != nil {
		return result, err
	}
	defer theirs.close()
	time.Sleep(2 * time.Second) // for its compiler
	if err := theirs.pause(); err != nil {
		return result, err
	}
	t, err := recordTape()
	if err == nil {
		p, err = startShoal(peerMatches)
	}
	if err != nil {
		return result, err
	}
	ours, err := fill(p, peerMatches, t.joinShoal)
	if err != nil {
		return result, err
	}
	defer ours.close()

	var ratios, ourShares, theirShares []float64
	for range turns {
		our, ourErr := ours.turn()
		their, theirErr := theirs.turn()
		if err := cmp.Or(ourErr, theirErr); err != nil {
			return result, err
		}
		ratios = append(ratios, their/our)
		ourShares = append(ourShares, our)
		theirShares = append(theirShares, their)
	}
	if ours.players() != theirs.players() {
		return result, harness.Skip("the server took only %d players", ours.players())
	}
	note := fmt.Sprintf("%.0f against %.0f, with %d matches", 2*peerMatches/harness.Median(ourShares), 2*peerMatches/harness.Median(theirShares), peerMatches)
	return harness.Result{Value: harness.Median(ratios), Note: note}, nil
}

// pause stops a server and its players, so that the other server has the core.
func (s site) pause() error {
	s.paused.Store(true)
	return s.signal("STOP")
}

// turn lets a server run for a while, and returns the share of its core that it used.
func (s site) turn() (busy float64, _ error) {
	if err := s.signal("CONT"); err != nil {
		return 0, err
	}
	s.paused.Store(false)
	time.Sleep(500 * time.Millisecond) // to catch up
	busy, updates, err := s.watch(time.Second)
	if err == nil && updates < 0.9*updateRate {
		err = fmt.Errorf("a server fell behind, with %.1f updates a second", updates)
	}
	return busy, cmp.Or(err, s.pause())
}

// churn returns how much the heap has grown for each room, from the first thousand to the last.
func churn() (result harness.Result, _ error) {
	const rooms, warmUp, atOnce = 10_000, 1000, 20
	p, err := startShoal(matches)
	if err != nil {
		return result, err
	}
	defer p.stop()
	var first, last map[string]float64
	for opened := atOnce; opened <= rooms; opened += atOnce {
		results := make(chan error)
		for range atOnce {
			go func() { results <- visit(p.Address) }()
		}
		for range atOnce {
			err = cmp.Or(err, <-results)
		}
		if err == nil && opened == warmUp {
			first, err = p.atRest()
		}
		if err != nil {
			return result, err
		}
	}
	last, err = p.atRest()
	const heap, goroutines = "go_memstats_heap_alloc_bytes", "go_goroutines"
	if err == nil && last[goroutines] > first[goroutines]+2 { // a scrape has a few of its own
		err = fmt.Errorf("the goroutines have grown from %v to %v", first[goroutines], last[goroutines])
	}
	note := fmt.Sprintf("the heap from %.1f to %.1f MB, and goroutines from %v to %v", first[heap]/1e6, last[heap]/1e6, first[goroutines], last[goroutines])
	return harness.Result{Value: max(last[heap]-first[heap], 0) / (rooms - warmUp), Note: note}, err
}

// visit opens a room, and leaves it once its match has begun.
func visit(address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	b := new(bot)
	defer b.close()
	line, err := b.ask(ctx, address, lobby.Request{Verb: lobby.VerbOpen})
	if err == nil {
		_, err = awaitMatch(ctx, line)
	}
	if err == nil {
		err = line.Write(ctx, websocket.MessageText, []byte(`{"verb":"leave"}`))
	}
	if err == nil {
		b.listen(line, 0)
	}
	return err
}

// atRest returns a server's metrics once it has no rooms, and has collected its garbage, which
// it does when it has been empty for a moment.
func (p *process) atRest() (map[string]float64, error) {
	for range 30 {
		time.Sleep(2 * time.Second)
		values, err := p.metrics()
		if err != nil || values["shoal_rooms"]+values["shoal_matches"] == 0 {
			return values, err
		}
	}
	return nil, errors.New("the rooms did not close")
}
