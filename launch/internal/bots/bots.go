// Package bots loads a server with players that nobody steers. [Run] does it all.
//
// Each bot is a whole client of the game, with no window, on a goroutine of its own. So it works
// for any game in either mode, and sends what a player's machine would.
package bots

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
)

const (
	// joinTime is the longest that the measuring waits for all bots to be in a match.
	joinTime = 30 * time.Second
	// maxAsking is how many bots ask a lobby at once.
	maxAsking = 16
	// leaveTime is what the last words of all bots get to reach the server, since the process may end next.
	leaveTime = 250 * time.Millisecond
)

// Options configure [Run].
type Options struct {
	// Options give the address, the token, the seed and what slows each connection.
	online.Options
	// Players is the number of bots, and Time how long they are measured.
	Players int
	Time    time.Duration
	// NewApp sets the game up. Many goroutines call it.
	NewApp func() (*app.App, error)
	// Input returns what steers the app of a bot, which counts from 0.
	Input func(bot int) app.Plugin

	// Room, unless empty, names the room that all enter. Otherwise each asks for a quick match.
	Room        string
	RoomOptions lobby.Options
	Ticket      string
}

// crowd is what the bots of a run share.
type crowd struct {
	Options
	step     time.Duration // of a tick
	hasLobby bool

	asking, settingUp chan struct{} // each holds a value for every bot that does so
	arriving          sync.WaitGroup
	measuring         atomic.Bool

	mu   sync.Mutex
	host online.RoomHost // of an app that never runs
}

// Run has the bots join, and then measures them for a time, or until the context ends. It fails
// only if the game cannot go online. What befalls a bot is in the report.
func Run(ctx context.Context, options Options) (Report, error) {
	sample, err := options.NewApp()
	if err != nil {
		return Report{}, err
	}
	defer sample.Close()
	host, ok := online.MatchOf(sample.World()).(online.RoomHost)
	if !ok {
		return Report{}, online.ErrNoPlugin
	}
	if err := sample.Use(options.Input(0)); err != nil {
		return Report{}, err
	}
	c := &crowd{
		Options: options, host: host, step: time.Second / time.Duration(sample.TickRate()),
		asking: make(chan struct{}, maxAsking), settingUp: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	c.hasLobby = options.Room != "" || c.findLobby(ctx)

	// Start the bots.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	bots := make([]*bot, options.Players)
	var running sync.WaitGroup
	c.arriving.Add(len(bots))
	for i := range bots {
		bots[i] = &bot{crowd: c, index: i, name: fmt.Sprint(cmp.Or(options.Name, "bot"), i+1), arrive: sync.OnceFunc(c.arriving.Done)}
		running.Go(func() { bots[i].run(ctx) })
	}
	go func() {
		running.Wait()
		stop() // nobody is left to measure
	}()

	// Measure once all are in.
	joining, joined := context.WithTimeout(ctx, joinTime)
	go func() {
		c.arriving.Wait()
		joined()
	}()
	<-joining.Done()
	start := time.Now()
	c.measuring.Store(true)
	sleep(ctx, options.Time)
	c.measuring.Store(false)
	took := time.Since(start)

	stop()
	running.Wait()
	time.Sleep(leaveTime)
	return newReport(bots, took), nil
}

func (c *crowd) dial(address string) online.Conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.host.Dial(address)
}

// findLobby reports whether the server has rooms. Its lobby answers any request, if only to refuse it.
func (c *crowd) findLobby(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, joinTime)
	defer cancel()
	conn := c.dial(c.Address + lobby.Path)
	defer conn.Close()
	q := lobby.Request{Verb: lobby.VerbList, Protocol: lobby.Protocol, Game: c.host.Game(), Token: c.Token, Ticket: c.Ticket}
	data, _ := json.Marshal(q) // strings and integers cannot fail
	_ = conn.Send(data)        // the read meets the fault too
	for sleep(ctx, c.step) {
		if reply, err := conn.Receive(); reply != nil || err != nil {
			return err == nil
		}
	}
	return false
}

// sleep reports whether the context has outlasted a wait.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// takeTurn waits for a place among those that a channel counts. It fails if the context ends first.
func takeTurn(ctx context.Context, turns chan struct{}) bool {
	select {
	case <-ctx.Done():
		return false
	case turns <- struct{}{}:
		return true
	}
}
