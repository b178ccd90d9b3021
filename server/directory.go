package server

import (
	"context"
	"net/netip"
	"slices"
	"sync"

	"github.com/shoal/shoal/lobby"
)

// Directory knows which of a game's servers has each room, and carries their questions to one
// another. Many goroutines call it at once. Matches never do, so they go on while it fails.
type Directory interface {
	// Attach adds a server, until the function that it returns is called.
	Attach(Host) (detach func(), err error)

	// Claim enters a room, unless another server has one with its code. It returns the
	// address of the server that has the code now.
	Claim(context.Context, Entry) (server string, err error)
	// Release frees a code that was claimed. It is called under the server's lock, and must not wait.
	Release(code string)
	// Find returns the address of the server that has a room, or "" if none has.
	Find(ctx context.Context, code string) (server string, err error)

	// Ask returns the offer of each server that can be reached, the caller's own too.
	Ask(context.Context, Wish) []Offer
	// ShareMiss calls [Host.CountMiss] of every server but one. It does not wait.
	ShareMiss(except Host, from netip.Prefix)
}

// Entry is a room in a [Directory].
type Entry struct {
	Code string
	// Named says that a player chose the code, so that others may ask for it at the same time.
	Named bool
	// Server is the address that the room's server advertises.
	Server string
}

// Wish is what a player needs a server for. Without Quick or List, that is a new room.
type Wish struct {
	// Quick says that an open room will do, if it suits the options.
	Quick bool `json:"quick,omitempty"`
	// List asks for the rooms that suit them.
	List    bool          `json:"list,omitempty"`
	Options lobby.Options `json:"options"`
	// From is the player's network, by which limits go.
	From netip.Prefix `json:"from,omitzero"`
}

// Offer is a server's answer to a [Wish].
type Offer struct {
	// Server is the address that it advertises.
	Server string `json:"server"`
	// Waiting is how many players are in its fullest room that suits a quick match.
	Waiting int `json:"waiting"`
	// Accepts says that it would open another room.
	Accepts bool `json:"accepts"`
	// Load is how near it is to its limit of rooms or of CPU time, from 0 to 1.
	Load float64 `json:"load"`
	// Opened is how many of its rooms were opened from the player's network.
	Opened int `json:"opened"`
	// Rooms are its fullest public rooms with a free place, if a list was asked for.
	Rooms []lobby.Listing `json:"rooms,omitempty"`
}

// Host is a server, as a [Directory] sees it. Any goroutine may call it.
type Host interface {
	Offer(Wish) Offer
	// CountMiss counts a wrong code, token or ticket that a network has tried at another server.
	CountMiss(from netip.Prefix)
}

// MemoryDirectory is the [Directory] of the servers in one process. Its zero value works.
type MemoryDirectory struct {
	mu      sync.Mutex
	servers map[string]string // by code
	hosts   []Host            // replaced, never changed
}

// Attach is [Directory.Attach].
func (d *MemoryDirectory) Attach(host Host) (detach func(), _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hosts = append(slices.Clone(d.hosts), host)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.hosts = slices.DeleteFunc(slices.Clone(d.hosts), func(other Host) bool { return other == host })
	}, nil
}

// attached returns the hosts. They take their own locks, so call them without the directory's.
func (d *MemoryDirectory) attached() []Host {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.hosts
}

// Claim is [Directory.Claim].
func (d *MemoryDirectory) Claim(_ context.Context, e Entry) (server string, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if holder, taken := d.servers[e.Code]; taken {
		return holder, nil
	}
	if d.servers == nil {
		d.servers = map[string]string{}
	}
	d.servers[e.Code] = e.Server
	return e.Server, nil
}

// Release is [Directory.Release].
func (d *MemoryDirectory) Release(code string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.servers, code)
}

// Find is [Directory.Find].
func (d *MemoryDirectory) Find(_ context.Context, code string) (server string, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.servers[code], nil
}

// Ask is [Directory.Ask].
func (d *MemoryDirectory) Ask(_ context.Context, wish Wish) (offers []Offer) {
	for _, host := range d.attached() {
		offers = append(offers, host.Offer(wish))
	}
	return offers
}

// ShareMiss is [Directory.ShareMiss].
func (d *MemoryDirectory) ShareMiss(except Host, from netip.Prefix) {
	for _, host := range d.attached() {
		if host != except {
			host.CountMiss(from)
		}
	}
}
