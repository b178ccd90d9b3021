//go:build !js && !offline

package rtc

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/pion/dtls/v3"
	"github.com/pion/dtls/v3/pkg/crypto/selfsign"
	"github.com/pion/logging"
	"github.com/pion/sctp"
	"github.com/pion/transport/v5/packetio"
)

// A data channel is a stream of SCTP, inside DTLS, on the route that ICE has found (RFC 8831).

const (
	maxPacket   = 1500
	maxReceived = 256 << 10 // bytes that may wait in each layer
)

// identity is a certificate that is known by its fingerprint.
type identity struct {
	certificate tls.Certificate
	fingerprint string
}

func newIdentity() (identity, error) {
	certificate, err := selfsign.GenerateSelfSigned()
	if err != nil {
		return identity{}, err
	}
	return identity{certificate, fingerprintOf(certificate.Certificate[0])}, nil
}

func fingerprintOf(certificate []byte) string {
	return strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(certificate)), " ", ":")
}

// expect makes a handshake fail unless the other end has the certificate that it described.
func expect(fingerprint string) dtls.Option {
	return dtls.WithVerifyPeerCertificate(func(certificates [][]byte, _ [][]*x509.Certificate) error {
		if len(certificates) == 0 || !strings.EqualFold(fingerprintOf(certificates[0]), fingerprint) {
			return errors.New("the certificate is not the one that was described")
		}
		return nil
	})
}

func silence() logging.LoggerFactory { return &logging.DefaultLoggerFactory{Writer: io.Discard} }

// run does the handshakes, and then carries datagrams until the channel ends.
func (c *Channel) run(secure *dtls.Conn) error {
	defer secure.Close()
	setUp, cancel := context.WithTimeout(c.ctx, setUpTime)
	defer cancel()
	if err := secure.HandshakeContext(setUp); err != nil {
		return err
	}

	// The game's own window answers congestion, by sending less. SCTP's would make datagrams late.
	association, err := sctp.ClientContext(setUp, sctp.WithNetConn(secure), sctp.WithLoggerFactory(silence()),
		sctp.WithMinCwnd(maxUnsent), sctp.WithRTOMax(float64(silenceTime.Milliseconds())),
		sctp.WithMaxReceiveBufferSize(maxReceived), sctp.WithEnableInterleaving(false))
	if err != nil {
		return err
	}
	defer association.Close()
	stream, err := association.OpenStream(0, sctp.PayloadTypeWebRTCBinary) // both ends know it, so nothing announces it
	if err != nil {
		return err
	}
	stream.SetReliabilityParams(true, sctp.ReliabilityTypeRexmit, 0)

	go c.readStream(stream)
	c.keepOpen(func(message []byte) {
		if stream.BufferedAmount() < maxUnsent {
			// The stream's default type is reset by each message that comes, and a browser drops those with none.
			_, _ = stream.WriteSCTP(message, sctp.PayloadTypeWebRTCBinary) // so it is lost
		}
	})
	return nil
}

// readStream ends the channel when the other end does, or sends what no datagram could hold.
func (c *Channel) readStream(stream *sctp.Stream) {
	defer c.Close()
	message := make([]byte, 1+MaxDatagram)
	for {
		n, err := stream.Read(message)
		if err != nil {
			return
		}
		c.deliver(message[:n])
	}
}

// route is one channel's share of a UDP socket, as the [net.PacketConn] that DTLS needs.
type route struct {
	*packetio.Buffer
	remote net.Addr
	send   func(packet []byte)
}

func newRoute(remote net.Addr, send func([]byte)) *route {
	r := &route{packetio.NewBuffer(), remote, send}
	r.SetLimitSize(maxReceived)
	return r
}

func (r *route) arrive(packet []byte) { _, _ = r.Write(packet, nil) } // too many are lost

func (r *route) ReadFrom(packet []byte) (int, net.Addr, error) {
	n, _, err := r.Read(packet, nil)
	return n, r.remote, err
}

func (r *route) WriteTo(packet []byte, _ net.Addr) (int, error) {
	r.send(packet)
	return len(packet), nil
}

func (r *route) LocalAddr() net.Addr            { return new(net.UDPAddr) }
func (r *route) SetDeadline(t time.Time) error  { return r.SetReadDeadline(t) }
func (*route) SetWriteDeadline(time.Time) error { return nil }
