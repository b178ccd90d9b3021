package server

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/shoal/shoal/lobby"
)

// Directory knows the rooms of all the servers of one game, and which server should have the
// next. Many goroutines call it at once. Matches never do, so they go on while it fails.
type Directory interface {
	// Attach adds a server, until the function that it returns is called.
	Attach(Host) (detach func(), err error)

	// Claim enters a room, unless another server has one with its code. It returns the
	// address of the server that has the code now.
	Claim(context.Context, Entry) (server string, err error)
	// Update replaces the entry of a room that was claimed, and Release frees its code. They
	// are called under the server's lock, in order, and must not wait.
	Update(Entry)
	Release(Entry)

	// Find returns the address of the server that has a room, or "" if none has.
	Find(ctx context.Context, code string) (server string, err error)
	// List returns the rooms that are not private, in any order.
	List(context.Context) ([]Entry, error)
	// Place asks each server for its [Offer], and returns the address of the [Best], or "" if
	// none can help.
	Place(context.Context, Wish) (server string, err error)
}

// Entry is a room in a [Directory].
type Entry struct {
	lobby.Listing
	// Server is the address that the room's server advertises.
	Server string `json:"server"`
}

// Wish is what a player needs a server for.
type Wish struct {
	// Quick says that an open room will do, if it suits the options.
	Quick   bool          `json:"quick"`
	Options lobby.Options `json:"options"`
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
}

// Host is a server, as a [Directory] sees it. Any goroutine may call it.
type Host interface {
	Offer(Wish) Offer
}

// Best returns the server of the best offer, or "" if none helps: the one with the most players
// waiting, or else the least loaded that would open a room.
func Best(offers []Offer) (server string) {
	offers = slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return o.Waiting == 0 && !o.Accepts })
	if len(offers) == 0 {
		return ""
	}
	return slices.MinFunc(offers, func(a, b Offer) int {
		return cmp.Or(cmp.Compare(b.Waiting, a.Waiting), cmp.Compare(a.Load, b.Load), cmp.Compare(a.Server, b.Server))
	}).Server
}

// MemoryDirectory is the [Directory] of the servers in one process. Its zero value works.
type MemoryDirectory struct {
	mu    sync.Mutex
	rooms map[string]Entry // by code
	hosts []Host
}

// Attach is [Directory.Attach].
func (d *MemoryDirectory) Attach(host Host) (detach func(), _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hosts = append(d.hosts, host)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.hosts = slices.DeleteFunc(d.hosts, func(other Host) bool { return other == host })
	}, nil
}

// Claim is [Directory.Claim].
func (d *MemoryDirectory) Claim(_ context.Context, e Entry) (server string, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if old, taken := d.rooms[e.Code]; taken {
		return old.Server, nil
	}
	if d.rooms == nil {
		d.rooms = map[string]Entry{}
	}
	d.rooms[e.Code] = e
	return e.Server, nil
}

// Update is [Directory.Update].
func (d *MemoryDirectory) Update(e Entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rooms[e.Code] = e
}

// Release is [Directory.Release].
func (d *MemoryDirectory) Release(e Entry) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.rooms, e.Code)
}

// Find is [Directory.Find].
func (d *MemoryDirectory) Find(_ context.Context, code string) (server string, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.rooms[code].Server, nil
}

// List is [Directory.List].
func (d *MemoryDirectory) List(context.Context) ([]Entry, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(d.rooms)), func(e Entry) bool { return e.Options.Private }), nil
}

// Place is [Directory.Place].
func (d *MemoryDirectory) Place(_ context.Context, wish Wish) (server string, _ error) {
	d.mu.Lock()
	hosts := slices.Clone(d.hosts)
	d.mu.Unlock()
	var offers []Offer
	for _, host := range hosts {
		offers = append(offers, host.Offer(wish)) // which takes that server's lock
	}
	return Best(offers), nil
}
