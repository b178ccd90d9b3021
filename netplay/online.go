package netplay

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/online"
)

// onlineMatch is the [online.Match] that [Plugin] offers. It plays over WebSockets.
type onlineMatch struct{ *match }

func linkOf(o online.Options) Link { return Link{Lag: o.Lag, Jitter: o.Jitter, Seed: o.Seed} }

func (m onlineMatch) Join(o online.Options) error {
	var last *socket
	dial := func() Conn {
		last = dialSocket(o.Address)
		return last
	}
	// The process may end next, so a client's last words are given time to go.
	m.app.OnClose(func() {
		if last != nil && m.session.Player >= 0 {
			<-last.ctx.Done()
		}
	})
	return m.app.Use(Join(dial, JoinOptions{Name: o.Name, Token: o.Token, Key: o.PlayerKey, Claim: o.Claim, Link: linkOf(o), Log: o.Log}))
}

func (m onlineMatch) Finish(interrupted bool) error {
	c := m.client
	if c == nil {
		return nil
	}
	c.keepsSeat = interrupted
	m.app.Quit()
	if c.failure != nil || m.session.Player >= 0 {
		return c.failure
	}
	return fmt.Errorf("this client never got in: %w", cmp.Or(c.lastLoss, errors.New("the server had yet to answer")))
}

func (m onlineMatch) Report() online.Report {
	s := m.session
	return online.Report{
		Role: s.Role.String(), Player: s.Player, Hash: fmt.Sprintf("%016x", Hash(m.world)),
		Corrections: s.Corrections, Sent: s.Sent, Received: s.Received,
	}
}

func (m onlineMatch) IsRemote(e ecs.Entity) bool {
	return m.session.Role == Client && ecs.ReaderOf[Replicated](m.world).Has(e)
}
