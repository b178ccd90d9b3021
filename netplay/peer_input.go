package netplay

import (
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/stream"
)

// inputLane is what the server has had from a client in the replicated mode.
type inputLane struct {
	inputs      stream.Receiver
	readOne     func([]byte) error // peer.readRecord, bound once so that no tick allocates
	ackedUpdate int                // the newest that the client has applied
	ackedPieces int                // how many pieces of assets it has had

	// Moments are in lagSteps since the client was let in.
	shown      int64   // that which it showed as it made its newest input
	shownQueue []int64 // the same, for each input in the jitter buffer
	lag        int     // how long ago that was, for the input of this tick
}

// readInputBatch reads the client's acknowledgements, and a batch of its input.
func (p *peer) readInputBatch(r *wire.Reader) error {
	update := max(r.Below(p.number+1), p.ackedUpdate) // a late datagram says less
	pieces := max(r.Below(stream.MaxNumber), p.ackedPieces)
	acks := update - p.ackedUpdate + pieces - p.ackedPieces
	if !r.Check(acks <= len(p.window.unacked)) || r.Err != nil {
		return r.Err
	}
	if acks > 0 {
		p.ackedAt = p.now
		p.ackedUpdate = update
		p.ackedPieces = pieces
		p.window.acknowledge(acks, p.now, p.options.Interval, p.ticks(maxBacklog))
		p.settle(update)
	}
	if p.readOne == nil {
		p.readOne = p.readRecord
	}
	_, err := p.inputs.Read(r, p.readOne)
	return err
}

// readRecord reads one tick's input: the moment that was shown, the actions, and the commands.
func (p *peer) readRecord(record []byte) error {
	p.messageAllowance--
	if p.messageAllowance < 0 {
		return errTooFast
	}
	p.paused = false
	r := wire.Reader{Data: record}
	p.shown += r.Int()
	p.readInput(&r, &p.newest)
	p.newest.Commands = p.newest.Commands[:0]
	for range r.Below(maxCommands + 1) {
		index := r.Below(len(p.commands))
		text := r.Text()
		if r.Err != nil || len(text) > maxCommandBytes {
			return wire.ErrMalformed
		}
		text, ok := p.commands[index].rewrite(text, nil)
		if !ok {
			return wire.ErrMalformed
		}
		p.newest.Commands = append(p.newest.Commands, input.Command{Type: p.commands[index].name, JSON: text})
	}
	if r.End() == nil {
		p.queue.push(&p.newest)
		p.shownQueue = append(p.shownQueue, p.shown)
	}
	return r.Err
}

// takeLag works out the lag of the last of the n inputs that this tick takes. A client may claim
// any moment, so it is the server that bounds it. The tick starts from the world of the last.
func (p *peer) takeLag(n int) {
	now := int64(p.now-1-p.epoch) * lagSteps
	p.lag = int(now - max(min(p.shownQueue[n-1], now), 0))
	p.shownQueue = p.shownQueue[:copy(p.shownQueue, p.shownQueue[n:])]
}
