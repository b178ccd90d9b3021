package script

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// ticketBudget is the most work in one check of a ticket, since all wait for one machine.
const ticketBudget = 1_000_000

// ticketInfo is what shoal.lobby.check_ticket's function is given.
type ticketInfo struct {
	// The ticket itself, and the name that the player asks for.
	Text, Name string
	// Where the player is, behind any proxies.
	Address string
	// The real time, in seconds since 1970.
	Now float64
}

func (p *program) ticketAPI() []bind.Func {
	return []bind.Func{
		def("shoal.lobby.check_ticket(check: fun(ticket: {text: string, name: string, address: string, now: number}): (boolean, string?))", bind.Loading,
			"Lets only those use a server of rooms for whom check returns true. A second result tells the player why not.\n"+
				"It runs outside any match.", p.checkTickets),
		def("shoal.lobby.is_signed(text, signature)", bind.Framing,
			"Reports whether a signature is the HMAC-SHA256 of a text, in hexadecimal, under the key that the server has in its environment.", isSigned),
	}
}

// checkTickets gives the app a check that calls a script's function. A server calls that of an app
// which it never runs, so the checks only have to take turns with each other.
func (p *program) checkTickets(check bind.LuaFunction) {
	held := p.Hold("ticket check", check.Value)
	var turn sync.Mutex
	p.plugins = append(p.plugins, lobby.CheckTickets(func(_ context.Context, t online.Ticket) (refusal error) {
		turn.Lock()
		defer turn.Unlock()
		err := p.do(bind.Framing, func(p *program) {
			p.VM.SetBudget(ticketBudget)
			info := ticketInfo{Text: t.Text, Name: t.Name, Address: t.Address.String(), Now: float64(time.Now().Unix())}
			refusal = p.verdict(held.Value(), bind.Show(p.Codec, info))
		})
		if err != nil {
			p.app.Logger().Error("the check of a ticket has failed", "cause", asError(err).Error())
			return errors.New("the ticket could not be checked")
		}
		return refusal
	}))
}

// verdict calls a check, and returns its refusal or nil.
func (p *program) verdict(check, ticket vm.Value) error {
	p.VM.Push(check)
	p.VM.Push(ticket)
	p.VM.CallTop(1, 2)
	reason := p.VM.Pop()
	switch {
	case p.VM.Pop().Truth():
		return nil
	case reason.IsString():
		return errors.New(p.Describe(reason))
	}
	return errors.New("the ticket is wrong or missing")
}

func isSigned(text, signature string) (bool, error) {
	key := os.Getenv("SHOAL_TICKET_KEY")
	if key == "" {
		return false, errors.New("there is no key: set SHOAL_TICKET_KEY where the server runs")
	}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	given, _ := hex.DecodeString(signature) // what it cannot read is wrong
	return len(signature) == 2*sha256.Size && hmac.Equal(given, mac.Sum(nil)), nil
}
