package socket

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

const limit = 200_000

// pair returns the two ends of a connection, of which the client's is an independent library's.
func pair(t *testing.T, serve func(http.Handler) *httptest.Server) (_ *Conn, _ *websocket.Conn, done chan struct{}) {
	accepted := make(chan *Conn, 1)
	done = make(chan struct{})
	web := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c, _ := Accept(w, r, limit, func() { close(done) })
		accepted <- c
	}))
	t.Cleanup(web.Close)
	client, _, err := websocket.Dial(t.Context(), web.URL, &websocket.DialOptions{HTTPClient: web.Client()}) //nolint:bodyclose // the library closes it
	if err != nil {
		t.Fatal(err)
	}
	client.SetReadLimit(-1)
	c := <-accepted
	t.Cleanup(func() { _ = client.CloseNow(); c.Close() })
	return c, client, done
}

func each(t *testing.T, test func(*testing.T, *Conn, *websocket.Conn, chan struct{})) {
	for name, serve := range map[string]func(http.Handler) *httptest.Server{"plain": httptest.NewServer, "tls": httptest.NewTLSServer} {
		t.Run(name, func(t *testing.T) {
			c, client, done := pair(t, serve)
			test(t, c, client, done)
		})
	}
}

func echoUntilError(c *Conn) error {
	for {
		message, err := c.Receive()
		switch {
		case err != nil:
			return err
		case message == nil:
			time.Sleep(100 * time.Microsecond)
		default:
			_ = c.Send(message)
		}
	}
}

func TestMessagesOfEverySizeComeBackWhole(t *testing.T) {
	each(t, func(t *testing.T, c *Conn, client *websocket.Conn, _ chan struct{}) {
		ended := make(chan error)
		go func() { ended <- echoUntilError(c) }()
		random := rand.NewChaCha8([32]byte{})
		for i, size := range []int{0, 0, 1, 1, 125, 125, 126, 126, 127, 4000, 65535, 65535, 65536, 65536, limit, limit, 3} {
			sent := make([]byte, size)
			_, _ = random.Read(sent)
			if i%2 == 0 {
				_ = client.Write(t.Context(), websocket.MessageBinary, sent)
			} else { // in fragments
				w, _ := client.Writer(t.Context(), websocket.MessageBinary)
				_, _ = w.Write(sent[:size/3])
				_, _ = w.Write(sent[size/3:])
				_ = w.Close()
			}
			if _, got, err := client.Read(t.Context()); err != nil || !bytes.Equal(got, sent) {
				t.Fatalf("%d bytes came back as %d: %v", size, len(got), err)
			}
		}
		if err := client.Ping(client.CloseRead(t.Context())); err != nil {
			t.Error(err)
		}
		go client.Write(t.Context(), websocket.MessageBinary, make([]byte, limit+1)) //nolint:errcheck // it is cut off
		if err := <-ended; !strings.Contains(err.Error(), "over the limit") {
			t.Errorf("a long message ended it with %v", err)
		}
	})
}

func TestTheLastMessageOutlastsUnreadOnes(t *testing.T) {
	each(t, func(t *testing.T, c *Conn, client *websocket.Conn, done chan struct{}) {
		_ = client.Write(t.Context(), websocket.MessageBinary, []byte("never read"))
		_ = c.Send([]byte("bye"))
		c.Close()
		_, got, _ := client.Read(t.Context())
		_, _, err := client.Read(t.Context())
		if string(got) != "bye" || websocket.CloseStatus(err) != websocket.StatusNormalClosure || !errors.Is(c.Send(nil), io.EOF) {
			t.Errorf("got %q, and then %v", got, err)
		}
		<-done
	})
}

func TestAClientThatStopsReadingIsDroppedAndHoldsNothingUp(t *testing.T) {
	each(t, func(t *testing.T, c *Conn, _ *websocket.Conn, _ chan struct{}) {
		var err error
		message := make([]byte, 64<<10)
		for sent := 0; err == nil && sent < 256<<20; sent += len(message) {
			err = c.Send(message)
		}
		if !errors.Is(err, errNotReading) {
			t.Errorf("it ended with %v", err)
		}
	})
}

// trickle is a stream that gives so many bytes at a time.
type trickle struct {
	data []byte
	step int
}

func (s *trickle) read(into []byte) (int, error) {
	if len(s.data) == 0 {
		return 0, io.EOF
	}
	n := copy(into, s.data[:min(s.step, len(s.data))])
	s.data = s.data[n:]
	return n, nil
}
func (*trickle) write(data []byte) (int, error) { return len(data), nil }
func (*trickle) close()                         {}

func FuzzHowBytesAreCutChangesNothing(f *testing.F) {
	f.Add([]byte("\x82\x82\x01\x02\x03\x04ab\x02\x81\x00\x00\x00\x00a\x89\x80\x00\x00\x00\x00\x80\xfe\x00\x01\x00\x00\x00\x00b"))
	f.Add([]byte("\x82\xff\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Add([]byte("\x82\x01a"))
	f.Fuzz(func(t *testing.T, data []byte) {
		parse := func(step int) (all string) {
			c := &Conn{stream: &trickle{data, step}, limit: 300}
			for {
				message, err := c.Receive()
				if err != nil {
					return all + err.Error()
				}
				if message != nil {
					all += string(message) + "|"
				}
			}
		}
		if whole, cut := parse(1<<20), parse(1); whole != cut {
			t.Errorf("%q at once, and %q by the byte", whole, cut)
		}
	})
}
