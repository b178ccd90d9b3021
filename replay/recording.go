package replay

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/shoal/shoal/internal/wire"
)

// Recording is a file that has been read and checked.
type Recording struct {
	Header
	// Ticks is how many it holds.
	Ticks uint64
	// Cut says that it has no proper end, as after a crash. It plays as far as it goes.
	Cut bool
	// Edited is the first change that it cannot play back, if there was one.
	Edited *Edit

	records []byte
}

// Edit is a change to a game that its input does not account for.
type Edit struct {
	// After is how many of the recording's ticks came before it.
	After uint64
	Why   string
}

// Decode checks the bytes of a recording from start to end.
func Decode(data []byte) (*Recording, error) {
	blocks, err := wire.Recording.Open(data)
	if err != nil {
		return nil, err
	}
	kind, payload, err := blocks.Next()
	if err != nil {
		return nil, err
	}
	r := &Recording{Cut: true}
	if kind != headerBlock || json.Unmarshal(payload, &r.Header) != nil || r.TickRate < 1 || len(r.Actions) > maxActions {
		return nil, wire.ErrMalformed
	}
	for {
		kind, payload, err = blocks.Next()
		switch {
		case errors.Is(err, wire.ErrCut):
			return r.scan()
		case err != nil:
			return nil, err
		case kind != recordsBlock:
			return nil, wire.ErrMalformed
		}
		r.records = append(r.records, payload...)
	}
}

func (r *Recording) newDecoder() decoder { return decoder{Reader: wire.Reader{Data: r.records}} }

// scan reads every record, to check them and to fill in Ticks, Cut and Edited.
func (r *Recording) scan() (*Recording, error) {
	c := r.newDecoder()
	for len(c.Data) > 0 {
		kind := c.peek()
		c.next(math.MaxUint64)
		r.Cut = kind != endRecord
		if kind == editRecord && r.Edited == nil {
			r.Edited = &Edit{c.ticks, string(c.data)}
		}
	}
	r.Ticks = c.ticks
	switch {
	case c.Err != nil:
		return nil, c.Err
	case r.Cut && r.Ticks == 0:
		return nil, errors.New("it is cut short before its first tick")
	}
	return r, nil
}
