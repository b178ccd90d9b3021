package server

import (
	"cmp"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shoal/shoal/online"
)

// missesPerMinute is how many wrong codes, tokens and tickets an address may try. It binds the
// server's own machine too.
const missesPerMinute = 10

var (
	errTooManyConnections = errors.New("too many connections come from your address")
	errTooManyRooms       = errors.New("too many rooms have been opened from your address")
	errTooManyTries       = errors.New("too many tries come from your address: wait a minute")
)

// caller is where a request comes from.
type caller struct {
	address netip.Addr
	local   bool // it is the server's own machine, and no proxy
}

// network returns what a caller's limits go by. One IPv6 household has 64 bits of addresses.
func (c caller) network() netip.Prefix {
	network, _ := c.address.Prefix(min(c.address.BitLen(), 64)) // the length is in range
	return network
}

// usage is what one network has of the server.
type usage struct {
	greeting    int // connections that have yet to become WebSockets
	connections int
	rooms       int
	// tries and misses are token buckets, each kept as the time at which it is full again.
	tries, misses time.Time
}

// limiter holds each address to its limits.
type limiter struct {
	given   online.AddressLimits
	proxies []netip.Prefix

	mu    sync.Mutex
	usage map[netip.Prefix]*usage
}

func (l *limiter) isProxy(address netip.Addr) bool {
	return slices.ContainsFunc(l.proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// parseAddress reads an address with or without a port. It is invalid if the text is neither.
func parseAddress(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if host, _, err := net.SplitHostPort(text); err == nil {
		text = host
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap().WithZone("")
}

// callerOf follows X-Forwarded-For from the right, for as long as a known proxy wrote it.
// What lies to the left of that is the caller's own claim.
func (l *limiter) callerOf(r *http.Request) caller {
	address := parseAddress(r.RemoteAddr)
	forwarded := r.Header.Values("X-Forwarded-For")
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwarded, ","), ",")) {
		next := parseAddress(hop)
		if !l.isProxy(address) || !next.IsValid() {
			break
		}
		address = next
	}
	return caller{address, address.IsLoopback() && len(forwarded) == 0}
}

// limit returns what binds a caller, of a limit that was given and its default.
func (c caller) limit(given, standard int) int {
	if c.local {
		standard = 1 << 30
	}
	return cmp.Or(given, standard)
}

// use calls change with a caller's usage, under the lock.
func (l *limiter) use(c caller, change func(*usage) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	u := l.usage[c.network()]
	if u == nil {
		u = new(usage)
		l.usage[c.network()] = u
	}
	return change(u)
}

// hold counts one more of something, unless that would pass the limit. Release it once.
func (l *limiter) hold(c caller, limit int, refusal error, count func(*usage) *int) (release func(), _ error) {
	add := func(n int) error {
		return l.use(c, func(u *usage) error {
			if n > 0 && *count(u) >= limit {
				return refusal
			}
			*count(u) += n
			return nil
		})
	}
	return func() { _ = add(-1) }, add(1) // taking away cannot fail
}

func (l *limiter) maxConnections(c caller) int { return c.limit(l.given.Connections, 128) }

func (l *limiter) connect(c caller) (release func(), _ error) {
	return l.hold(c, l.maxConnections(c), errTooManyConnections, func(u *usage) *int { return &u.connections })
}

// openRoom counts a room, beside so many that the caller has on other servers.
func (l *limiter) openRoom(c caller, elsewhere int) (release func(), _ error) {
	return l.hold(c, c.limit(l.given.Rooms, 16)-elsewhere, errTooManyRooms, func(u *usage) *int { return &u.rooms })
}

func (l *limiter) roomsOf(network netip.Prefix) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if u := l.usage[network]; u != nil {
		return u.rooms
	}
	return 0
}

// watch is an [http.Server.ConnState]. It limits the connections that have yet to say whose
// they are, unless they come from a proxy.
func (l *limiter) watch(conn net.Conn, state http.ConnState) {
	address := parseAddress(conn.RemoteAddr().String())
	if l.isProxy(address) {
		return
	}
	c := caller{address, address.IsLoopback()}
	err := l.use(c, func(u *usage) error {
		switch state {
		case http.StateNew:
			u.greeting++
			if u.greeting > l.maxConnections(c) {
				return errTooManyConnections
			}
		case http.StateHijacked, http.StateClosed:
			u.greeting--
		}
		return nil
	})
	if err != nil {
		_ = conn.SetDeadline(time.Now()) // closing it here would wait for TLS
		go conn.Close()
	}
}

// hasToken reports whether a bucket that gains so many tokens a minute, and holds as many, has one.
func hasToken(fullAt time.Time, perMinute int) bool {
	return time.Until(fullAt) <= time.Minute-time.Minute/time.Duration(perMinute)
}

func takeToken(fullAt *time.Time, perMinute int) {
	*fullAt = time.Now().Add(max(time.Until(*fullAt), 0) + time.Minute/time.Duration(perMinute))
}

// try counts a request.
func (l *limiter) try(c caller) error {
	perMinute := c.limit(l.given.Tries, 120)
	return l.use(c, func(u *usage) error {
		if !hasToken(u.tries, perMinute) {
			return errTooManyTries
		}
		takeToken(&u.tries, perMinute)
		return nil
	})
}

// guess counts a guess at a secret. One too many fails whether it is right or not, so that the
// answer tells nothing.
func (l *limiter) guess(c caller, right bool) error {
	return l.use(c, func(u *usage) error {
		if !hasToken(u.misses, missesPerMinute) {
			return errTooManyTries
		}
		if !right {
			takeToken(&u.misses, missesPerMinute)
		}
		return nil
	})
}

// countMiss counts a wrong guess that was made at another server.
func (l *limiter) countMiss(network netip.Prefix) {
	_ = l.use(caller{address: network.Addr()}, func(u *usage) error { // this cannot fail
		takeToken(&u.misses, missesPerMinute)
		return nil
	})
}

// sweep forgets the addresses that have nothing left to count.
func (l *limiter) sweep(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.usage, func(_ netip.Prefix, u *usage) bool {
		return u.greeting+u.connections+u.rooms == 0 && u.tries.Before(now) && u.misses.Before(now)
	})
}
