// Package fleet makes servers of rooms one fleet, on NATS. [New] returns their [server.Directory].
// A game need not import it: the run flag --nats does. No other package links NATS.
//
// A game has two buckets in JetStream's key-value store, both in memory:
//
//	shoal-GAME-servers  a lease for each server, which lapses unless the server renews it
//	shoal-GAME-rooms    for each room's code, the lease of its server
//
// A room counts only while that lease does. So one write keeps all of a server's rooms, and they
// all come free when it dies. Matchmaking is a request to each server that has a lease, on the
// subject shoal.GAME.ask.SERVER. GAME, SERVER and the codes are hashes.
//
// NATS holds nothing that the servers do not know. When it comes back empty, they fill it again.
package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/shoal/shoal/server"
)

// reconnectWait is the time between attempts to reach NATS. It is well inside [Directory.settleTime].
const reconnectWait = 250 * time.Millisecond

var errDown = errors.New("NATS cannot be reached")

// Options configure [New].
type Options struct {
	// URL is that of NATS, or several with commas between them. It may hold a user and a password.
	URL string
	// Game keeps the fleets of different games, or of their versions, apart.
	Game string
	// Lease is how long a dead server keeps its rooms' names. Zero means 6 seconds. All of a
	// game's servers need the same.
	Lease time.Duration
	// Log hears when NATS is lost and found. Nil is silent.
	Log *slog.Logger
}

// Directory is the [server.Directory] of one server in a fleet.
type Directory struct {
	options Options
	game    string // hashed
	host    server.Host
	own     lease
	conn    *nats.Conn

	ctx     context.Context // ends as the server detaches
	workers sync.WaitGroup
	rejoin  chan struct{}           // holds a value if the connection has come back
	refill  chan struct{}           // holds a value if rooms are due to be entered
	session atomic.Pointer[session] // nil while NATS is lost

	mu    sync.Mutex
	rooms map[string]*claim // this server's, by key
}

// New returns a directory that connects once a server attaches itself.
func New(options Options) *Directory {
	options.Lease = cmp.Or(options.Lease, 6*time.Second)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Directory{
		options: options, game: keyOf(options.Game), rooms: map[string]*claim{},
		rejoin: make(chan struct{}, 1), refill: make(chan struct{}, 1),
	}
}

// keyOf makes any text a part of a key, a subject or a bucket's name.
func keyOf(text string) string {
	hash := sha256.Sum256([]byte(text))
	return hex.EncodeToString(hash[:12])
}

// renewEvery is the time between renewals of the lease, and how long NATS or a server has to answer.
func (d *Directory) renewEvery() time.Duration { return d.options.Lease / 4 }

// settleTime is how long the servers have to enter their rooms again, once NATS is back.
func (d *Directory) settleTime() time.Duration { return min(d.options.Lease/2, 3*time.Second) }

// Attach is [server.Directory.Attach]. It fails if NATS cannot be used now. A later loss is outlasted.
func (d *Directory) Attach(host server.Host) (detach func(), _ error) {
	d.host = host
	d.own = lease{Server: host.Offer(server.Wish{}).Server, Run: rand.Text()}
	ctx, stop := context.WithCancel(context.Background())
	d.ctx = ctx
	if err := d.connect(); err != nil {
		stop()
		d.conn.Close()
		return nil, fmt.Errorf("--nats: %w", err)
	}
	d.options.Log.Info("joined the fleet", "advertise", d.own.Server, "nats", d.conn.ConnectedAddr())
	d.workers.Go(d.keepLease)
	d.workers.Go(d.keepRooms)
	return func() {
		stop()
		d.workers.Wait()
		d.resign()
		d.conn.Close()
	}, nil
}

func (d *Directory) connect() (err error) {
	d.conn, err = nats.Connect(d.options.URL,
		nats.Name("shoal "+d.own.Server), nats.NoEcho(), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(reconnectWait),
		nats.ReconnectJitter(reconnectWait/2, reconnectWait/2), nats.PingInterval(d.options.Lease),
		nats.ReconnectBufSize(-1), // a request fails at once, and is not sent when it is stale
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { d.lose(cmp.Or(err, errDown)) }),
		nats.ReconnectHandler(func(*nats.Conn) { signal(d.rejoin) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			d.options.Log.Warn("NATS reports an error", "cause", err.Error())
		}))
	if err != nil {
		return describe(err)
	}
	if err := cmp.Or(d.checkAlone(), d.listen()); err != nil {
		return err
	}
	s, err := d.begin(0)
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, nats.ErrNoResponders) {
		return errors.New("this NATS has no JetStream: start it as nats-server -js")
	}
	d.session.Store(s)
	return err
}

// describe explains why there is no connection, without the URL, which may hold a password.
func describe(err error) error {
	if _, isURL := errors.AsType[*url.Error](err); isURL {
		return errors.New("it needs an address such as nats://127.0.0.1:4222")
	}
	return fmt.Errorf("cannot connect: %w", err)
}

// lose ends the session, if there is one.
func (d *Directory) lose(cause error) {
	if s := d.session.Swap(nil); s != nil {
		s.end()
		d.options.Log.Warn("lost the fleet: matches go on", "cause", cause.Error())
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
