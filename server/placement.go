package server

import (
	"cmp"
	"context"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/shoal/shoal/lobby"
)

// This file is a server's part among others: what it offers, and how it chooses among offers.

const (
	// regroupEvery is how often players who wait for a quick match look for others on other servers.
	regroupEvery = time.Second
	// loadSlack is the difference in load that is not worth sending a player on a second time.
	loadSlack = 0.015
)

// Offer is [Host.Offer].
func (s *Rooms) Offer(wish Wish) Offer {
	s.mu.Lock()
	defer s.mu.Unlock()
	offer := Offer{Server: s.options.Advertise, Accepts: s.checkCapacity() == nil, Load: s.fullness(), Opened: s.limits.roomsOf(wish.From)}
	if wish.Quick {
		if r := s.fullestSuiting(wish.Options); r != nil {
			offer.Waiting = len(r.members)
		}
	}
	if wish.List && !s.draining {
		for _, r := range s.rooms {
			if r.claimed && len(r.members) < r.options.Size && suits(r.options, wish.Options) {
				offer.Rooms = append(offer.Rooms, r.listing())
			}
		}
		offer.Rooms = fullestListed(offer.Rooms)
	}
	return offer
}

// fullestListed sorts rooms, and cuts them to the length of a list.
func fullestListed(rooms []lobby.Listing) []lobby.Listing {
	slices.SortFunc(rooms, func(a, b lobby.Listing) int {
		return cmp.Or(cmp.Compare(b.Players, a.Players), cmp.Compare(a.Code, b.Code))
	})
	return rooms[:min(len(rooms), maxListed)]
}

func (o Offer) helps() bool { return o.Waiting > 0 || o.Accepts }

// bestOffer returns the one with the most players waiting, or else the least loaded that would
// open a room. It is zero if none helps.
func bestOffer(offers []Offer) Offer {
	offers = slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return !o.helps() })
	if len(offers) == 0 {
		return Offer{}
	}
	return slices.MinFunc(offers, func(a, b Offer) int {
		if a.Waiting+b.Waiting > 0 { // loads shift, and all servers must agree on where players gather
			return cmp.Or(cmp.Compare(b.Waiting, a.Waiting), cmp.Compare(a.Server, b.Server))
		}
		return cmp.Or(cmp.Compare(a.Load, b.Load), cmp.Compare(a.Server, b.Server))
	})
}

// choose returns the other server that should place a player, or "" for this one. It notes how
// many rooms the player has elsewhere.
func (s *Rooms) choose(ctx context.Context, v *roomRequest, wish Wish) (server string) {
	offers := s.options.Directory.Ask(ctx, wish)
	var own Offer
	for _, offer := range offers {
		if offer.Server == s.options.Advertise {
			own = offer
		} else {
			v.openedElsewhere += offer.Opened
		}
	}
	best := bestOffer(offers)

	// Many may be sent for one place. If the rest opened rooms here, those would draw yet more.
	if v.Hops > 0 && own.helps() {
		for i := range offers {
			offers[i].Waiting = 0
		}
		best = bestOffer(offers)
		if own.Waiting > 0 || v.Hops > 1 || own.Load <= best.Load+loadSlack {
			return ""
		}
	}
	if best.Server == s.options.Advertise {
		return ""
	}
	return best.Server
}

// guess is [limiter.guess], but a miss counts on every server. Otherwise each would add its allowance.
func (s *Rooms) guess(from caller, right bool) error {
	err := s.limits.guess(from, right)
	if err == nil && !right {
		s.options.Directory.ShareMiss(s, from.network())
	}
	return err
}

// CountMiss is [Host.CountMiss].
func (s *Rooms) CountMiss(from netip.Prefix) { s.limits.countMiss(from) }

// regroupUntilStopped brings together players who wait for one kind of quick match on different
// servers. That happens when they ask at the same moment, or while the directory is down.
func (s *Rooms) regroupUntilStopped() {
	for {
		select {
		case <-s.stopped:
			return
		case <-time.After(regroupEvery):
		}
		s.mu.Lock()
		waiting := slices.DeleteFunc(slices.Collect(maps.Values(s.rooms)), func(r *room) bool { return !r.mayMove() })
		s.mu.Unlock()
		for _, r := range waiting {
			s.regroup(r)
		}
	}
}

// mayMove reports whether any suitable room would do as well for all that are in this one.
func (r *room) mayMove() bool {
	waits := r.match == nil && r.matches == 0 && len(r.members) < r.options.MinPlayers
	return waits && r.claimed && !r.closed && !r.chosen && !slices.ContainsFunc(r.members, (*member).isAway)
}

func (s *Rooms) regroup(r *room) {
	select {
	case <-s.stopped:
		return
	default:
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	best := bestOffer(s.options.Directory.Ask(ctx, Wish{Quick: true, Options: r.options}))

	s.mu.Lock()
	defer s.mu.Unlock()
	if r.mayMove() && best.Waiting >= len(r.members) && best.Server != s.options.Advertise {
		s.closeRoom(r, lobby.Reply{Goto: best.Server})
	}
}
