package netplay

import (
	"time"

	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/stream"
)

// updateHeader is what an update says before its entries.
type updateHeader struct {
	flags        byte
	number, base int // updates count from 1
	time         int // in ticks since the client was let in
	nextInput    int // the number of the first input that has yet to come
	inputsUsed   int
	firstMessage int // the number of the first that it holds
}

func readUpdateHeader(r *wire.Reader) (h updateHeader) {
	h.flags = r.Byte()
	h.number = r.Below(maxUpdates)
	h.base = h.number - 1 - r.Below(h.number)
	h.time = r.Below(stream.MaxNumber)
	h.nextInput = r.Below(stream.MaxNumber)
	h.inputsUsed = h.nextInput - r.Below(h.nextInput+1)
	h.firstMessage = int(r.Uint())
	return h
}

// readUpdate applies an update, unless it is a datagram that has come out of its turn.
func (c *client) readUpdate(r *wire.Reader) error {
	h := readUpdateHeader(r)
	if r.Err != nil {
		return r.Err
	}
	isTimely := h.number > c.applied && h.base <= c.applied
	if h.flags&losableFlag != 0 && (!isTimely || c.session.Paused) {
		return nil // it is old, or has overtaken one that went in order, such as the first after a pause
	}
	used := h.inputsUsed - c.inputsUsed
	r.Check(isTimely && used >= 0 && used < c.history.n && h.firstMessage >= 0 && h.firstMessage <= c.nextMessage)
	r.Check(c.inputs.Acknowledge(h.nextInput, h.flags&inputGapFlag != 0))
	if r.Err != nil {
		return r.Err
	}
	c.history.drop(used)
	c.inputsUsed = h.inputsUsed
	c.session.Paused = false
	c.session.Delay = time.Duration(c.history.n) * time.Second / time.Duration(c.app.TickRate())
	return c.apply(r, h)
}

func (c *client) readFragment(r *wire.Reader) error {
	data := c.fragments.read(r)
	if data == nil {
		return r.Err
	}
	update := wire.Reader{Data: data}
	update.Check(update.Byte() == updateMessage)
	return c.readUpdate(&update)
}
