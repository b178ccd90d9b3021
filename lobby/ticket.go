package lobby

import (
	"context"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/online"
)

// TicketCheck decides whether a player may use a server of rooms. The error's text is shown to
// that player. Many goroutines call it at once, none of them a match's, so it may ask another
// service for as long as the context lasts.
type TicketCheck func(context.Context, online.Ticket) error

// tickets is the resource, outside the simulation, that holds a game's check.
type tickets struct{ check TicketCheck }

// CheckTickets is the plugin that gives a game its check, in place of any other.
func CheckTickets(check TicketCheck) app.Plugin {
	return func(a *app.App) error {
		if !ecs.HasResource[tickets](a.World()) {
			ecs.Provide(a.World(), new(tickets))
		}
		ecs.ResourceOf[tickets](a.World()).check = check
		return nil
	}
}

// TicketCheckOf returns what was given to [CheckTickets], or nil.
func TicketCheckOf(w *ecs.World) TicketCheck {
	if !ecs.HasResource[tickets](w) {
		return nil
	}
	return ecs.ReadResource[tickets](w).check
}
