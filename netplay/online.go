package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/online"
)

// onlineMatch is the [online.Match] that [Plugin] offers. It plays over WebSockets.
type onlineMatch struct{ *match }

func linkOf(o online.Options) Link {
	// A path that loses packets also doubles and reorders some, though fewer.
	return Link{Lag: o.Lag, Jitter: o.Jitter, Loss: o.Loss, Duplication: o.Loss / 4, Reordering: o.Loss / 4, Seed: o.Seed}
}

func (m onlineMatch) Serve(o online.Options) error {
	if err := m.checkNotStarted(); err != nil {
		return err
	}
	return m.listen(o, ServeOptions{Dedicated: o.Dedicated, Name: o.Name, Token: o.Token, Repeatable: o.Repeatable, Link: linkOf(o), Log: o.Log})
}

func (m onlineMatch) Join(o online.Options) error {
	options := JoinOptions{Name: o.Name, Token: o.Token, Claim: o.Claim, Spectate: o.Spectate, Link: linkOf(o), Log: o.Log}
	if o.KeyFor != nil {
		options.Key = o.KeyFor(o.Address, o.Name)
	}
	err := m.app.Use(Join(m.socketDialer(o.Address), options))
	m.session.Address = o.Address
	m.defaults.OnSeed = o.OnSeed
	return err
}

func (m *match) socketDialer(address string) func() Conn {
	return func() Conn {
		m.socket = dialSocket(address)
		if cmp.Or(m.defaults.UDP, m.options.UDP) == noUDP {
			return m.socket
		}
		return withChannel(m.socket, address)
	}
}

// awaitLastWords gives what a client has sent time to go, since the process may end next.
func (m *match) awaitLastWords() {
	if m.socket != nil && (m.client == nil || m.client.admitted) {
		m.socket.awaitEnd()
	}
	if m.lobbySocket != nil {
		m.lobbySocket.awaitEnd()
	}
}

func (s *socket) awaitEnd() {
	select {
	case <-s.ctx.Done():
	case <-time.After(closeTime):
	}
}

func (m onlineMatch) Finish(interrupted bool) error {
	c := m.client
	if c == nil {
		return nil
	}
	c.keepsSeat = interrupted
	m.app.Quit()
	if c.rollback != nil && c.failure == nil {
		c.failure = c.rollback.finish()
	}
	if c.failure != nil || c.admitted || c.before != nil {
		return c.failure
	}
	return fmt.Errorf("this client never got in: %w", cmp.Or(c.lastLoss, errors.New("the server had yet to answer")))
}

func (m onlineMatch) IsConnected() bool { return m.session.Role != Alone }

func (m onlineMatch) IsRollback() bool { return m.session.Rollback }

func (m onlineMatch) Report() online.Report {
	s := m.session
	return online.Report{
		Role: s.Role.String(), Player: s.Player, Hash: fmt.Sprintf("%016x", Hash(m.world)),
		Corrections: s.Corrections, Rollbacks: s.Rollbacks, Checks: s.Checks, Desyncs: s.Desyncs,
		Tick: ecs.ReadResource[app.Clock](m.world).Tick, RoundTripMS: s.RoundTrip.Milliseconds(),
		Datagrams: s.Datagrams, Sent: s.Sent, Received: s.Received,
	}
}

// Screen is [online.Match.Screen]. A spectator sees the screen as local players would.
func (m onlineMatch) Screen(camera ecs.Entity) online.Screen {
	if !m.session.Rollback || m.session.Role == Alone || m.session.Player < 0 {
		return online.AnyScreen
	}
	switch owner := m.owners.Get(camera); {
	case owner == nil:
		return online.AnyScreen
	case owner.Player == m.session.Player:
		return online.OwnScreen
	}
	return online.OtherScreen
}

func (m onlineMatch) IsRemote(e ecs.Entity) bool {
	return m.session.Role == Client && (m.session.Rollback || ecs.ReaderOf[Replicated](m.world).Has(e))
}
