package netplay

import (
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/stream"
	"github.com/shoal/shoal/replay"
)

// A server sends a checksum of its world with each frame. A client whose own differs sends its
// hashes of each type. The server answers with its own, so that both can name what differs,
// and then with a snapshot.

const (
	maxParts     = 2048     // hashes in one message
	maxPartRunes = 80       // of a part's name
	maxTapeBytes = 32 << 20 // beyond the largest snapshot; then a client asks for one, to start a new tape from
)

// checksum folds a world's hashes into 32 bits. One frame in four billion misses a difference,
// which the next then finds.
func checksum(parts []ecs.HashPart) uint32 {
	var d schema.Digest
	for _, p := range parts {
		d.Add(p.Sum)
	}
	return uint32(d ^ d>>32)
}

// encodeDesync returns the message with a frame's hashes, as many as fit.
func encodeDesync(frame int, tick uint64, parts []ecs.HashPart) []byte {
	w := wire.Writer{desyncMessage}
	w.Len(frame)
	w.Uint(tick)
	for _, p := range parts[:min(len(parts), maxParts)] {
		if len(w) > maxClientBytes/2 {
			break
		}
		w.Text(p.Kind)
		w.Text(p.Name)
		w.Fixed64(p.Sum)
	}
	return w
}

func decodeDesync(r *wire.Reader) (frame int, tick uint64, parts []ecs.HashPart) {
	frame = r.Below(stream.MaxNumber)
	tick = r.Uint()
	for len(r.Data) > 0 && r.Check(len(parts) < maxParts) && r.Err == nil {
		parts = append(parts, ecs.HashPart{Kind: r.Text(), Name: r.Text(), Sum: r.Fixed64()})
	}
	return frame, tick, parts
}

// differences names the parts that differ, as text that is safe to log.
func differences(own, theirs []ecs.HashPart) []string {
	if len(own) == 0 || len(theirs) == 0 {
		return []string{"hashes that the server no longer has"}
	}
	names := ecs.Differences(own, theirs)
	names = names[:min(len(names), 16)]
	for i, name := range names {
		names[i] = sanitize(name, maxPartRunes)
	}
	return names
}

// readDesync answers a client's hashes with the server's, and queues a snapshot.
func (p *peer) readDesync(r *wire.Reader) error {
	frame, tick, theirs := decodeDesync(r)
	if r.Err != nil || p.rollback.wantsSnapshot { // it has been answered
		return r.Err
	}
	own := p.relay.hashesOf(frame)
	p.session.Desyncs++
	p.Log.Warn("desync: a client's world differs, and is sent again", "player", p.player, "tick", tick,
		"differs", strings.Join(differences(own, theirs), ", "))
	p.rollback.wantsSnapshot = true
	_ = p.write(encodeDesync(frame, tick, own)) // the next read meets the fault too
	return nil
}

// desync is a difference that a client has told its server of.
type desync struct {
	frame        int
	tick, agreed uint64 // agreed is the count of ticks at the last equal checksum
	parts        []ecs.HashPart
	tape         *replay.Tape // up to that tick, or nil
}

// confirmed is called for each frame in turn, once it has been run with its final input.
func (f *follower) confirmed(frame int, s *step) {
	c := f.c
	event.Publish(c.app.Bus(), replay.Confirmed{Input: &s.input, Parts: s.parts})
	f.record(&s.input)
	if !s.hasChecksum || len(s.parts) == 0 || f.asked {
		return
	}
	tick := f.history.tickOf(frame)
	if checksum(s.parts) == s.checksum {
		f.history.agreed = tick + 1
		c.session.Checks++
		return
	}
	c.session.Desyncs++
	f.desync = &desync{frame, tick, f.history.agreed, slices.Clone(s.parts), f.tape}
	f.tape = nil
	f.asked = true
	if c.conn == nil { // the server has stopped
		f.report(nil)
		return
	}
	c.write(encodeDesync(frame, tick, s.parts))
}

func (f *follower) record(in *input.Tick) {
	if f.tape == nil {
		return
	}
	f.tape.Add(in)
	if f.tape.Len() > maxTapeBytes+maxSnapshotBytes {
		f.askForSnapshot()
	}
}

func (f *follower) readDesync(r *wire.Reader) error {
	frame, _, theirs := decodeDesync(r)
	if r.Err == nil && f.desync != nil && f.desync.frame == frame {
		f.report(theirs)
	}
	return r.Err
}

// report logs a desync, and publishes it with its recording.
func (f *follower) report(theirs []ecs.HashPart) {
	d := f.desync
	f.desync = nil
	names := differences(d.parts, theirs)
	f.c.Log.Warn("desync: the world differs from the server's, and is taken from it again", "tick", d.tick,
		"differs", strings.Join(names, ", "), "ticks_agreed", d.agreed)
	if d.tape == nil {
		return
	}
	if len(theirs) > 0 {
		d.tape.Expect(theirs)
	}
	event.Publish(f.c.app.Bus(), replay.Diverged{Tick: d.tick, Parts: names, Tape: d.tape})
}
