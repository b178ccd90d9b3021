package netplay

import (
	"fmt"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/online"
)

// onlineMatch is the [online.Match] that [Plugin] offers. It plays over WebSockets.
type onlineMatch struct{ *match }

func linkOf(o online.Options) Link { return Link{Lag: o.Lag, Jitter: o.Jitter, Seed: o.Seed} }

func (m onlineMatch) Join(o online.Options) error {
	dial := func() Conn { return Dial(o.Address) }
	return m.app.Use(Join(dial, JoinOptions{Name: o.Name, Token: o.Token, Key: o.PlayerKey, Link: linkOf(o), Log: o.Log}))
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
