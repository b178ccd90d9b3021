package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/shoal/shoal/server"
)

const (
	// entryLife is how long NATS keeps a room's entry, or the mark of its deletion. It only clears
	// the bucket of what is over. An open room is entered again after a third of it.
	entryLife = 15 * time.Minute
	// refillers is how many rooms are entered at once, so that thousands are inside the time to settle.
	refillers = 16
)

// claim is a room of this server, and what NATS knows of it. It is replaced, never changed.
type claim struct {
	session   *session // in which it was entered, or nil
	revision  uint64
	enteredAt time.Time
	contested bool // another server took its code while the two could not hear of each other
}

// holder returns the lease that holds a key, or a zero one, and the revision of any entry there.
func (s *session) holder(ctx context.Context, key string) (_ lease, revision uint64, _ error) {
	entry, err := s.rooms.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return lease{}, 0, nil
	}
	if err != nil {
		return lease{}, 0, err
	}
	var l lease
	if json.Unmarshal(entry.Value(), &l) != nil {
		return lease{}, entry.Revision(), nil //nolint:nilerr // what is no lease holds nothing
	}
	valid, err := s.isValid(ctx, l)
	if !valid {
		l = lease{}
	}
	return l, entry.Revision(), err
}

// enter writes a lease under a key, unless another valid one is there. It returns the one that
// holds the key now. Each write names the revision that it replaces, so of two at once one fails.
func (s *session) enter(ctx context.Context, key string, own lease) (_ lease, revision uint64, err error) {
	for {
		if revision == 0 {
			revision, err = s.rooms.Create(ctx, key, own.encode())
		} else {
			revision, err = s.rooms.Update(ctx, key, own.encode(), revision)
		}
		if !errors.Is(err, jetstream.ErrKeyExists) && !errors.Is(err, jetstream.ErrKeyRevisionMismatch) {
			return own, revision, err
		}
		var holder lease
		holder, revision, err = s.holder(ctx, key)
		if err != nil || holder != (lease{}) && holder != own {
			return holder, 0, err
		}
	}
}

// Claim is [server.Directory.Claim]. While NATS is lost, a room with a code that was drawn at
// random is entered later. One with a name is refused, as another server may have it.
func (d *Directory) Claim(ctx context.Context, e server.Entry) (address string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, d.renewEvery())
	defer cancel()
	key := keyOf(e.Code)
	c := &claim{session: d.session.Load(), enteredAt: time.Now()}
	var holder lease
	err := errDown
	if c.session != nil {
		holder, c.revision, err = c.session.enter(ctx, key, d.own)
	}
	switch {
	case err != nil && e.Named:
		return "", err
	case err != nil:
		c = new(claim)
	case holder != d.own:
		return holder.Server, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rooms[key] = c
	return d.own.Server, nil
}

// Release is [server.Directory.Release].
func (d *Directory) Release(code string) {
	key := keyOf(code)
	d.mu.Lock()
	defer d.mu.Unlock()
	if c := d.rooms[key]; c != nil {
		delete(d.rooms, key)
		go d.remove(key, c)
	}
}

// remove deletes an entry, unless it has been replaced. If that fails, the entry only leads
// players to this server, which knows better.
func (d *Directory) remove(key string, c *claim) {
	if c.session != nil && c.session == d.session.Load() {
		ctx, cancel := context.WithTimeout(d.ctx, d.renewEvery())
		defer cancel()
		_ = c.session.rooms.Delete(ctx, key, jetstream.LastRevision(c.revision))
	}
}

// Find is [server.Directory.Find]. Just after NATS has come back, it waits before it says that
// there is no such room.
func (d *Directory) Find(ctx context.Context, code string) (address string, _ error) {
	for {
		s := d.session.Load()
		if s == nil {
			return "", errDown
		}
		settled := time.Now().After(s.settledAt)
		holder, _, err := s.holder(ctx, keyOf(code))
		if err != nil || holder.Server != "" || settled {
			return holder.Server, err
		}
		time.Sleep(reconnectWait)
	}
}

// keepRooms enters the rooms that NATS lacks, or will soon forget, until the server detaches.
func (d *Directory) keepRooms() {
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-d.refill:
		case <-time.After(d.renewEvery()):
		}
		s := d.session.Load()
		var entering sync.WaitGroup
		turns := make(chan struct{}, refillers)
		for key, c := range d.due(s) {
			turns <- struct{}{}
			entering.Go(func() {
				d.enterAgain(s, key, c)
				<-turns
			})
		}
		entering.Wait()
	}
}

func (d *Directory) due(s *session) map[string]*claim {
	d.mu.Lock()
	defer d.mu.Unlock()
	due := map[string]*claim{}
	for key, c := range d.rooms {
		if s != nil && (c.session != s || time.Since(c.enteredAt) > entryLife/3) {
			due[key] = c
		}
	}
	return due
}

// enterAgain replaces a claim. If it fails, the room stays due.
func (d *Directory) enterAgain(s *session, key string, old *claim) {
	if s != d.session.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(d.ctx, d.renewEvery())
	defer cancel()
	holder, revision, err := s.enter(ctx, key, d.own)
	if err != nil {
		return
	}
	c := &claim{session: s, revision: revision, enteredAt: time.Now()}
	if holder != d.own {
		c = &claim{contested: true}
		if !old.contested {
			d.options.Log.Warn("another server has taken a room's code: the room here plays on", "other", holder.Server)
		}
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	switch d.rooms[key] {
	case old:
		d.rooms[key] = c
	case nil: // the room has closed meanwhile
		go d.remove(key, c)
	}
}
