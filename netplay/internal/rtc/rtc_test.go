//go:build !js

package rtc

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/stun/v4"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func waitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func listen(t testing.TB, public string) *Port {
	p, err := Listen("127.0.0.1:0", public)
	must(t, err)
	t.Cleanup(p.Close)
	return p
}

func loopbackSocket(t testing.TB) *net.UDPConn {
	socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	return socket
}

func addressOf(socket *net.UDPConn) netip.AddrPort {
	return socket.LocalAddr().(*net.UDPAddr).AddrPort()
}

// connect passes the descriptions, with the offer edited on the way.
func connect(t testing.TB, p *Port, edit func([]byte) []byte) (client, server *Channel) {
	client = Dial("127.0.0.1")
	t.Cleanup(client.Close)
	server, err := p.Accept(edit(<-client.signals))
	must(t, err)
	client.Answer(server.Signal())
	return client, server
}

func open(t testing.TB, p *Port) (client, server *Channel) {
	client, server = connect(t, p, bytes.Clone)
	waitFor(t, "the channel", func() bool { return client.IsUp() && server.IsUp() })
	return client, server
}

// behindNAT returns a port that is reached through another, which drops the packets that it is told to.
func behindNAT(t testing.TB, drops func(toServer bool) bool) *Port {
	outside := loopbackSocket(t)
	p := listen(t, addressOf(outside).String())
	go func() {
		var client netip.AddrPort
		for packet := make([]byte, maxPacket); ; {
			n, from, err := outside.ReadFromUDPAddrPort(packet)
			if err != nil {
				return
			}
			to := client
			if from != addressOf(p.socket) {
				client = from
				to = addressOf(p.socket)
			}
			if !drops(from == client) {
				_, _ = outside.WriteToUDPAddrPort(packet[:n], to)
			}
		}
	}()
	return p
}

func TestChannelsShareAPortAndLeaveNothingBehind(t *testing.T) {
	p := listen(t, "")
	var ends [3][2]*Channel
	for i := range ends {
		ends[i][0], ends[i][1] = open(t, p)
	}
	for i, pair := range ends {
		for from := range pair {
			sent := bytes.Repeat([]byte{byte(2*i + from)}, MaxDatagram)
			pair[from].Send(sent)
			waitFor(t, "its own datagram", func() bool { return bytes.Equal(pair[1-from].Receive(), sent) })
		}
		pair[i%2].Close()
	}
	waitFor(t, "the port to forget them", func() bool {
		p.mu.RLock()
		defer p.mu.RUnlock()
		return len(p.byUfrag)+len(p.bySource) == 0
	})
}

func TestALostPacketIsNotSentAgainAndHoldsUpNoOther(t *testing.T) {
	var lossy atomic.Bool
	var packets atomic.Int64
	client, server := open(t, behindNAT(t, func(bool) bool { return lossy.Load() && packets.Add(1)%7 == 0 }))
	lossy.Store(true)
	const wanted = 300
	sent, got := uint32(0), 0
	waitFor(t, "the datagrams", func() bool {
		sent++
		server.Send(binary.BigEndian.AppendUint32(make([]byte, 900), sent))
		for data := client.Receive(); data != nil; data = client.Receive() {
			got++
			if newest := binary.BigEndian.Uint32(data[900:]); newest > wanted && got < int(newest) {
				return true
			}
		}
		return false
	})
	if got < wanted/2 {
		t.Errorf("only %d of %d came", got, sent)
	}
}

func TestBothEndsNoticeAFailureOneWayAndItsEnd(t *testing.T) {
	var cut atomic.Bool
	client, server := open(t, behindNAT(t, func(toServer bool) bool { return toServer && cut.Load() }))
	cut.Store(true)
	waitFor(t, "both to be down", func() bool { return !client.IsUp() && !server.IsUp() })
	cut.Store(false)
	waitFor(t, "both to be up", func() bool { return client.IsUp() && server.IsUp() })
}

func TestAFullPortTakesNoChannelUntilOneEnds(t *testing.T) {
	p := listen(t, "")
	p.limit = 1
	client, _ := open(t, p)
	accepts := func() bool {
		_, err := p.Accept([]byte(`{"fingerprint":"00"}`))
		return err == nil
	}
	if accepts() {
		t.Error("it took a second")
	}
	client.Close()
	waitFor(t, "room", accepts)
}

func TestAnotherCertificateIsRefused(t *testing.T) {
	_, server := connect(t, listen(t, ""), func([]byte) []byte { return []byte(`{"fingerprint":"00:11"}`) })
	waitFor(t, "the end", func() bool { return server.ctx.Err() != nil })
	if !server.heardAt.IsZero() {
		t.Error("a message came through")
	}
}

func TestOnlyACheckWithThePasswordIsAnswered(t *testing.T) {
	p := listen(t, "")
	channel, err := p.Accept([]byte(`{"fingerprint":"00"}`))
	must(t, err)
	var a answer
	must(t, json.Unmarshal(channel.Signal(), &a))
	from := addressOf(loopbackSocket(t))
	check := func(ufrag, password string) bool {
		request := stun.MustBuild(stun.TransactionID, stun.BindingRequest, stun.NewUsername(ufrag+":x"), stun.NewShortTermIntegrity(password))
		return p.check(request.Raw, from) != nil
	}
	if check(a.Ufrag, "guess") || check("other", a.Password) || len(p.bySource) > 0 || !check(a.Ufrag, a.Password) {
		t.Error("the wrong checks were answered")
	}
}

func TestANamedSTUNServerTellsThePublicAddress(t *testing.T) {
	mock := loopbackSocket(t)
	go func() {
		for packet := make([]byte, maxPacket); ; {
			n, from, err := mock.ReadFromUDPAddrPort(packet)
			var request stun.Message
			if err != nil || stun.Decode(packet[:n], &request) != nil {
				return
			}
			seen := &stun.XORMappedAddress{IP: from.Addr().AsSlice(), Port: int(from.Port())}
			_, _ = mock.WriteToUDPAddrPort(stun.MustBuild(&request, stun.BindingSuccess, seen).Raw, from)
		}
	}()
	p := listen(t, "stun:"+addressOf(mock).String())
	if p.host != "127.0.0.1" || p.port != addressOf(p.socket).Port() {
		t.Errorf("it is at %q, port %d", p.host, p.port)
	}
	open(t, p)
}

// FuzzDecoders gives the bytes to each decoder. Nothing is sent.
func FuzzDecoders(f *testing.F) {
	p := listen(f, "")
	channel, err := p.Accept([]byte(`{"fingerprint":"00"}`))
	must(f, err)
	description := channel.Signal()
	var a answer
	must(f, json.Unmarshal(description, &a))
	f.Add(description)
	f.Add(bytes.Replace(description, []byte(`"host":""`), []byte(`"host":"a\r\nb"`), 1))
	f.Add(stun.MustBuild(stun.TransactionID, stun.BindingRequest, stun.NewUsername(a.Ufrag+":x"), stun.NewShortTermIntegrity("guess")).Raw)
	from := addressOf(loopbackSocket(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p.check(data, from) != nil {
			t.Error("a stranger was answered")
		}
		a, err := decodeAnswer(data, "127.0.0.1")
		if err == nil && strings.ContainsAny(a.Fingerprint+a.Host+a.Ufrag+a.Password, " \r\n") {
			t.Errorf("%+v would change the SDP", a)
		}
	})
}
