package netplay

import (
	"fmt"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/netplay/internal/stream"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

// A snapshot is how a client of a rollback match gets the world: as it joins, and after a
// load, a reload or a desync. It is the number of the next frame, a checksum of the world, the
// input of the frame before, and then a save. It goes in pieces, a few at a time.
const (
	pieceBytes       = 64 << 10
	maxPieces        = 16 // on their way at once
	maxSnapshotBytes = 64 << 20
)

// withWholeSaves calls use with the game's saves set to leave nothing out. They go by no name,
// since a game with no id has its folder's, and the handshake has compared the games already.
func (m *match) withWholeSaves(use func(*save.Saves) error) error {
	saves := ecs.ResourceOf[save.Saves](m.world)
	game, transient := saves.Game, saves.Transient
	defer func() { saves.Game, saves.Transient = game, transient }()
	saves.Game, saves.Transient = "", nil
	return use(saves)
}

func (r *relay) encodeSnapshot() error {
	var last wire.Writer
	held := new(input.Tick)
	held.CopyFrom(&r.last)
	dropCommands(held)
	writeTick(&last, new(input.Tick), held, len(r.s.actions))

	var w wire.Writer
	w.Len(r.frame)
	w.Fixed32(checksum(r.s.world.AppendHashParts(nil)))
	w.Bytes(last)
	return r.s.withWholeSaves(func(saves *save.Saves) error {
		world, err := saves.Encode()
		switch {
		case err != nil:
			return fmt.Errorf("the world cannot be sent: %w", err)
		case len(w)+len(world) > maxSnapshotBytes:
			return fmt.Errorf("the world cannot be sent: its save is over the limit of %d MiB", maxSnapshotBytes>>20)
		}
		r.snapshot = append(w, world...)
		return nil
	})
}

// startSnapshot begins a client's next epoch, from the world as it is. The frames so far go
// first, so that the client confirms them all.
func (r *relay) startSnapshot(p *peer) error {
	if r.snapshot == nil {
		if err := r.encodeSnapshot(); err != nil {
			return err
		}
	}
	_ = p.flush() // the next read meets the fault too
	l := p.rollback
	l.epoch++
	l.ticks.Reset(r.frame)
	l.snapshot = r.snapshot
	l.snapshotAt = r.s.now
	l.wantsSnapshot = false
	w := wire.Writer{snapshotMessage, byte(l.epoch)}
	w.Len(len(l.snapshot))
	_ = p.write(w)
	return nil
}

// sendSnapshot sends as many pieces as may be on their way.
func (p *peer) sendSnapshot() error {
	for l := p.rollback; len(l.snapshot) > 0 && l.pieces < maxPieces; l.pieces++ {
		n := min(len(l.snapshot), pieceBytes)
		piece := append([]byte{pieceMessage}, l.snapshot[:n]...)
		l.snapshot = l.snapshot[n:]
		if len(l.snapshot) == 0 {
			l.snapshot = nil // so that it can be freed
		}
		if err := p.write(piece); err != nil {
			return err
		}
	}
	return nil
}

// download is a snapshot on its way to a client.
type download struct {
	epoch byte
	size  int // 0 if there is none
	data  []byte
}

func (f *follower) readSnapshotStart(r *wire.Reader) error {
	f.download = download{epoch: r.Byte(), size: r.Below(maxSnapshotBytes + 1)}
	return r.End()
}

// readPiece takes a piece. After the last it ends the reading, for the snapshot to be adopted.
func (f *follower) readPiece(r *wire.Reader) error {
	d := &f.download
	if len(r.Data) == 0 || len(r.Data) > d.size-len(d.data) {
		return wire.ErrMalformed
	}
	d.data = append(d.data, r.Data...)
	f.c.write([]byte{pieceMessage})
	if len(d.data) < d.size {
		return nil
	}
	f.arrived = *d
	*d = download{}
	return errSnapshotArrived
}

// adopt replaces the world with a snapshot. It is checked as any save is, and one that is
// refused leaves the world as it was.
func (f *follower) adopt(d download) error {
	c := f.c
	r := wire.Reader{Data: d.data}
	frame := r.Below(stream.MaxNumber)
	sum := r.Fixed32()
	var last input.Tick
	if err := readTick(r.Bytes(), &last, len(c.actions)); err != nil || r.Err != nil {
		return fmt.Errorf("the server cannot be understood: %w", errMalformed)
	}
	err := c.app.Restore(func(*ecs.World) error {
		return c.withWholeSaves(func(saves *save.Saves) error { return saves.Import(r.Data) })
	})
	if err != nil {
		return fmt.Errorf("the server's world cannot be loaded: %w", err)
	}

	f.epoch = d.epoch
	f.ticks.Reset(frame)
	f.latest = last
	f.history.begin(frame)
	f.following = true
	f.asked = false
	f.position = 0
	if checksum(c.world.AppendHashParts(nil)) != sum && !f.warnedOfCode {
		f.warnedOfCode = true
		c.Log.Warn("the world differs from the server's as soon as it is loaded, so the two run other code or files: use the same version of the game")
	}

	// A desync's recording starts from here, in the form in which the command replay loads it.
	f.tape = nil
	if world, err := ecs.ResourceOf[save.Saves](c.world).Encode(); err == nil {
		f.tape = replay.NewTape(world)
	}
	return nil
}
