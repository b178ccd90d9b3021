package netplay

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/stream"
)

const (
	// redundancyBytes is how large repeating earlier ticks may make a datagram's batch. With
	// its header, that keeps 60 datagrams under 4 kB.
	redundancyBytes = 44
	// maxTickCommandBytes bounds the clients' commands in one tick. The rest wait for the next.
	maxTickCommandBytes = 256 << 10
	// hashMemory is how long a tick's hashes are kept, to compare with a client's.
	hashMemory = 3 * time.Second
	// snapshotPause is the least time between two snapshots that one client asks for.
	snapshotPause = time.Second
)

// relay is what the server of a rollback match adds to a [server]. It never waits and never
// rolls back: each tick has the input that has come in time, or else the player's last. It sends
// that input to every client, with a hash of the world after it.
//
// Its ticks are numbered as frames, from 0, since a load may set the world's clock to anything.
type relay struct {
	s        *server
	frame    int           // the next to be run
	last     input.Tick    // that of the frame before, which the next is a delta against
	delayed  inputQueue    // the host's own input, on its way through Options.Delay
	hashes   []frameHashes // of the last frames, in a ring
	replaced bool          // the world has changed in a way that no input accounts for
	snapshot []byte        // the encoded world before this frame, or nil
	record   wire.Writer
}

// frameHashes are the hashes of the world after a frame.
type frameHashes struct {
	frame int
	parts []ecs.HashPart
}

func newRelay(s *server) *relay {
	return &relay{s: s, hashes: make([]frameHashes, s.ticks(hashMemory)+1)}
}

// hashesOf returns those of a frame, or nil if they are not kept.
func (r *relay) hashesOf(frame int) []ecs.HashPart {
	if frame < 0 || r.hashes[frame%len(r.hashes)].frame != frame {
		return nil
	}
	return r.hashes[frame%len(r.hashes)].parts
}

// beforeTick starts a snapshot for each client that needs one.
func (r *relay) beforeTick() {
	r.snapshot = nil
	for p := range r.s.peers() {
		l := p.rollback
		asked := l.wantsSnapshot && len(l.snapshot) == 0 && r.s.now-l.snapshotAt >= r.s.ticks(snapshotPause)
		if !r.replaced && !asked && l.epoch > 0 {
			continue
		}
		if err := r.startSnapshot(p); err != nil {
			r.s.dropPeer(p, err)
		}
	}
	r.replaced = false
}

// delayHost replaces the host's input with that of Options.Delay ticks ago.
func (r *relay) delayHost(in *input.Tick) {
	if r.s.locals == 0 {
		return
	}
	host := &in.Players[0]
	quantize(host, len(r.s.actions))
	for r.delayed.n < r.s.options.Delay {
		r.delayed.push(&input.Player{})
	}
	r.delayed.push(host)
	copyInput(host, &r.delayed.all[0])
	r.delayed.drop(1)
}

// fix makes a tick's input final, and queues it for the clients.
func (r *relay) fix(in *input.Tick) {
	fitPlayers(in, len(in.Players), len(r.s.actions))
	r.record = r.record[:0]
	writeTick(&r.record, &r.last, in, len(r.s.actions))
	r.frame++
	for p := range r.s.peers() {
		p.rollback.ticks.Add(r.record)
	}
}

// afterTick hashes the world if that is due, and sends each client what it has yet to get.
func (r *relay) afterTick() {
	if r.s.session.Clients == 0 {
		return
	}
	frame := r.frame - 1
	if frame%r.s.options.Interval == 0 && !r.replaced {
		h := &r.hashes[frame%len(r.hashes)]
		h.frame = frame
		h.parts = r.s.world.AppendHashParts(h.parts[:0])
	}
	for p := range r.s.peers() {
		err := p.sendSnapshot()
		if err == nil && len(p.rollback.snapshot) == 0 {
			err = p.sendTicks(datagramsOf(p.conn))
		}
		if err != nil && !errors.Is(err, ErrClosed) { // the next read meets that, after the client's last words
			r.s.dropPeer(p, err)
		}
	}
}

// flush sends a client every frame so far, on the ordered stream.
func (p *peer) flush() error {
	for len(p.rollback.snapshot) == 0 && p.rollback.ticks.Bytes() > 0 {
		if err := p.sendTicks(nil); err != nil {
			return err
		}
	}
	return nil
}

// rollbackPeer is what a rollback match adds to a [peer].
type rollbackPeer struct {
	ticks  stream.Sender   // the frames' input, each numbered by its frame
	inputs stream.Receiver // the client's own
	read   func([]byte) error

	due      []int           // for each input in the peer's queue, its frame
	newest   int             // the frame of the last input
	commands []input.Command // that are due, and wait for room in a tick

	stamp   uint16 // the client's clock in its newest message
	stampAt int    // when that came
	stamped bool

	epoch         int    // counts snapshots, so that no frame is applied to the wrong one
	snapshot      []byte // what is left to send of it
	pieces        int    // how many are on their way
	snapshotAt    int
	wantsSnapshot bool
}

func (p *peer) startRollback() {
	p.rollback = &rollbackPeer{newest: -1, read: p.readOwnInput}
}

// The bits of the flags in a message of ticks or of inputs.
const (
	gapFlag  = 1 << iota // a later record has come before the one that is acknowledged as next
	hashFlag             // there is a hash of the world after the last frame
	echoFlag             // there is the client's clock, from a recent message
)

// sendTicks sends a batch of frames: as a datagram if it can, and else on the ordered stream.
func (p *peer) sendTicks(datagrams DatagramConn) error {
	l := p.rollback
	next, gap := l.inputs.Progress()
	asDatagram := datagrams != nil && l.ticks.FitsDatagram()
	p.batch = p.batch[:0]
	if asDatagram {
		l.ticks.WriteDatagram(&p.batch, redundancyBytes)
	} else {
		l.ticks.WriteOrdered(&p.batch)
	}

	// The hash and the echo are of the newest frame, so a batch that stops short has neither.
	isWhole := asDatagram || l.ticks.Bytes() == 0
	parts := p.relay.hashesOf(p.relay.frame - 1)
	hasHash := isWhole && len(parts) > 0
	hasEcho := isWhole && l.stamped && p.now-l.stampAt <= p.ticks(maxMargin)

	w := &p.out
	*w = append((*w)[:0], ticksMessage, byte(l.epoch), flagIf(gap, gapFlag)|flagIf(hasHash, hashFlag)|flagIf(hasEcho, echoFlag))
	w.Len(next)
	if hasHash {
		w.Fixed32(checksum(parts))
	}
	if hasEcho {
		w.Len(int(l.stamp))
	}
	*w = append(*w, p.batch...)
	if !asDatagram {
		return p.write(*w)
	}
	p.session.Sent += uint64(len(*w))
	datagrams.SendDatagram(*w)
	return nil
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

// readRollback handles a client's message that only a rollback match has.
func (p *peer) readRollback(messageType byte, r *wire.Reader) error {
	l := p.rollback
	switch messageType {
	case inputsMessage:
		return p.readInputs(r)
	case pieceMessage:
		r.Check(l.pieces > 0)
		l.pieces--
		p.ackedAt = p.now
	case snapshotMessage:
		l.wantsSnapshot = true
	case desyncMessage:
		return p.readDesync(r)
	default:
		r.Fail(wire.ErrMalformed)
	}
	return r.End()
}

// readInputs reads an acknowledgement, the client's clock, and a batch of its input.
func (p *peer) readInputs(r *wire.Reader) error {
	l := p.rollback
	epoch := r.Byte()
	flags := r.Byte()
	next := r.Below(stream.MaxNumber)
	stamp := uint16(r.Below(1 << 16))
	if r.Err != nil {
		return r.Err
	}
	if epoch == byte(l.epoch) {
		r.Check(l.ticks.Acknowledge(next, flags&gapFlag != 0))
	}
	if !l.stamped || int16(stamp-l.stamp) > 0 || p.now-l.stampAt > p.ticks(maxMargin) {
		l.stamp = stamp
		l.stampAt = p.now
		l.stamped = true
	}
	p.ackedAt = p.now
	p.paused = false
	_, err := l.inputs.Read(r, l.read)
	return err
}

// limitError is a client's fault that is told to it as it is.
type limitError struct{ error }

// readOwnInput queues one input: how many frames it comes after the last, and what has changed.
func (p *peer) readOwnInput(record []byte) error {
	l := p.rollback
	r := wire.Reader{Data: record}
	frame := l.newest + 1 + r.Below(stream.MaxNumber)
	readPlayer(&r, &p.newest)
	r.Check(len(p.newest.Commands) <= maxCommands && p.player >= 0)
	if err := r.End(); err != nil {
		return err
	}
	if lead := frame - p.relay.frame; lead > p.ticks(maxPrediction)+maxDelay+1 {
		return limitError{fmt.Errorf("the client runs %d ticks ahead of the match", lead)}
	}
	for i, c := range p.newest.Commands {
		text, err := p.checkCommand(c)
		if err != nil {
			return limitError{err}
		}
		p.newest.Commands[i].JSON = text
	}
	l.newest = frame
	l.due = append(l.due, frame)
	p.queue.push(&p.newest)
	return nil
}

// inputOfFrame returns the client's input for the next frame. Inputs that have come late count
// now, so that no command is lost, nor a tap. Room is the bytes of commands that the tick has left.
func (p *peer) inputOfFrame(room *int) *input.Player {
	l := p.rollback
	p.current.Commands = p.current.Commands[:0]
	n, _ := slices.BinarySearch(l.due, p.relay.frame+1)
	if n > 0 {
		p.takeInputs(n)
		l.due = slices.Delete(l.due, 0, n)
	} else {
		p.starve()
	}

	l.commands = append(l.commands, p.current.Commands...)
	n = 0
	for ; n < len(l.commands) && *room > 0; n++ {
		*room -= len(l.commands[n].Type) + len(l.commands[n].JSON)
	}
	p.current.Commands = append(p.current.Commands[:0], l.commands[:n]...)
	l.commands = slices.Delete(l.commands, 0, n)
	return &p.current
}

// noticeEdit has the clients take the world again after a hot reload.
func (m *match) noticeEdit(app.Edited) {
	switch {
	case m.server != nil && m.server.relay != nil:
		m.server.relay.replaced = true
	case m.client != nil && m.client.rollback != nil:
		m.client.rollback.abandon()
	}
}
