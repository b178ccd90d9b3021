package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"runtime/debug"
	"sync"
	"time"

	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/online"
)

// sweepEvery is how often a server looks for lost players and stuck matches.
const sweepEvery = 250 * time.Millisecond

// RoomsOptions configure [StartRooms].
type RoomsOptions struct {
	online.RoomsOptions
	Game Game
	// Directory is shared with the game's other servers. Nil means that there are none.
	Directory Directory
}

// Game is what a server of rooms needs to know of its game and of the match's protocol.
type Game struct {
	// Name is what a client's must equal.
	Name     string
	TickRate int
	// Players is the most in a room.
	Players int
	// Linger is how long a player's place in a match is kept after a lost connection.
	Linger time.Duration
	// MaxMessage is the most bytes in a client's message.
	MaxMessage int
	// Allows reports whether a request comes from a page that may join, or from none.
	Allows func(*http.Request) bool
	// CleanName returns a player's name as it may be shown, for the seat with an index.
	CleanName func(name string, index int) string
	// Farewell returns the message that ends a player's match, and says why.
	Farewell func(reason string) []byte
}

// Rooms is a server of many matches behind one port.
//
// One lock guards the rooms and their members, which only the lobby's requests and a sweep
// change. Each match has a goroutine, which takes that lock only to begin and to end.
type Rooms struct {
	options RoomsOptions
	log     *slog.Logger
	address string // that it listens at
	epoch   time.Time
	limits  limiter
	meters  *meters

	web, metricsWeb *http.Server
	metricsAddress  string
	detach          func()
	stopped         chan struct{}
	sockets         sync.WaitGroup // the connections, the sweep and the regrouping
	setUpTurn       chan struct{}  // holds a value while a match is being set up
	warnOfProxy     sync.Once

	mu       sync.Mutex
	rooms    map[string]*room   // by code
	members  map[string]*member // by pass
	matches  map[*match]bool    // those whose goroutine runs
	load     load
	sweptAt  time.Time
	draining bool
	closed   bool

	idleFor       int    // sweeps in a row with no room
	inHugePages   int    // how many matches there were at the last useHugePages; only the sweeper uses it
	openedAtSweep uint64 // how many rooms there had been
}

// StartRooms starts a server, and logs its addresses. Close it when done.
func StartRooms(options RoomsOptions) (*Rooms, error) {
	options.MaxLoad = cmp.Or(options.MaxLoad, 0.75)
	options.MaxTick = cmp.Or(options.MaxTick, 5*time.Second)
	if options.Directory == nil {
		options.Directory = new(MemoryDirectory)
	}
	listener, scheme, err := listen(options.Options)
	if err != nil {
		return nil, err
	}
	metricsListener, err := net.Listen("tcp", cmp.Or(options.Metrics, "127.0.0.1:0"))
	if err != nil {
		_ = listener.Close() // it has served nobody
		return nil, fmt.Errorf("--metrics: %w", err)
	}
	address := scheme + "://" + listener.Addr().String()
	options.Advertise = cmp.Or(options.Advertise, address)
	s := &Rooms{
		options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), epoch: time.Now(), sweptAt: time.Now(),
		address: address, metricsAddress: "http://" + metricsListener.Addr().String() + "/metrics",
		limits:  limiter{given: options.PerAddress, proxies: options.Proxies, usage: map[netip.Prefix]*usage{}},
		stopped: make(chan struct{}), setUpTurn: make(chan struct{}, 1),
		rooms: map[string]*room{}, members: map[string]*member{}, matches: map[*match]bool{},
	}
	s.meters = newMeters(s)
	s.detach, err = options.Directory.Attach(s)
	if err != nil {
		_ = listener.Close() // as above
		_ = metricsListener.Close()
		return nil, err
	}

	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.admitting(s.serveWalkIn))
	routes.HandleFunc("GET "+lobby.Path, s.admitting(s.serveLobby))
	routes.HandleFunc("GET "+lobby.MatchPath+"{pass}", s.admitting(s.serveMatch))
	routes.HandleFunc("GET /healthz", s.serveHealth)
	s.web = newWebServer(routes, s.log)
	s.web.ConnState = s.limits.watch
	private := http.NewServeMux()
	private.Handle("GET /metrics", metricsHandler(s.meters.registry))
	private.HandleFunc("GET /healthz", s.serveHealth)
	s.metricsWeb = newWebServer(private, s.log)

	go func() { _ = s.web.Serve(listener) }() // each ends when it is closed
	go func() { _ = s.metricsWeb.Serve(metricsListener) }()
	s.sockets.Go(s.sweepUntilStopped)
	s.sockets.Go(s.regroupUntilStopped)
	s.log.Info("serving", "address", s.address, "metrics", s.metricsAddress, "rooms", options.MaxRooms, "token", options.Token != "")
	return s, nil
}

// Address returns the ws:// or wss:// address that the server listens at.
func (s *Rooms) Address() string { return s.address }

// MetricsAddress returns the http:// address of its metrics.
func (s *Rooms) MetricsAddress() string { return s.metricsAddress }

// admitting wraps the handler of a kind of WebSocket in the checks that all share. The handler
// must call release once the connection has ended.
func (s *Rooms) admitting(serve func(w http.ResponseWriter, r *http.Request, from caller, release func())) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.options.Game.Allows(r) {
			s.meters.refused.Add(1)
			http.Error(w, "pages from this origin may not join", http.StatusForbidden)
			return
		}
		if r.Header.Get("X-Forwarded-For") != "" && len(s.options.Proxies) == 0 {
			s.warnOfProxy.Do(func() {
				s.log.Warn("a request says that it has come through a proxy: without --proxy, all behind it share one address's limits",
					"proxy", parseAddress(r.RemoteAddr))
			})
		}
		from := s.limits.callerOf(r)
		release, err := s.limits.connect(from)
		if err != nil {
			s.meters.refused.Add(1)
			http.Error(w, err.Error(), http.StatusTooManyRequests)
			return
		}
		if !s.addSocket() {
			release()
			http.Error(w, errStopped.Error(), http.StatusServiceUnavailable)
			return
		}
		serve(w, r, from, func() {
			release()
			s.sockets.Done()
		})
	}
}

// addSocket counts a connection for Close to wait for, unless it is too late.
func (s *Rooms) addSocket() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.sockets.Add(1)
	}
	return !s.closed
}

func (s *Rooms) serveHealth(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	draining := s.draining
	stuck := time.Since(s.sweptAt) > stuckAfter
	s.mu.Unlock()
	switch {
	case draining:
		http.Error(w, errDraining.Error(), http.StatusServiceUnavailable)
	case stuck:
		http.Error(w, "the server is not keeping up", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

func (s *Rooms) sweepUntilStopped() {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-s.stopped:
			return
		case now := <-ticker.C:
			s.limits.sweep(now)
			s.sweep(now)
			s.useHugePagesIfGrown()
			s.freeMemoryIfIdle()
		}
	}
}

func (s *Rooms) sweep(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.measureBusy(now.Sub(s.sweptAt))
	s.sweptAt = now
	for m := range s.matches {
		s.watch(m)
	}
	s.measureLoad()
	for _, r := range s.rooms {
		s.dropLost(r, now)
		s.advance(r)
	}
}

// useHugePagesIfGrown takes in the memory of new matches, once they are enough to pay for that.
func (s *Rooms) useHugePagesIfGrown() {
	const enough = 16
	s.mu.Lock()
	matches := len(s.matches)
	s.mu.Unlock()
	s.inHugePages = min(s.inHugePages, matches)
	if matches >= s.inHugePages+enough {
		s.inHugePages = matches
		useHugePages()
	}
}

// freeMemoryIfIdle gives the rooms' memory back once the last has been gone for a moment. Go
// would keep it for minutes, and no match can be made late by it now.
func (s *Rooms) freeMemoryIfIdle() {
	const idleSweeps = 4
	s.mu.Lock()
	s.idleFor++
	if len(s.rooms)+len(s.matches) > 0 || s.meters.opened.Load() != s.openedAtSweep {
		s.idleFor = 0
	}
	s.openedAtSweep = s.meters.opened.Load()
	due := s.idleFor == idleSweeps
	s.mu.Unlock()
	if due {
		debug.FreeOSMemory()
	}
}

// Drain opens no more rooms, and begins no more matches. It returns when those under way have
// ended, or the context has.
func (s *Rooms) Drain(ctx context.Context) {
	s.mu.Lock()
	s.draining = true
	s.log.Info("draining", "matches", len(s.matches))
	for _, r := range s.rooms {
		s.advance(r)
	}
	s.mu.Unlock()
	s.awaitMatches(ctx)
}

func (s *Rooms) awaitMatches(ctx context.Context) {
	for ctx.Err() == nil {
		s.mu.Lock()
		left := len(s.matches)
		s.mu.Unlock()
		if left == 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Close ends every match, tells the players, and returns when their connections have ended.
func (s *Rooms) Close() {
	s.log.Info("stopping")
	s.mu.Lock()
	s.draining = true
	for m := range s.matches {
		m.stop.Store(true)
	}
	s.mu.Unlock()
	s.awaitMatches(context.Background()) // the sweep gives up on any that is stuck

	s.mu.Lock()
	s.closed = true
	for _, r := range s.rooms {
		s.closeRoom(r, stoppedReply())
	}
	s.mu.Unlock()
	close(s.stopped)
	s.detach()
	_ = s.web.Close() // the WebSockets stay open, to send their last words
	_ = s.metricsWeb.Close()
	s.sockets.Wait()
}
