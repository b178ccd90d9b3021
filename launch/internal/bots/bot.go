package bots

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
)

// maxCatchUp is how far a bot catches up after a delay.
const maxCatchUp = 250 * time.Millisecond

// bot is one player. Only its own goroutine touches it, until that has ended.
type bot struct {
	*crowd
	index  int
	name   string
	arrive func() // says that it is in a match, or never will be

	lobby     *lobby.Client // nil if the server has no rooms
	updatedAt time.Time     // of the lobby
	due       time.Time     // of its next tick

	tally
	failure error
}

func (b *bot) run(ctx context.Context) {
	defer b.arrive()
	if b.hasLobby {
		b.failure = b.stayInRoom(ctx)
	} else {
		b.failure = b.play(ctx, b.Address, func() bool { return true })
	}
	if b.failure == nil && b.matches == 0 {
		b.failure = errors.New("no match had begun for it by the end")
	}
}

// stayInRoom gets a room, and plays each of its matches.
func (b *bot) stayInRoom(ctx context.Context) error {
	b.lobby = lobby.NewClient(b.host.Game(), b.dial)
	b.lobby.Settings = lobby.Settings{Server: b.Address, Name: b.name, Token: b.Token, Ticket: b.Ticket}
	defer b.lobby.Leave()
	b.askForRoom(ctx)

	played, readyAfter := 0, -1 // numbers of the room's matches
	for b.lobby.State() != lobby.Idle && sleep(ctx, b.step) {
		b.updateLobby()
		room := b.lobby.Room()
		switch {
		case room == nil:
		case !room.Playing && readyAfter != room.Matches:
			readyAfter = room.Matches
			b.lobby.SetReady(true)
		case room.Playing && played != room.Matches:
			played = room.Matches
			goesOn := func() bool {
				b.updateLobby()
				return b.lobby.State() == lobby.Playing && b.lobby.Room().Matches == played
			}
			if err := b.play(ctx, b.lobby.MatchAddress(), goesOn); err != nil {
				return err
			}
		}
	}
	if errors.Is(b.lobby.Failure(), lobby.ErrStopped) {
		return nil
	}
	return b.lobby.Failure()
}

func (b *bot) askForRoom(ctx context.Context) {
	if !takeTurn(ctx, b.asking) {
		return
	}
	defer func() { <-b.asking }()
	if b.Room != "" {
		b.lobby.Enter(b.Room, b.RoomOptions)
	} else {
		b.lobby.Quick(b.RoomOptions)
	}
	b.updatedAt = time.Now()
	for b.lobby.State() == lobby.Connecting && sleep(ctx, time.Millisecond) {
		b.updateLobby()
	}
}

func (b *bot) updateLobby() {
	now := time.Now()
	b.lobby.Update(min(now.Sub(b.updatedAt), maxCatchUp))
	b.updatedAt = now
}

// setUp returns a client of the match at an address, or nil if the context has ended.
func (b *bot) setUp(ctx context.Context, address string) (*app.App, error) {
	if !takeTurn(ctx, b.settingUp) {
		return nil, nil
	}
	defer func() { <-b.settingUp }()
	a, err := b.NewApp()
	if err != nil {
		return nil, err
	}
	options := b.Options.Options
	options.Address = address
	options.Name = b.name
	options.Seed += uint64(b.index)
	if err := cmp.Or(a.Use(b.Input(b.index)), online.MatchOf(a.World()).Join(options)); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// play runs a new copy of the game in a match, tick by tick, for as long as both go on.
func (b *bot) play(ctx context.Context, address string, goesOn func() bool) error {
	a, err := b.setUp(ctx, address)
	if a == nil {
		return err
	}
	defer a.Close()
	defer a.Quit() // so that it gives up its seat
	meter := online.MatchOf(a.World()).(online.TrafficMeter)
	watch := watch{step: b.step}
	b.due = time.Now()
	for ctx.Err() == nil && !a.Done() && goesOn() {
		began := time.Now()
		if err := a.Play(); err != nil {
			return err
		}
		traffic := meter.Traffic()
		if traffic.Connected && !watch.admitted {
			watch.admitted = true
			b.matches++
			b.arrive()
		}
		tick := watch.observe(traffic, began)
		tick.behind = b.awaitTick()
		if b.measuring.Load() {
			b.add(tick)
		}
	}
	return nil
}

// awaitTick waits until the next tick is due, and reports whether the bot is too late for that.
func (b *bot) awaitTick() (behind bool) {
	b.due = b.due.Add(b.step)
	wait := time.Until(b.due)
	if wait < -maxCatchUp {
		b.due = time.Now()
	}
	time.Sleep(wait)
	return wait < 0
}
