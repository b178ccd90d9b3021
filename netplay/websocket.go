//go:build !offline

package netplay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// WebSocket is a [Listener] whose connections come through an HTTP server, of which
// it is a handler. Its zero value works.
type WebSocket struct {
	// Origins are the sites whose pages may connect, as "games.example.org:8080" or
	// "*.example.org", with the patterns of [path.Match]. Pages from the server's own
	// host always may, on any port, and so may programs that are not browsers.
	Origins []string

	queue acceptQueue
	open  sync.WaitGroup
}

// ServeHTTP takes a connection, and returns when that has ended.
func (ws *WebSocket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !ws.allows(r) {
		http.Error(w, "pages from this origin may not join", http.StatusForbidden)
		return
	}
	h := &hijacker{ResponseWriter: w}
	conn, err := websocket.Accept(h, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the origin is checked above
	if err != nil {
		return // Accept has answered
	}
	s := newSocket()
	if !ws.queue.offer(s, maxWaiting, func() { ws.open.Add(1) }) {
		_ = conn.CloseNow()
		return
	}
	defer ws.open.Done()
	context.AfterFunc(s.ctx, func() { _ = h.raw.SetDeadline(time.Now()) }) // it may be closed already
	s.run(conn, maxClientBytes)
}

// hijacker keeps the connection under a WebSocket, since the library cannot be
// hurried once it has begun to close.
type hijacker struct {
	http.ResponseWriter
	raw net.Conn
}

func (h *hijacker) Hijack() (_ net.Conn, buffers *bufio.ReadWriter, err error) {
	h.raw, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.raw, buffers, err
}

func (ws *WebSocket) allows(r *http.Request) bool {
	if r.Header.Get("Origin") == "" {
		return true // not a browser
	}
	origin, err := url.Parse(strings.ToLower(r.Header.Get("Origin")))
	if err != nil || origin.Host == "" {
		return false
	}
	theirs := origin.Hostname()
	own := (&url.URL{Host: strings.ToLower(r.Host)}).Hostname()
	if theirs == own || isLoopback(theirs) && isLoopback(own) {
		return true
	}
	return slices.ContainsFunc(ws.Origins, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), origin.Host) // a bad pattern matches nothing
		return matches
	})
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Accept is [Listener.Accept].
func (ws *WebSocket) Accept() Conn { return ws.queue.accept() }

// Close is [Listener.Close]. It returns when every connection has ended, which those
// that were closed do within two seconds.
func (ws *WebSocket) Close() {
	ws.queue.close()
	ws.open.Wait()
}

func dialSocket(address string) *socket {
	s := newSocket()
	go func() {
		ctx, cancel := context.WithTimeout(s.ctx, handshakeTime)
		defer cancel()
		conn, response, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // the library closes it
		if err == nil {
			s.run(conn, maxServerBytes)
			return
		}
		if cause, ok := errors.AsType[*url.Error](err); ok {
			err = cause.Err
		} else if response != nil && response.StatusCode/100 == 4 {
			err = fmt.Errorf("%w with %s", ErrRejected, response.Status)
		}
		s.end(err)
	}()
	return s
}

// run reads messages of up to limit bytes until the connection ends, while another
// goroutine writes.
func (s *socket) run(conn *websocket.Conn, limit int64) {
	conn.SetReadLimit(limit)
	// The library allocates for each call whose context can end, so this ends them all.
	context.AfterFunc(s.ctx, func() { _ = conn.CloseNow() })
	var writing sync.WaitGroup
	writing.Go(func() { s.write(conn) })
	s.end(s.read(conn, limit))
	s.abort()
	writing.Wait()
}

// read fills the inbox, and returns the error that ended the connection.
func (s *socket) read(conn *websocket.Conn, limit int64) error {
	var message bytes.Buffer
	for {
		message.Reset()
		_, reader, err := conn.Reader(context.Background())
		if err == nil {
			_, err = message.ReadFrom(reader)
		}
		if errors.Is(err, websocket.ErrMessageTooBig) {
			return fmt.Errorf("a message is over the limit of %d bytes", limit)
		}
		if err != nil {
			return ErrClosed
		}
		if err := s.in.put(message.Bytes()); errors.Is(err, errNotReading) {
			return err
		}
	}
}

// write empties the outbox, and sleeps while there is nothing in it.
func (s *socket) write(conn *websocket.Conn) {
	for {
		message, err := s.out.take()
		if err != nil {
			_ = conn.Close(websocket.StatusNormalClosure, "") // there is nobody left to tell
			return
		}
		if message == nil {
			<-s.wake
			continue
		}
		if err := conn.Write(context.Background(), websocket.MessageBinary, message); err != nil {
			return // the reader meets the fault too, after what has come
		}
	}
}
