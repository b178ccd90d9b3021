package debugger

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-dap"
)

// writeTimeout is how long an editor that reads nothing can hold the game up.
const writeTimeout = 10 * time.Second

// server reads the requests of whoever connects.
type server struct {
	listener net.Listener
	inbox    chan message
	closed   chan struct{}
	readers  sync.WaitGroup
}

// message is a request, or with none the end of a connection.
type message struct {
	from    *client
	request dap.RequestMessage
}

// client is a connection. Sending to nil does nothing.
type client struct {
	conn net.Conn
	sent int
}

// loopback returns an address in full, unless another machine could reach it: whoever
// connects can read all of a game.
func loopback(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if !strings.Contains(address, ":") {
		port = address
	} else if err != nil {
		port = ""
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("%q is not a port, such as 4711, or HOST:PORT", address)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return "", fmt.Errorf("%s is not on loopback, and a debugger serves only this machine: give the port alone", address)
	}
	return net.JoinHostPort(host, port), nil
}

func listen(address string) (*server, error) {
	address, err := loopback(address)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	s := &server{listener: listener, inbox: make(chan message, 64), closed: make(chan struct{})}
	s.readers.Go(s.accept)
	return s, nil
}

// Address returns where it listens, as HOST:PORT.
func (s *server) Address() string { return s.listener.Addr().String() }

func (s *server) close() {
	close(s.closed)
	_ = s.listener.Close() // there is nothing to lose
	s.readers.Wait()
}

func (s *server) accept() {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		ended := make(chan struct{})
		s.readers.Go(func() {
			s.read(&client{conn: conn})
			close(ended)
		})
		s.readers.Go(func() {
			select {
			case <-ended:
			case <-s.closed:
			}
			_ = conn.Close()
		})
	}
}

// read ends at the first thing that is not of the protocol, such as a web page's request.
func (s *server) read(c *client) {
	in := bufio.NewReader(c.conn)
	for {
		decoded, err := dap.ReadProtocolMessage(in)
		request, _ := decoded.(dap.RequestMessage)
		if unknown, ok := errors.AsType[*dap.DecodeProtocolMessageFieldError](err); ok {
			request = &dap.Request{ProtocolMessage: dap.ProtocolMessage{Seq: unknown.Seq}, Command: unknown.FieldValue}
		} else if err != nil {
			request = nil
		}
		select {
		case s.inbox <- message{c, request}:
		case <-s.closed:
			return
		}
		if request == nil {
			return
		}
	}
}

func (c *client) send(m dap.Message) {
	if c == nil {
		return
	}
	c.sent++
	switch m := m.(type) {
	case dap.ResponseMessage:
		m.GetResponse().Seq = c.sent
	case dap.EventMessage:
		m.GetEvent().Seq = c.sent
	}
	err := c.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err != nil || dap.WriteProtocolMessage(c.conn, m) != nil {
		_ = c.conn.Close() // so that its reader ends the session
	}
}

func event(name string) dap.Event {
	return dap.Event{ProtocolMessage: dap.ProtocolMessage{Type: "event"}, Event: name}
}

// response is one to any request.
type response struct {
	dap.Response
	Body any `json:"body,omitempty"`
}

func (c *client) respond(to *dap.Request, body any, err error) {
	r := &response{Body: body}
	r.Type = "response"
	r.RequestSeq = to.Seq
	r.Command = to.Command
	r.Success = err == nil
	if err != nil {
		r.Message = err.Error()
		r.Body = struct{}{}
	}
	c.send(r)
}
