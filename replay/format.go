package replay

import (
	"math"
	"slices"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// The kinds of block.
const (
	headerBlock  = 'H'
	recordsBlock = 'R'
)

// The kinds of record.
const (
	tickRecord = iota + 1
	repeatRecord
	checkpointRecord
	editRecord
	worldRecord
	endRecord
)

const (
	maxPlayers = 1024
	maxActions = 1024
	maxItems   = 1 << 16 // commands in a tick, or parts in a recording
)

// Header says what a recording is of.
type Header struct {
	// Game and Version are those of save.Saves.
	Game    string `json:"game"`
	Version int    `json:"version"`
	// Seed is that of the [app.Config].
	Seed uint64 `json:"seed"`
	// Options holds whatever else is needed to set the game up alike.
	Options map[string]string `json:"options,omitempty"`

	// [Record] fills in the rest.
	Simulation int       `json:"simulation"`
	TickRate   int       `json:"tick_rate"`
	Began      time.Time `json:"began,omitzero"`
	Actions    []string  `json:"actions"`
}

// partName is a hash part with no sum.
type partName = ecs.HashPart

// encoder writes records. A tick is stored as its differences from the one before, and
// a run of equal ticks as a count. docs/replays.md specifies the bytes.
type encoder struct {
	out     wire.Writer
	last    input.Tick       // without its commands
	repeats int              // of last, not yet written
	names   map[partName]int // the number of each name that a checkpoint has written
}

// begin starts a record.
func (e *encoder) begin(kind byte) *wire.Writer {
	e.endRepeats()
	e.out.Byte(kind)
	return &e.out
}

func (e *encoder) endRepeats() {
	if e.repeats > 0 {
		e.out.Byte(repeatRecord)
		e.out.Len(e.repeats)
		e.repeats = 0
	}
}

// sameBits tells 0 from -0, as the hash does.
func sameBits(a, b geom.Vec2) bool {
	return math.Float32bits(a.X) == math.Float32bits(b.X) && math.Float32bits(a.Y) == math.Float32bits(b.Y)
}

func isRepeat(old, now input.Player) bool {
	return len(now.Commands) == 0 && sameBits(old.Pointer, now.Pointer) && slices.EqualFunc(old.Actions, now.Actions, sameBits)
}

// resize keeps what s holds, and adds zeros.
func resize[T any](s []T, n int) []T {
	old := min(len(s), n)
	s = slices.Grow(s[:old], n-old)[:n]
	clear(s[old:])
	return s
}

// valueOf returns a player's pointer for 0, and else one of the actions, from 1.
func valueOf(p *input.Player, number int) *geom.Vec2 {
	if number == 0 {
		return &p.Pointer
	}
	return &p.Actions[number-1]
}

// tick writes a tick's input, or counts it as a repeat.
func (e *encoder) tick(t *input.Tick) {
	if slices.EqualFunc(e.last.Players, t.Players, isRepeat) {
		e.repeats++
		return
	}
	w := e.begin(tickRecord)
	w.Len(len(t.Players))
	e.last.Players = resize(e.last.Players, len(t.Players))
	for i := range t.Players {
		old, now := &e.last.Players[i], &t.Players[i]
		w.Len(len(now.Actions))
		old.Actions = resize(old.Actions, len(now.Actions))

		// The values that changed, each under its number plus one; 0 ends the list.
		for number := range len(now.Actions) + 1 {
			if was, is := valueOf(old, number), valueOf(now, number); !sameBits(*was, *is) {
				w.Len(number + 1)
				w.Float32(is.X)
				w.Float32(is.Y)
				*was = *is
			}
		}
		w.Len(0)

		w.Len(len(now.Commands))
		for _, c := range now.Commands {
			w.Text(c.Type)
			w.Text(c.JSON)
		}
	}
}

// checkpoint writes hash parts. A name is spelled out only the first time.
func (e *encoder) checkpoint(parts []ecs.HashPart) {
	w := e.begin(checkpointRecord)
	w.Len(len(parts))
	for _, p := range parts {
		name := partName{Kind: p.Kind, Name: p.Name}
		if number, known := e.names[name]; known {
			w.Len(number)
		} else {
			w.Len(len(e.names))
			w.Text(p.Kind)
			w.Text(p.Name)
			e.names[name] = len(e.names)
		}
		w.Fixed64(p.Sum)
	}
}

// decoder reads records. A run of repeats comes as one tick at a time.
type decoder struct {
	wire.Reader
	ticks   uint64 // read so far
	repeats int
	names   []partName

	// What the latest record of each kind holds.
	input input.Tick
	parts []ecs.HashPart
	data  []byte // of an edit or a world
}

// peek returns the kind of the next record, or 0 if there is none.
func (c *decoder) peek() byte {
	switch {
	case c.repeats > 0 || len(c.Data) > 0 && c.Data[0] == repeatRecord:
		return tickRecord
	case len(c.Data) == 0:
		return 0
	}
	return c.Data[0]
}

// next reads the next record or, of a run of repeats, up to limit ticks.
func (c *decoder) next(limit uint64) {
	if c.repeats == 0 {
		c.read()
	}
	if n := min(uint64(c.repeats), limit); n > 0 {
		c.repeats -= int(n)
		c.ticks += n
		for i := range c.input.Players {
			c.input.Players[i].Commands = nil
		}
	}
}

func (c *decoder) read() {
	switch c.Byte() {
	case tickRecord:
		c.readTick()
		c.ticks++
	case repeatRecord:
		c.repeats = c.Below(math.MaxInt32)
		c.Check(c.repeats > 0)
	case checkpointRecord:
		c.readCheckpoint()
	case editRecord, worldRecord:
		c.data = c.Bytes()
	case endRecord:
		c.Check(len(c.Data) == 0)
	default:
		c.Check(false)
	}
}

func (c *decoder) readTick() {
	c.input.Players = resize(c.input.Players, c.Below(maxPlayers+1))
	commands := 0
	for i := range c.input.Players {
		p := &c.input.Players[i]
		p.Actions = resize(p.Actions, c.Below(maxActions+1))
		for n := c.Below(len(p.Actions) + 2); n > 0; n = c.Below(len(p.Actions) + 2) {
			*valueOf(p, n-1) = geom.Vec2{X: c.Float32(), Y: c.Float32()}
		}
		p.Commands = p.Commands[:0]
		// A command takes at least 2 bytes: the lengths of its two texts.
		for n := c.Count(2); n > 0 && c.Check(commands < maxItems); n-- {
			p.Commands = append(p.Commands, input.Command{Type: c.Text(), JSON: c.Text()})
			commands++
		}
	}
}

func (c *decoder) readCheckpoint() {
	c.parts = c.parts[:0]
	// A part takes at least 9 bytes: its number and its sum.
	for n := c.Count(9); n > 0 && c.Check(max(len(c.names), len(c.parts)) < maxItems); n-- {
		number := c.Below(len(c.names) + 1)
		if number == len(c.names) {
			c.names = append(c.names, partName{Kind: c.Text(), Name: c.Text()})
		}
		part := c.names[number]
		part.Sum = c.Fixed64()
		c.parts = append(c.parts, part)
	}
}
