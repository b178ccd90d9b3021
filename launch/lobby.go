package launch

import (
	"cmp"
	"os"

	"github.com/shoal/shoal/lobby"
)

// useLobby gives the game's lobby, if it has or needs one, what the flags say. With --room it
// waits for that room's match, and makes that the one to join.
func (r *run) useLobby() error {
	flags := &r.rooms
	inRoom := flags.room != "" && r.network.join != ""
	if inRoom || r.usesLobby() {
		if err := r.app.Use(lobby.Plugin(lobby.Settings{})); err != nil {
			return err
		}
	}
	w := r.app.World()
	if r.given("serve") && lobby.TicketCheckOf(w) != nil {
		r.app.Logger().Warn("this game checks tickets, but only a server with --rooms asks for them")
	}
	if !lobby.Has(w) {
		return nil
	}

	// The flags and the environment replace the game's own settings.
	c := lobby.Of(w)
	r.lobby = c
	useServer := func(flag, address string) {
		if r.given(flag) {
			c.Server = address
		} else { // it is from a page's address, which anyone can make
			c.UseLinkedServer(address, r.network.Token, flags.ticket)
		}
	}
	if r.given("lobby") || c.Server == "" {
		useServer("lobby", flags.lobby)
	}
	c.Name = cmp.Or(r.network.Name, c.Name)
	c.Token = cmp.Or(r.network.Token, os.Getenv("SHOAL_TOKEN"), c.Token)
	c.Ticket = cmp.Or(flags.ticket, os.Getenv("SHOAL_TICKET"), c.Ticket)
	c.Page = cmp.Or(c.Page, pageAddress())
	if c.KeyFor == nil {
		c.KeyFor = playerKey
	}

	// Then the requests that the flags make.
	if r.playing != nil || r.given("serve") {
		c.Mute()
	}
	if flags.code != "" {
		c.Join(flags.code)
	}
	if !inRoom {
		return nil
	}
	useServer("join", r.network.join)
	address, err := lobby.Await(r.app, flags.room)
	r.network.join = address
	return err
}

// isInLobby reports whether the player is in a room, or waits for a lobby's answer.
func (r *run) isInLobby() bool {
	if r.lobby == nil {
		return false
	}
	_, listing := r.lobby.Rooms()
	return listing || r.lobby.State() != lobby.Idle
}
