//go:build !js && !offline

package rtc

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/stun/v4"
)

// checkEvery is how often a client tells the server where it is, which NAT may change.
const checkEvery = 2 * time.Second

// dial runs a client's end until the channel ends. Its socket talks to the server alone.
func (c *Channel) dial(host string) error {
	own, err := newIdentity()
	if err != nil {
		return err
	}
	a, err := c.negotiate(own.fingerprint, host)
	if err != nil {
		return err
	}
	socket, err := new(net.Dialer).DialContext(c.ctx, "udp", a.address())
	if err != nil {
		return err
	}
	defer socket.Close()

	route := newRoute(socket.RemoteAddr(), func(packet []byte) { _, _ = socket.Write(packet) })
	go readSocket(socket, route)
	checkRoute(socket, a) // before the handshake, which the server would not hear
	go keepChecking(c.ctx, socket, a)
	secure, err := dtls.ClientWithOptions(route, route.remote,
		dtls.WithCertificates(own.certificate), dtls.WithInsecureSkipVerify(true), expect(a.Fingerprint), dtls.WithLoggerFactory(silence()))
	if err != nil {
		return err
	}
	return c.run(secure)
}

// readSocket passes on what is not STUN, until the socket is closed.
func readSocket(socket net.Conn, r *route) {
	packet := make([]byte, maxPacket)
	for {
		n, err := socket.Read(packet)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil && !stun.IsMessage(packet[:n]) { // other errors tell of a packet that was turned away
			r.arrive(packet[:n])
		}
	}
}

// checkRoute sends ICE's connectivity check. Heartbeats tell whether it worked.
func checkRoute(socket net.Conn, a answer) {
	request, err := stun.Build(stun.TransactionID, stun.BindingRequest, stun.NewUsername(a.Ufrag+":native"),
		stun.RawAttribute{Type: stun.AttrUseCandidate}, stun.NewShortTermIntegrity(a.Password), stun.Fingerprint)
	if err == nil {
		_, _ = socket.Write(request.Raw) // so it is lost
	}
}

func keepChecking(ctx context.Context, socket net.Conn, a answer) {
	for wait := heartbeatEvery; ; wait = min(2*wait, checkEvery) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
			checkRoute(socket, a)
		}
	}
}
