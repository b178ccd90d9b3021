package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// lease stands for one run of one server. It is the value in both buckets.
type lease struct {
	// Server is the address that it advertises, and Run tells it from an earlier one there.
	Server string `json:"server"`
	Run    string `json:"run"`
}

func (l lease) key() string { return keyOf(l.Server) }

func (l lease) encode() []byte {
	data, _ := json.Marshal(l) // strings cannot fail
	return data
}

// session is a stretch of time in which this server's lease has not lapsed.
type session struct {
	servers, rooms jetstream.KeyValue
	revision       uint64 // of the lease
	// settledAt is when the others have had time to enter their rooms. Until then a name that is
	// not in the directory may be in use.
	settledAt time.Time
	end       context.CancelFunc

	mu    sync.Mutex
	heard map[string]time.Time // when each server's lease was last renewed, by key
}

// begin takes the lease, in buckets that it makes if need be, and learns of the other servers.
func (d *Directory) begin(settleTime time.Duration) (_ *session, err error) {
	ctx, end := context.WithCancel(d.ctx)
	timeout := time.AfterFunc(d.options.Lease, end) // the context is the watcher's, and must outlive this call
	defer func() {
		timeout.Stop()
		if err != nil {
			end()
		}
	}()
	s := &session{end: end, heard: map[string]time.Time{}}
	s.servers, err = d.bucket(ctx, "servers", d.options.Lease)
	if err != nil {
		return nil, err
	}
	s.rooms, err = d.bucket(ctx, "rooms", entryLife)
	if err != nil {
		return nil, err
	}
	s.revision, err = s.servers.Put(ctx, d.own.key(), d.own.encode())
	if err != nil {
		return nil, err
	}
	watcher, err := s.servers.WatchAll(ctx, jetstream.MetaOnly())
	if err != nil {
		return nil, err
	}
	s.watch(watcher) // the leases that there are
	go s.watch(watcher)
	s.settledAt = time.Now().Add(settleTime)
	return s, ctx.Err()
}

// bucket opens one of the game's buckets. In a cluster of NATS it has three copies, if it can.
func (d *Directory) bucket(ctx context.Context, name string, life time.Duration) (jetstream.KeyValue, error) {
	js, err := jetstream.New(d.conn)
	if err != nil {
		return nil, err
	}
	config := jetstream.KeyValueConfig{Bucket: fmt.Sprintf("shoal-%s-%s", d.game, name), TTL: life, Storage: jetstream.MemoryStorage}
	bucket, err := js.KeyValue(ctx, config.Bucket)
	if !errors.Is(err, jetstream.ErrBucketNotFound) {
		return bucket, err
	}
	if d.conn.ConnectedClusterName() != "" {
		replicated := config
		replicated.Replicas = 3
		bucket, err = js.CreateKeyValue(ctx, replicated)
		if err == nil {
			return bucket, nil
		}
	}
	return js.CreateKeyValue(ctx, config)
}

// watch notes renewals until the watcher stops, or marks the end of what was there at its start.
func (s *session) watch(watcher jetstream.KeyWatcher) {
	for entry := range watcher.Updates() {
		if entry == nil {
			return
		}
		s.mu.Lock()
		s.heard[entry.Key()] = time.Now()
		if entry.Operation() != jetstream.KeyValuePut {
			delete(s.heard, entry.Key())
		}
		s.mu.Unlock()
	}
}

// living returns the keys of the servers whose leases have been renewed within some time. NATS
// does not announce that one has lapsed.
func (s *session) living(within time.Duration) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.heard, func(_ string, at time.Time) bool { return time.Since(at) > within })
	return slices.Collect(maps.Keys(s.heard))
}

// isValid reports whether a lease is the current one of its server.
func (s *session) isValid(ctx context.Context, l lease) (bool, error) {
	entry, err := s.servers.Get(ctx, l.key())
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return false, nil
	}
	return err == nil && slices.Equal(entry.Value(), l.encode()), err
}

// keepLease renews the lease until the server detaches, and begins a session whenever there is none.
func (d *Directory) keepLease() {
	for wait := d.renewEvery(); ; {
		select {
		case <-d.ctx.Done():
			return
		case <-d.rejoin:
		case <-time.After(wait):
		}
		if s := d.session.Load(); s != nil {
			if err := d.renew(s); err != nil && d.ctx.Err() == nil {
				d.lose(err)
			}
		}
		wait = d.renewEvery()
		if d.session.Load() == nil && !d.beginAgain() {
			wait = reconnectWait
		}
	}
}

// renew fails if the lease has lapsed, since then its revision has gone too.
func (d *Directory) renew(s *session) (err error) {
	if !slices.Contains(s.living(d.options.Lease), d.own.key()) {
		return errors.New("no renewal has been heard of for the length of a lease")
	}
	ctx, cancel := context.WithTimeout(d.ctx, d.renewEvery())
	defer cancel()
	s.revision, err = s.servers.Update(ctx, d.own.key(), d.own.encode(), s.revision)
	return err
}

func (d *Directory) beginAgain() (ok bool) {
	s, err := d.begin(d.settleTime())
	if err != nil {
		return false
	}
	d.session.Store(s)
	signal(d.refill)
	d.options.Log.Info("rejoined the fleet")
	return true
}

// resign ends the lease at once, and with it all of this server's entries.
func (d *Directory) resign() {
	if s := d.session.Swap(nil); s != nil {
		ctx, cancel := context.WithTimeout(context.Background(), d.renewEvery())
		defer cancel()
		_ = s.servers.Delete(ctx, d.own.key()) // or else it lapses
	}
}
