package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
)

// maxListed is the most rooms in a list.
const maxListed = 100

var (
	errNoRoom    = errors.New("there is no room with that code")
	errDirectory = errors.New("the list of rooms cannot be reached: try again soon")
)

// roomRequest is one request, on its way to an answer.
type roomRequest struct {
	lobby.Request
	from caller
	// attach gives a member the request's connection, under the server's lock.
	attach func(*member)
	// placed says that attach has been called. Whatever else there is to say then goes to the member.
	placed bool
	// lobbyless says that the client knows of no lobby, and so cannot be sent on.
	lobbyless bool
	// openedElsewhere is how many rooms on other servers were opened from its address.
	openedElsewhere int
}

// answer handles a connection's first request. The reply counts only if the player was not placed.
func (s *Rooms) answer(ctx context.Context, v *roomRequest) (lobby.Reply, error) {
	if err := s.limits.try(v.from); err != nil {
		return lobby.Reply{}, err
	}
	if v.Verb == lobby.VerbResume {
		return lobby.Reply{}, s.resume(v)
	}
	if err := s.checkRequest(ctx, v); err != nil {
		return lobby.Reply{}, err
	}
	var server string
	var err error
	switch v.Verb {
	case lobby.VerbList:
		return s.list(ctx, v.Options), nil
	case lobby.VerbJoin, lobby.VerbEnter:
		server, err = s.join(ctx, v)
	case lobby.VerbOpen, lobby.VerbQuick:
		v.Code = ""
		server, err = s.place(ctx, v, v.lobbyless)
	default:
		err = fmt.Errorf("the server does not know the request %.20q", v.Verb)
	}
	return lobby.Reply{Goto: server}, err
}

func (s *Rooms) checkRequest(ctx context.Context, v *roomRequest) error {
	if v.Protocol != lobby.Protocol {
		return fmt.Errorf("the server's lobby speaks protocol %d, and the client's %d", lobby.Protocol, v.Protocol)
	}
	if s.options.Token != "" {
		given, own := sha256.Sum256([]byte(v.Token)), sha256.Sum256([]byte(s.options.Token))
		right := subtle.ConstantTimeCompare(given[:], own[:]) == 1
		if err := s.guess(v.from, right); err != nil || !right {
			return cmp.Or(err, errors.New("the token is wrong or missing"))
		}
	}
	if v.Game != s.options.Game.Name {
		return fmt.Errorf("the server runs %q, and the client %.80q", s.options.Game.Name, v.Game)
	}
	if s.options.CheckTicket != nil {
		if err := s.guess(v.from, true); err != nil { // so that a guesser costs the hook nothing
			return err
		}
		// The hook sees the name as it will be shown, so that no other can pass for it.
		err := s.options.CheckTicket(ctx, online.Ticket{Text: v.Ticket, Name: s.options.Game.CleanName(v.Name, 0), Address: v.from.address})
		if err := cmp.Or(s.guess(v.from, err == nil), err); err != nil {
			return err
		}
	}
	return v.Options.Check(s.options.Game.Players)
}

func (s *Rooms) resume(v *roomRequest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.members[v.Pass]
	if m == nil {
		return errors.New("the room has closed, or has given your place away")
	}
	s.seat(v, m)
	return nil
}

func (s *Rooms) seat(v *roomRequest, m *member) {
	v.attach(m)
	v.placed = true
	s.changed(m.room)
}

// enter puts a player in a room. The caller holds the lock.
func (s *Rooms) enter(r *room, v *roomRequest) error {
	m, err := s.addMember(r, v.Request)
	if err == nil {
		r.chosen = r.chosen || v.Verb != lobby.VerbQuick || v.lobbyless
		s.seat(v, m)
	}
	return err
}

func (s *Rooms) list(ctx context.Context, wanted lobby.Options) lobby.Reply {
	var rooms []lobby.Listing
	for _, offer := range s.options.Directory.Ask(ctx, Wish{List: true, Options: wanted}) {
		rooms = append(rooms, offer.Rooms...)
	}
	return lobby.Reply{Rooms: fullestListed(rooms)}
}

func (s *Rooms) directoryFailed(err error) error {
	s.log.Warn("the directory has failed", "cause", err.Error())
	return errDirectory
}

// suits reports whether a room is public, and has the size and the properties that are wanted.
func suits(has, wanted lobby.Options) bool {
	for name, value := range wanted.Properties {
		if own, ok := has.Properties[name]; !ok || own != value {
			return false
		}
	}
	return !has.Private && (wanted.Size == 0 || wanted.Size == has.Size)
}

// join puts a player in the room with a code, or returns the other server that has it.
func (s *Rooms) join(ctx context.Context, v *roomRequest) (server string, err error) {
	v.Code, err = lobby.CleanCode(v.Code)
	if err != nil {
		return "", err
	}
	v.Code = asCode(v.Code)
	s.mu.Lock()
	here := s.rooms[v.Code] != nil
	s.mu.Unlock()
	if !here {
		server, err = s.options.Directory.Find(ctx, v.Code)
		if err != nil {
			return "", s.directoryFailed(err)
		}
	}

	// To open a room under a name tells that it was free, so that is a guess too if it could be a private code.
	if v.Verb == lobby.VerbJoin || hasCodeForm(v.Code, privateCodeLength) {
		if err := s.guess(v.from, here || server != ""); err != nil {
			return "", err
		}
	}
	if server != "" && server != s.options.Advertise {
		return server, nil
	}
	if v.Verb == lobby.VerbEnter {
		v.Options.Private = true // whoever knows the name may come, and nobody else
		return s.place(ctx, v, here)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.rooms[v.Code]; r != nil {
		return "", s.enter(r, v)
	}
	return "", errNoRoom
}

// place finds or opens a room for a player, or returns the other server that should, unless it
// has to be here.
func (s *Rooms) place(ctx context.Context, v *roomRequest, here bool) (server string, err error) {
	wish := Wish{Quick: v.Verb == lobby.VerbQuick, Options: v.Options, From: v.from.network()}
	if wish.Quick && v.Options.Private {
		return "", errors.New("a quick match cannot be private")
	}
	server = s.choose(ctx, v, wish)
	if server != "" && !here {
		return server, nil
	}
	s.awaitFirstLoad(ctx)

	// Others may enter a new room while its code is being claimed, so those who ask at once meet.
	s.mu.Lock()
	r := s.rooms[v.Code]
	if wish.Quick {
		r = s.fullestSuiting(v.Options)
	}
	isNew := r == nil
	if isNew {
		r, err = s.newRoom(v)
	}
	if err == nil {
		err = s.enter(r, v)
	}
	s.mu.Unlock()
	if err == nil && isNew {
		s.claim(ctx, r)
	}
	return "", err
}

// fullestSuiting returns the room for a quick match, or nil. Of equals it takes the oldest.
func (s *Rooms) fullestSuiting(wanted lobby.Options) (best *room) {
	if s.draining {
		return nil
	}
	for _, r := range s.rooms {
		// A match that waits for nobody may be dropped in on. Others have made up their party.
		dropIn := r.match != nil && !r.options.ReadyCheck && r.options.MinPlayers < r.options.Size
		open := r.match == nil && r.matches == 0 || dropIn
		if !open || len(r.members) >= r.options.Size || !suits(r.options, wanted) || !slices.ContainsFunc(r.members, isPresent) {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(len(r.members), len(best.members)), cmp.Compare(best.number, r.number)) > 0 {
			best = r
		}
	}
	return best
}

func isPresent(m *member) bool { return !m.isAway() }

// newRoom adds a room that has yet to be claimed. The caller holds the lock.
func (s *Rooms) newRoom(v *roomRequest) (*room, error) {
	if err := s.checkCapacity(); err != nil {
		return nil, err
	}
	release, err := s.limits.openRoom(v.from, v.openedElsewhere)
	if err != nil {
		return nil, err
	}
	r := &room{code: v.Code, named: v.Code != "", options: v.Options, number: s.meters.opened.Add(1), release: release}
	for r.code == "" || s.rooms[r.code] != nil {
		r.code = newCode(r.options.Private)
	}
	if v.Verb == lobby.VerbQuick {
		r.options.MinPlayers = cmp.Or(r.options.MinPlayers, r.options.Size)
	}
	r.options.MinPlayers = max(r.options.MinPlayers, 1)
	r.options.Size = cmp.Or(r.options.Size, s.options.Game.Players)
	s.rooms[r.code] = r
	return r, nil
}

// claim enters a new room in the directory. If another server was first with its name, the
// players are sent there.
func (s *Rooms) claim(ctx context.Context, r *room) {
	holder, err := s.options.Directory.Claim(ctx, Entry{Code: r.code, Named: r.named, Server: s.options.Advertise})

	s.mu.Lock()
	defer s.mu.Unlock()
	ours := err == nil && holder == s.options.Advertise
	switch {
	case err != nil:
		s.closeRoom(r, lobby.Reply{Error: s.directoryFailed(err).Error()})
	case !ours && r.named:
		s.closeRoom(r, lobby.Reply{Goto: holder})
	case !ours: // two servers drew one code, so the players ask here again
		s.closeRoom(r, lobby.Reply{Goto: s.options.Advertise})
	case r.closed:
		s.options.Directory.Release(r.code)
	default:
		r.claimed = true
		s.log.Info("room opened", "room", r.label())
		s.changed(r)
	}
}
