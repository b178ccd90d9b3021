package netplay

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/stream"
	"github.com/shoal/shoal/replay"
)

const (
	// maxBehind is how much play a client catches up on. Beyond that it asks for a snapshot.
	maxBehind = 10 * time.Second
	// spectatorBuffer is how many final inputs a spectator keeps in hand, against jitter.
	spectatorBuffer = 6
)

// errSnapshotArrived ends the reading of messages, since those after it belong to the new world.
var errSnapshotArrived = errors.New("a snapshot has arrived")

// follower is what a rollback match adds to a [client]. It is the app's pacer. Once a frame it
// reads the network, has its history correct what was guessed wrongly, and says how many ticks to
// run so as to stay just far enough ahead of the server.
type follower struct {
	c       *client
	history *history
	clock   serverClock

	time      float64 // in ticks, since the client was made
	position  float64 // the fraction of a tick by which it is past the world's
	remaining int     // live ticks of this frame that have yet to begin
	sentAt    float64
	settledAt float64

	following bool // the world is the server's, and history leads from there
	epoch     byte
	ticks     stream.Receiver
	latest    input.Tick // the newest final input
	readTick  func([]byte) error

	download, arrived download
	asked             bool // for a snapshot, which has yet to come
	warnedOfCode      bool
	desync            *desync
	tape              *replay.Tape

	inputs    stream.Sender
	own       inputQueue // what was sent for the frames that are not yet final
	ownFrames []int      // for each of those, its frame
	lastFrame int        // of the newest input that was sent
	encoded   wire.Writer
}

func newFollower(c *client) *follower {
	f := &follower{c: c, history: newHistory(c.app)}
	f.history.guess = f.guess
	f.history.confirmed = f.confirmed
	f.readTick = f.readFinal
	c.app.Outlet().Confirm(f.history.clock.Tick)
	c.app.SetPacer(f.pace)
	return f
}

// welcome starts a connection afresh. The server sends a snapshot unasked.
func (f *follower) welcome(hashEvery int) {
	f.history.hashEvery = max(hashEvery, 1)
	f.following = false
	f.asked = true
	f.epoch = 0
	f.download = download{}
	f.clock.count = 0
	f.inputs.Reset(0)
	f.own.n = 0
	f.ownFrames = f.ownFrames[:0]
	f.lastFrame = -1
	f.c.last.Actions = grown(f.c.last.Actions, len(f.c.actions))
}

// abandon gives up a world that is no longer the server's, as after a load or a reload here.
func (f *follower) abandon() { f.following = false }

func (f *follower) askForSnapshot() {
	if !f.asked && f.c.session.Connected {
		f.asked = true
		f.c.write([]byte{snapshotMessage})
	}
}

// finish leaves the world in its last confirmed state.
func (f *follower) finish() error {
	if !f.following {
		return nil
	}
	return f.history.rewind()
}

// end gives the app back its own pace, with no effect of an unconfirmed tick left to happen.
func (f *follower) end() {
	c := f.c
	if f.finish() != nil || !f.following {
		c.restore(c.worldBefore()) // which drops them
	}
	c.app.SetPacer(nil)
	c.app.Outlet().Confirm(math.MaxUint64)
}

// pace is the [app.Pacer].
func (f *follower) pace(elapsed time.Duration) (ticks int, alpha float32, err error) {
	c := f.c
	passed := elapsed.Seconds() * float64(c.app.TickRate())
	f.time += float64(passed) // rounded, so that no CPU fuses it
	c.keepStart()
	c.seal(c.bindings, nil)
	if err := f.receive(); err != nil {
		return 0, 1, err
	}

	// The match is over for this client once it has failed, or has run the server's last tick.
	h := f.history
	if c.failure != nil || c.session.Stopped && (!f.following || h.now() >= h.received) {
		return 0, 1, f.stop()
	}

	pace := c.app.Pace()
	if pace.Paused || pace.Hold {
		return 0, 1, nil // the system keepAlive tells the server
	}
	if f.following {
		ticks = f.advance(passed)
	} else {
		f.askForSnapshot()
	}

	// A frame with no tick is drawn between the same two states, unless the wait grows long.
	if f.following && (ticks > 0 || f.time-f.settledAt > 2) {
		err = f.settle()
	}
	f.remaining = ticks
	if ticks == 0 && f.time-f.sentAt >= 1 {
		f.send()
	}
	return ticks, float32(f.position), err
}

// receive connects if need be, and takes in what has arrived. It fails only if a tick does.
func (f *follower) receive() error {
	c := f.c
	for c.poll(int(f.time)); f.arrived.size > 0; c.poll(int(f.time)) {
		snapshot := f.arrived
		f.arrived = download{}
		if err := f.finishEpoch(); err != nil {
			return err
		}
		c.failure = f.adopt(snapshot)
	}
	if f.following && f.history.received-f.history.now() > c.ticks(maxBehind) {
		f.abandon()
	}
	return nil
}

// finishEpoch runs and confirms the frames that came before a snapshot, so that none of their
// effects is lost. A client that is far behind skips them.
func (f *follower) finishEpoch() error {
	h := f.history
	if !f.following {
		return nil
	}
	if behind := h.received - h.now(); behind > 0 && behind <= f.c.ticks(maxPrediction) {
		if h.settled == h.now() {
			h.keepWorld(h.now())
		}
		return h.rerun(h.settled, h.received)
	}
	return h.rewind()
}

func (f *follower) settle() error {
	f.settledAt = f.time
	rolledBack, err := f.history.settle()
	if rolledBack {
		f.c.session.Rollbacks++
	}
	n, _ := slices.BinarySearch(f.ownFrames, f.history.received)
	f.own.drop(n)
	f.ownFrames = slices.Delete(f.ownFrames, 0, n)
	return err
}

// stop ends the match: a client that a menu has started goes on alone, and any other quits or fails.
func (f *follower) stop() error {
	c := f.c
	if err := f.finish(); err != nil || c.leaveIfOver() {
		return err
	}
	if c.failure == nil {
		c.app.Quit()
	}
	return c.failure
}

// advance returns how many ticks to run in a frame that stands for some.
func (f *follower) advance(passed float64) int {
	c, h := f.c, f.history
	now := float64(h.now())
	received := float64(h.received)

	// Where the world should be, and how far it may go.
	limit := received + float64(c.ticks(maxPrediction))
	target := received
	deadline, known := f.clock.deadline(f.time)
	switch {
	case c.session.Stopped:
		return min(h.received-h.now(), maxCatchUp)
	case c.session.Spectating:
		limit = received
		target = received - spectatorBuffer
	case !c.isPlaying():
		limit = received
	case known:
		target = deadline + 1 - float64(c.options.Delay)
	}
	target = min(max(target, received-float64(spectatorBuffer+c.options.Delay)), limit)

	next := f.position + stride(passed, target-(now+f.position+passed))
	ticks := max(min(math.Floor(next), limit-now), 0)
	f.position = min(next-ticks, 1)
	c.session.Delay = time.Duration(max(now+ticks-received, 0)) * time.Second / time.Duration(c.app.TickRate())
	return int(ticks)
}

// read handles a message that only a rollback match has.
func (f *follower) read(messageType byte, r *wire.Reader) error {
	switch messageType {
	case ticksMessage:
		return f.readTicks(r)
	case snapshotMessage:
		return f.readSnapshotStart(r)
	case pieceMessage:
		return f.readPiece(r)
	case desyncMessage:
		return f.readDesync(r)
	}
	return wire.ErrMalformed
}

func (f *follower) readTicks(r *wire.Reader) error {
	epoch := r.Byte()
	flags := r.Byte()
	r.Check(f.inputs.Acknowledge(r.Below(stream.MaxNumber), flags&gapFlag != 0))
	var sum uint32
	var stamp uint16
	if flags&hashFlag != 0 {
		sum = r.Fixed32()
	}
	if flags&echoFlag != 0 {
		stamp = uint16(r.Below(1 << 16))
	}
	if r.Err != nil || epoch != f.epoch {
		return r.Err // it has overtaken its snapshot, or been overtaken by the next
	}

	before, _ := f.ticks.Progress()
	end, err := f.ticks.Read(r, f.readTick)
	if err != nil || end <= before {
		return err
	}
	if f.c.session.Paused {
		f.c.session.Paused = false
		f.clock.count = 0
	}
	if flags&echoFlag != 0 {
		f.clock.add(end-1, stamp, f.time)
	}
	if flags&hashFlag != 0 && f.following && end <= f.history.received {
		s := f.history.step(end - 1)
		s.checksum = sum
		s.hasChecksum = true
	}
	return nil
}

// readFinal takes the final input of the next frame.
func (f *follower) readFinal(record []byte) error {
	if err := readTick(record, &f.latest, len(f.c.actions)); err != nil {
		return err
	}
	if f.following && f.history.received-f.history.now() <= f.c.ticks(maxBehind) {
		f.history.receive(&f.latest)
	} else {
		f.abandon()
	}
	return nil
}

// guess predicts a frame's input: the others go on as they last did, and send no command.
func (f *follower) guess(frame int, in *input.Tick) {
	in.CopyFrom(&f.latest)
	dropCommands(in)
	if i, sent := slices.BinarySearch(f.ownFrames, frame); sent {
		seat := f.c.session.Player
		fitPlayers(in, max(len(in.Players), seat+1), len(f.c.actions))
		copyInput(&in.Players[seat], &f.own.all[i])
	}
}

// supply sends the first local player's input, and replaces the tick's with the match's.
func (f *follower) supply(tick uint64, in *input.Tick) {
	c := f.c
	if f.following && !c.session.Spectating {
		f.queueOwn(&in.Players[0])
	}
	f.remaining--
	if f.remaining == 0 {
		f.send()
	}
	if f.following { // unless an earlier tick of this frame has replaced the world
		f.history.supply(tick, in)
	}
}

func (f *follower) afterTick() {
	if f.following {
		f.history.afterTick(true)
	}
}

// queueOwn queues an input for the frame in which it counts, unless that has one already.
func (f *follower) queueOwn(local *input.Player) {
	c := f.c
	for _, command := range local.Commands {
		c.enqueue(command)
	}
	frame := f.history.now() + c.options.Delay
	isCatchingUp := frame < f.history.received && f.remaining > 1
	if frame <= f.lastFrame || isCatchingUp || !c.isPlaying() {
		return
	}
	mine := &c.input
	copyInput(mine, local)
	quantize(mine, len(c.actions))
	n := c.commandsDue()
	mine.Commands = append(mine.Commands[:0], c.outbox[:n]...)
	c.outbox = slices.Delete(c.outbox, 0, n)

	f.encoded = f.encoded[:0]
	f.encoded.Len(frame - f.lastFrame - 1)
	writePlayer(&f.encoded, &c.last, mine)
	f.inputs.Add(f.encoded)
	f.lastFrame = frame
	f.own.push(mine)
	f.ownFrames = append(f.ownFrames, frame)
}

// send sends an acknowledgement, the clock, and the input that the server may lack.
func (f *follower) send() {
	c := f.c
	if !c.isPlaying() {
		return
	}
	f.sentAt = f.time
	next, gap := f.ticks.Progress()
	w := &c.out
	*w = append((*w)[:0], inputsMessage, f.epoch, flagIf(gap, gapFlag))
	w.Len(next)
	w.Len(int(stampOf(f.time)))
	datagrams := datagramsOf(c.conn)
	if datagrams == nil || !f.inputs.FitsDatagram() {
		f.inputs.WriteOrdered(w)
		c.write(*w)
		return
	}
	f.inputs.WriteDatagram(w, stream.MaxDatagramBatch/4)
	c.session.Sent += uint64(len(*w))
	datagrams.SendDatagram(*w)
}
