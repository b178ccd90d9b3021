package socket

import (
	"io"
	"net"
	"slices"
	"time"
)

// pumpDepth is how many reads or writes may wait in a pump.
const pumpDepth = 64

// pump makes a stream of a connection that blocks, such as one under TLS, with a goroutine
// for each way.
type pump struct {
	conn    net.Conn
	in, out chan []byte
	unread  []byte // of the last that came from in
}

func newPump(conn net.Conn) *pump {
	p := &pump{conn: conn, in: make(chan []byte, pumpDepth), out: make(chan []byte, pumpDepth)}
	go p.pumpIn()
	go p.pumpOut()
	return p
}

func (p *pump) pumpIn() {
	defer close(p.in)
	buffer := make([]byte, 4<<10)
	for {
		n, err := p.conn.Read(buffer)
		if n > 0 {
			p.in <- slices.Clone(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

func (p *pump) pumpOut() {
	for data := range p.out {
		_, _ = p.conn.Write(data) // the reader meets the fault too
	}
	_ = p.conn.Close() // there is nobody left to tell
	for range p.in {   //nolint:revive // so that pumpIn ends
	}
}

func (p *pump) read(into []byte) (n int, _ error) {
	for n < len(into) {
		if len(p.unread) == 0 {
			select {
			case p.unread = <-p.in:
				if p.unread == nil && n == 0 {
					return 0, io.EOF
				}
			default:
			}
		}
		if len(p.unread) == 0 {
			break
		}
		copied := copy(into[n:], p.unread)
		p.unread = p.unread[copied:]
		n += copied
	}
	return n, nil
}

func (p *pump) write(data []byte) (int, error) {
	if len(data) == 0 || len(p.out) == pumpDepth {
		return 0, nil
	}
	n := min(len(data), 64<<10)
	p.out <- slices.Clone(data[:n])
	return n, nil
}

func (p *pump) close() {
	_ = p.conn.SetDeadline(time.Now().Add(closeTime)) // it may be closed already
	close(p.out)
}
