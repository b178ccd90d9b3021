//go:build !js && !offline

package rtc

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/stun/v4"
)

const (
	// channelsPerCPU keeps channels to about a quarter of the CPUs' time, at 80 datagrams a second each.
	channelsPerCPU = 64

	socketBuffer = 4 << 20 // bytes, which the system may cut down
	maxSources   = 8       // addresses from which one client is heard
	stunTries    = 4
	stunPatience = 500 * time.Millisecond // for each
)

var errFull = errors.New("the port has as many channels as it takes")

// Port is the one UDP port of a server, for all of its channels. It is safe for concurrent use.
type Port struct {
	socket *net.UDPConn
	own    identity
	host   string // and port, as clients are told
	port   uint16
	limit  int // of channels

	mu       sync.RWMutex
	byUfrag  map[string]*client
	bySource map[netip.AddrPort]*client
}

// client is what a port knows of one channel. The port's lock guards the addresses.
type client struct {
	channel *Channel
	route   *route
	key     stun.MessageIntegrity
	sources []netip.AddrPort // from which a check has come, oldest first
	chosen  netip.AddrPort   // the one that is sent to
}

// Listen opens a port at HOST:PORT. Public says where clients reach it:
//
//	empty            at the host that they have dialled, and this port
//	HOST:PORT        there; either may be left out
//	stun:HOST:PORT   where that STUN server sees it
func Listen(address, public string) (*Port, error) {
	own, err := newIdentity()
	if err != nil {
		return nil, err
	}
	local, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, err
	}
	_ = socket.SetReadBuffer(socketBuffer) // a smaller one loses more in a burst
	p := &Port{socket: socket, own: own, byUfrag: map[string]*client{}, bySource: map[netip.AddrPort]*client{}}
	p.limit = channelsPerCPU * runtime.GOMAXPROCS(0)
	if err := p.advertise(public); err != nil {
		_ = socket.Close() // it has served nobody
		return nil, err
	}
	go p.read()
	return p, nil
}

func (p *Port) advertise(public string) error {
	if server, ok := strings.CutPrefix(public, "stun:"); ok {
		return p.discover(server)
	}
	p.port = p.socket.LocalAddr().(*net.UDPAddr).AddrPort().Port()
	host, port, _ := net.SplitHostPort(public)
	if port == "" {
		p.host = strings.Trim(public, "[]")
		return nil
	}
	number, err := strconv.ParseUint(port, 10, 16)
	p.host = host
	p.port = uint16(number)
	return err
}

// discover asks a STUN server what the port's address is from outside.
func (p *Port) discover(server string) error {
	to, err := net.ResolveUDPAddr("udp", server)
	if err != nil {
		return err
	}
	request := stun.MustBuild(stun.TransactionID, stun.BindingRequest)
	packet := make([]byte, maxPacket)
	for range stunTries {
		_, _ = p.socket.WriteToUDP(request.Raw, to) // so it is lost
		_ = p.socket.SetReadDeadline(time.Now().Add(stunPatience))
		n, _ := p.socket.Read(packet)
		var response stun.Message
		var seen stun.XORMappedAddress
		if stun.Decode(packet[:n], &response) == nil && response.TransactionID == request.TransactionID && seen.GetFrom(&response) == nil {
			p.host = seen.IP.String()
			p.port = uint16(seen.Port)
			return p.socket.SetReadDeadline(time.Time{})
		}
	}
	return fmt.Errorf("the STUN server %s does not answer", server)
}

// Close closes the port, and ends its channels.
func (p *Port) Close() {
	_ = p.socket.Close() // it may be closed already
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, c := range p.byUfrag {
		c.channel.Close()
	}
}

// Accept starts the server's end of a channel, for a client's offer.
func (p *Port) Accept(description []byte) (*Channel, error) {
	var o offer
	if json.Unmarshal(description, &o) != nil || o.Fingerprint == "" {
		return nil, errMalformed
	}
	a := answer{Fingerprint: p.own.fingerprint, Host: p.host, Port: p.port, Ufrag: rand.Text(), Password: rand.Text()}
	c := &client{channel: newChannel(), key: stun.NewShortTermIntegrity(a.Password)}
	c.route = newRoute(new(net.UDPAddr), func(packet []byte) { p.send(c, packet) })
	if !p.add(a.Ufrag, c) {
		c.channel.Close()
		return nil, errFull
	}
	c.channel.describe(a)

	// The handshake's cookie shows that the client is where it seems to be, before anything large is sent there.
	go func() {
		defer p.forget(a.Ufrag, c)
		secure, err := dtls.ServerWithOptions(c.route, c.route.remote, dtls.WithCertificates(p.own.certificate),
			dtls.WithClientAuth(dtls.RequireAnyClientCert), expect(o.Fingerprint), dtls.WithLoggerFactory(silence()),
			dtls.WithSRTPProtectionProfiles(dtls.SRTP_AEAD_AES_128_GCM, dtls.SRTP_AES128_CM_HMAC_SHA1_80)) // browsers ask for one, even with no media
		if err == nil {
			_ = c.channel.run(secure) // after a failure the channel is never up
		}
	}()
	return c.channel, nil
}

// add reports whether there was room for a client.
func (p *Port) add(ufrag string, c *client) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.byUfrag) >= p.limit {
		return false
	}
	p.byUfrag[ufrag] = c
	return true
}

func (p *Port) forget(ufrag string, c *client) {
	c.channel.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.byUfrag, ufrag)
	for _, source := range c.sources {
		delete(p.bySource, source)
	}
}

func (p *Port) send(c *client, packet []byte) {
	p.mu.RLock()
	to := c.chosen
	p.mu.RUnlock()
	if to.IsValid() {
		_, _ = p.socket.WriteToUDPAddrPort(packet, to) // so it is lost
	}
}

func (p *Port) read() {
	packet := make([]byte, maxPacket)
	for {
		n, from, err := p.socket.ReadFromUDPAddrPort(packet)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			p.handle(packet[:n], from)
		}
	}
}

// handle answers a check, or gives a packet to its channel. A stranger's gets no reply.
func (p *Port) handle(packet []byte, from netip.AddrPort) {
	if stun.IsMessage(packet) {
		if response := p.check(packet, from); response != nil {
			_, _ = p.socket.WriteToUDPAddrPort(response, from) // so it is lost
		}
		return
	}
	p.mu.RLock()
	c := p.bySource[from]
	p.mu.RUnlock()
	if c != nil {
		c.route.arrive(packet)
	}
}

// check returns the response to a connectivity check that has a channel's password, or else nil.
func (p *Port) check(packet []byte, from netip.AddrPort) []byte {
	var request stun.Message
	var name stun.Username
	if stun.Decode(packet, &request) != nil || request.Type != stun.BindingRequest || name.GetFrom(&request) != nil {
		return nil
	}
	ufrag, _, _ := strings.Cut(name.String(), ":")
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.byUfrag[ufrag]
	if c == nil || c.key.Check(&request) != nil || !p.addSource(c, from) {
		return nil
	}
	if !c.chosen.IsValid() || request.Contains(stun.AttrUseCandidate) {
		c.chosen = from
	}
	seen := &stun.XORMappedAddress{IP: from.Addr().Unmap().AsSlice(), Port: int(from.Port())}
	response, err := stun.Build(stun.NewTransactionIDSetter(request.TransactionID), stun.BindingSuccess, seen, c.key, stun.Fingerprint)
	if err != nil {
		return nil
	}
	return response.Raw
}

// addSource notes that a client is heard from an address. It reports false if that is another's.
func (p *Port) addSource(c *client, from netip.AddrPort) bool {
	if holder := p.bySource[from]; holder != nil {
		return holder == c
	}
	if len(c.sources) == maxSources {
		delete(p.bySource, c.sources[0])
		c.sources = c.sources[1:]
	}
	c.sources = append(c.sources, from)
	p.bySource[from] = c
	return true
}
