package script

import (
	"errors"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/bind"
)

var errNoLobby = errors.New("call shoal.lobby.enable first, at the top level")

type (
	lobbyOptions struct {
		bind.ByName
		// The address of any of the game's servers, such as "wss://play.example.org". --lobby replaces it.
		Server string
		// The web page that runs the game, for links. In a browser the default is the page itself.
		Page string
	}
	lobbySettings struct {
		bind.ByName
		Server *string
		// What other players see.
		Name *string
		// The server's token, and the ticket for its shoal.lobby.check_ticket.
		Token, Ticket *string
	}
	roomOptions struct {
		bind.ByName
		// What a list of rooms shows.
		Title string
		// Keeps the room out of lists and quick matches.
		Private bool
		// The most players in it. The default is as many as the game allows.
		Size int
		// How many a match waits for. The default is 1, or for a quick match its size.
		MinPlayers int
		// Makes the first match wait until every player is ready.
		ReadyCheck bool
		// The game's own, such as the mode. Numbers become text.
		Properties map[string]string
	}
	// roomInfo is a room, in a list or from inside. Only the latter has members.
	roomInfo struct {
		Code, Title               string
		Players, Size, MinPlayers int
		Private, Playing          bool
		Properties                map[string]string
		Members                   []roomMember
		// How many have begun in it.
		Matches int
	}
	roomMember struct {
		Name             string
		Ready, Away, You bool
	}
)

func (o roomOptions) options() lobby.Options {
	return lobby.Options{Title: o.Title, Private: o.Private, Size: o.Size, MinPlayers: o.MinPlayers, ReadyCheck: o.ReadyCheck, Properties: o.Properties}
}

func infoOf(l lobby.Listing) roomInfo {
	o := l.Options
	return roomInfo{
		Code: l.Code, Title: o.Title, Players: l.Players, Size: o.Size, MinPlayers: o.MinPlayers,
		Private: o.Private, Playing: l.Playing, Properties: o.Properties,
	}
}

func (p *program) lobbyAPI() []bind.Func {
	asking := func(ask func(*lobby.Client, lobby.Options)) func(roomOptions) error {
		return func(o roomOptions) error { return p.useLobby(func(c *lobby.Client) { ask(c, o.options()) }) }
	}
	return append(p.ticketAPI(),
		def("shoal.lobby.enable(options?)", bind.Loading, "Lets the game's menus open and join rooms. Call it after shoal.net.enable.",
			func(o lobbyOptions) error {
				return p.app.Use(lobby.Plugin(lobby.Settings{Server: o.Server, Page: o.Page}))
			}),
		def("shoal.lobby.set(settings)", bind.Framing, "Changes the settings that are given, from the next request on.", p.setLobby),
		def("shoal.lobby.server()", outside, "Returns the address of the server that is asked for rooms, which may be empty.",
			fromLobby(p, func(c *lobby.Client) string { return c.Server })),
		def("shoal.lobby.open(options?)", bind.Framing, "Asks for a new room.", asking((*lobby.Client).Open)),
		def("shoal.lobby.quick(options?)", bind.Framing,
			"Asks for the fullest public room with that size and those properties, or else for a new one.", asking((*lobby.Client).Quick)),
		def("shoal.lobby.join(code)", bind.Framing, "Asks for the room with a code or a link.",
			func(code string) error { return p.useLobby(func(c *lobby.Client) { c.Join(code) }) }),
		def("shoal.lobby.enter(name, options?)", bind.Framing, "Asks for the room with a name, and opens it if there is none.",
			func(name string, o roomOptions) error {
				return p.useLobby(func(c *lobby.Client) { c.Enter(name, o.options()) })
			}),
		def("shoal.lobby.list(options?)", bind.Framing,
			"Asks for the public rooms with a free place, that size and those properties. They come in shoal.lobby.rooms.", asking((*lobby.Client).List)),
		def("shoal.lobby.rooms()", outside, "Returns the last list that has come, fullest first, and whether another is on its way.", p.listedRooms),
		def("shoal.lobby.ready(ready?)", bind.Framing, "Says that the player wants the next match to begin, or with false not. It begins when all do.",
			func(ready *bool) error {
				return p.useLobby(func(c *lobby.Client) { c.SetReady(ready == nil || *ready) })
			}),
		def("shoal.lobby.rematch()", bind.Framing, "Is shoal.lobby.ready. When all have asked, a match that is under way makes way for a new one.",
			func() error { return p.useLobby((*lobby.Client).Rematch) }),
		def("shoal.lobby.leave()", bind.Framing, "Leaves the room and its match, or stops asking for one.",
			func() error { return p.useLobby((*lobby.Client).Leave) }),
		def("shoal.lobby.state()", outside, "Returns \"idle\", \"connecting\", \"waiting\" or \"playing\".",
			fromLobby(p, func(c *lobby.Client) string { return c.State().String() })),
		def("shoal.lobby.room()", outside, "Returns the player's room, or nil.", fromLobby(p, ownRoom)),
		def("shoal.lobby.link()", outside, "Returns what another player can open or paste to come to the room, or nil.",
			fromLobby(p, func(c *lobby.Client) bind.Optional[string] { return found(c.Link(), c.Room() != nil) })),
		def("shoal.lobby.failure()", outside, "Returns why the last request failed or the last room closed, or nil.", fromLobby(p, lobbyFailure)),
		def("shoal.net.property(name)", playing,
			"Returns a property of the match's room, such as its mode, or nil. The rules have it from the first tick on.", in1out1(p.roomProperty)),
	)
}

func (h *host) useLobby(use func(*lobby.Client)) error {
	if !lobby.Has(h.world) {
		return errNoLobby
	}
	use(lobby.Of(h.world))
	return nil
}

func fromLobby[T any](p *program, read func(*lobby.Client) T) bind.Direct {
	return in0out2(func() (value T, _ error) {
		err := p.useLobby(func(c *lobby.Client) { value = read(c) })
		return value, err
	})
}

func (p *program) setLobby(s lobbySettings) error {
	return p.useLobby(func(c *lobby.Client) {
		for setting, given := range map[*string]*string{&c.Server: s.Server, &c.Name: s.Name, &c.Token: s.Token, &c.Ticket: s.Ticket} {
			if given != nil {
				*setting = *given
			}
		}
	})
}

func (p *program) listedRooms() (rooms []roomInfo, pending bool, _ error) {
	err := p.useLobby(func(c *lobby.Client) {
		var listed []lobby.Listing
		listed, pending = c.Rooms()
		for _, l := range listed {
			rooms = append(rooms, infoOf(l))
		}
	})
	return rooms, pending, err
}

func ownRoom(c *lobby.Client) *roomInfo {
	room := c.Room()
	if room == nil {
		return nil
	}
	info := infoOf(room.Listing)
	info.Matches = room.Matches
	for _, m := range room.Members {
		info.Members = append(info.Members, roomMember(m))
	}
	return &info
}

func lobbyFailure(c *lobby.Client) bind.Optional[string] {
	if c.Failure() == nil {
		return found("", false)
	}
	return found(c.Failure().Error(), true)
}

func (p *program) roomProperty(name string) bind.Optional[string] {
	if p.network == nil {
		return found("", false)
	}
	return found(ecs.ReadResource[netplay.Roster](p.world).Property(name))
}
