package lobby

import (
	"errors"
	"fmt"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/online"
)

// Follow is the name of the system, in phase [app.Poll], that reads the lobby's news, and joins
// and leaves the room's matches.
const Follow = "lobby.follow"

// newsTime is how long the lobby may take to say why a match has ended.
const newsTime = time.Second

// Plugin gives a game a [Client], for [Of]. Use it after netplay.Plugin. Using it again does
// nothing. The run flags --lobby, --name, --token and --ticket replace those settings.
//
// When the room's match begins, the app joins it as a menu would: afterwards it goes on alone,
// with its world as it was before.
func Plugin(settings Settings) app.Plugin {
	return func(a *app.App) error {
		w := a.World()
		if Has(w) {
			return nil
		}
		host, ok := online.MatchOf(w).(online.RoomHost)
		if !ok {
			return online.ErrNoPlugin
		}
		f := &follower{Client: NewClient(host.Game(), host.Dial), host: host}
		f.Settings = settings
		if online.QuotaOf(w).Memory > 0 { // it is the app of a room
			f.Mute()
		}
		ecs.Provide(w, f)
		ecs.Provide(w, f.Client)
		a.Add(app.Poll, Follow, f.system)
		a.OnClose(f.Close)
		return nil
	}
}

// Has reports whether a game uses [Plugin].
func Has(s ecs.Scope) bool { return ecs.HasResource[Client](s) }

// Of returns the client for a per-frame system, and declares a write of it. It is outside the
// simulation, so a tick must not look at it.
func Of(s ecs.Scope) *Client {
	if !Has(s) {
		panic("lobby: Of needs lobby.Plugin")
	}
	return ecs.ResourceOf[Client](s)
}

// follower keeps an app in the match of its client's room.
type follower struct {
	*Client
	host online.RoomHost

	joined matchID       // zero for none
	sole   bool          // the app was started for that match alone, and ends with it
	outFor time.Duration // how long the app has been out of a match that goes on
}

type matchID struct {
	address string
	number  int
}

func (f *follower) current() matchID {
	if f.State() != Playing {
		return matchID{}
	}
	return matchID{f.MatchAddress(), f.room.Matches}
}

func (f *follower) system(s *app.Setup) func() {
	s.World() // the match is not a resource that it could declare
	frame := ecs.ReadResource[app.FrameClock](s)
	return func() {
		f.Update(frame.Delta)
		if !f.sole {
			f.follow(frame.Delta)
		} else if f.failure != nil && !errors.Is(f.failure, ErrStopped) { // of which the match hears itself
			s.Fail(f.failure)
		}
	}
}

// follow joins and leaves matches as the room's begin and end.
func (f *follower) follow(elapsed time.Duration) {
	switch now := f.current(); {
	case now != f.joined:
		f.joined = now
		f.outFor = 0
		if now == (matchID{}) {
			f.host.LeaveRoom()
		} else {
			f.host.JoinRoom(now.address, f.stay.first.Token) // not the settings' own, which a link's server must not get
		}
	case now != matchID{}:
		// A player whom the match has refused or sent away, while it goes on, leaves the room too.
		out, why := f.host.Out()
		f.outFor += min(elapsed, newsTime/10)
		if !out {
			f.outFor = 0
		}
		if f.outFor > newsTime {
			f.Leave()
			f.failure = why
		}
	}
}

// Await enters the room with a name, as ready, and waits until its match is under way. It returns
// the address at which to join that, before the app runs. The app then fails if the room does.
// It is for the run flag --room, and needs [Plugin].
func Await(a *app.App, name string) (address string, _ error) {
	const pause = 2 * time.Millisecond
	f := ecs.ResourceOf[follower](a.World())
	f.sole = true
	f.Enter(name, Options{})
	said := false
	for last := time.Now(); f.State() != Playing; time.Sleep(pause) {
		f.Update(time.Since(last))
		last = time.Now()
		if f.State() == Idle {
			return "", fmt.Errorf("cannot enter the room %q: %w", name, f.failure)
		}
		if f.State() == Waiting && !said {
			said = true
			f.SetReady(true)
			if f.room.Players < f.room.Options.MinPlayers || f.room.Options.ReadyCheck {
				a.Logger().Info("waiting for the room's other players")
			}
		}
	}
	return f.MatchAddress(), nil
}
