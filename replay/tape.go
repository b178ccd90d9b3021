package replay

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// Confirmed is published on the bus of an app that predicts, for each tick in turn once its
// input is final. A [Recorder] records these in place of the live ticks. The values are good
// only during the call.
type Confirmed struct {
	Input *input.Tick
	// Parts are the hashes of the world after the tick. They are empty if none were taken.
	Parts []ecs.HashPart
}

// Diverged is published on the bus of a rollback client whose world has come to differ from
// its server's. The tape ends with the server's hashes, so playing it shows the difference.
type Diverged struct {
	// Tick is the first that was found to differ, as [app.Clock] counts.
	Tick uint64
	// Parts names what differs, as in "component Health".
	Parts []string
	Tape  *Tape
}

// Tape is a recording in memory, which starts from a stored world.
type Tape struct{ records encoder }

// NewTape starts a tape from a world, as [Worlds] encodes it.
func NewTape(world []byte) *Tape {
	t := &Tape{encoder{names: map[partName]int{}}}
	t.records.begin(worldRecord).Bytes(world)
	return t
}

// Add adds a tick.
func (t *Tape) Add(in *input.Tick) { t.records.tick(in) }

// Expect adds a checkpoint.
func (t *Tape) Expect(parts []ecs.HashPart) { t.records.checkpoint(parts) }

// Len returns the size of the tape in bytes.
func (t *Tape) Len() int { return len(t.records.out) }

// Encode returns the tape so far as the file of a recording of an app.
func (t *Tape) Encode(a *app.App, h Header) ([]byte, error) {
	start, err := h.begin(a)
	if err != nil {
		return nil, err
	}
	t.records.endRepeats()
	file := wire.AppendBlock(start, recordsBlock, t.records.out)
	return wire.AppendBlock(file, recordsBlock, []byte{endRecord}), nil
}
