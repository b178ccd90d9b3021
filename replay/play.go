package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

// Desync is the error for the first checkpoint at which the world is not as it was
// recorded.
type Desync struct {
	// After is how many of the recording's ticks had been played, and Agreed how many
	// at the checkpoint before.
	After, Agreed uint64
	// Parts names what differs, as in "component Health".
	Parts []string
}

func (d *Desync) Error() string {
	text := fmt.Sprintf("the game differs from the recording at the checkpoint after %d ticks, in %s", d.After, strings.Join(d.Parts, ", "))
	switch d.After {
	case 0:
		return text + "; so it was set up otherwise, by other code, files or options"
	case d.Agreed:
		return text + "; that is straight after a load or a rewind"
	case d.Agreed + 1:
		return fmt.Sprintf("%s; tick %d made the difference", text, d.Agreed)
	}
	return fmt.Sprintf("%s; they agreed after %d, and recording with --hash-every 1 finds the tick", text, d.Agreed)
}

// PlayOptions configures [Play].
type PlayOptions struct {
	// Worlds may be nil if the recording holds no load or rewind.
	Worlds Worlds
	// KeepGoing plays on after a [Desync], as is done anyway where one is to be
	// expected: under another [Simulation], and in a recording with an [Edit].
	KeepGoing bool
}

// Player feeds a recording to an app.
type Player struct {
	recording *Recording
	app       *app.App
	options   PlayOptions
	timeline  *Timeline
	origin    uint64 // the timeline's count of ticks at the start
	actions   []int  // for each of the game's, its index in the recording, or -1; nil if they are the same

	records   decoder
	parts     []ecs.HashPart
	scratch   []geom.Vec2
	lastMatch uint64
	recoded   []string // the subsystems whose code has changed since the recording
	err       error
}

// Play starts an app, and has the recording supply its input from then on. The app
// must be new, of the recording's game, and made with its Seed and Began. It quits at the
// recording's end, or at a [Desync].
func Play(a *app.App, r *Recording, options PlayOptions) (*Player, error) {
	if err := cmp.Or(input.Plugin(a), Plugin(a), a.Start()); err != nil {
		return nil, err
	}
	w := a.World()
	if rate := a.TickRate(); rate != r.TickRate {
		return nil, fmt.Errorf("it was recorded at %d ticks a second, and the game runs at %d", r.TickRate, rate)
	}
	timeline := ecs.ResourceOf[Timeline](w)
	bindings := ecs.ResourceOf[input.Map](w)
	p := &Player{recording: r, app: a, options: options, timeline: timeline, origin: timeline.now, records: r.newDecoder()}
	if actions := bindings.TickActions(); !slices.Equal(actions, r.Actions) {
		p.actions = make([]int, len(actions))
		for i, name := range actions {
			p.actions[i] = slices.Index(r.Actions, name)
		}
	}
	bindings.SetSource(input.FromRecording, p.supply)
	event.Subscribe(a.Bus(), func(app.Ticked) { p.applyRecords() })
	p.applyRecords()
	return p, nil
}

// Err returns the [*Desync], or other fault, that playing has met so far.
func (p *Player) Err() error { return p.err }

// Played returns how many of the recording's ticks lie behind.
func (p *Player) Played() uint64 { return p.timeline.now - p.origin }

func (p *Player) supply(_ uint64, in *input.Tick) {
	c := &p.records
	if played := p.Played(); played != c.ticks {
		// The game was rewound. Ticks are deltas, so read again from the start.
		*c = p.recording.newDecoder()
		for c.peek() != 0 && (c.ticks < played || c.peek() != tickRecord) {
			c.next(played - c.ticks)
		}
		p.lastMatch = min(p.lastMatch, played)
	}
	if c.peek() == tickRecord {
		c.next(1)
	}
	in.CopyFrom(&c.input)
	if p.actions == nil {
		return
	}

	// The game's actions have changed since the recording: match them by name.
	for i := range in.Players {
		player := &in.Players[i]
		p.scratch = resize(append(p.scratch[:0], player.Actions...), len(p.recording.Actions))
		player.Actions = resize(player.Actions[:0], len(p.actions))
		for to, from := range p.actions {
			if from >= 0 {
				player.Actions[to] = p.scratch[from]
			}
		}
	}
}

// applyRecords acts on the records before the next tick.
func (p *Player) applyRecords() {
	for c := &p.records; c.peek() != tickRecord; {
		kind := c.peek()
		if kind != 0 {
			c.next(0)
		}
		goOn := true
		switch kind {
		case 0: // the end of the recording
			goOn = false
		case checkpointRecord:
			goOn = p.compare()
		case worldRecord:
			goOn = p.restore()
		}
		if !goOn {
			p.app.Quit()
			return
		}
	}
}

// compare checks the world against a checkpoint, and reports whether to go on.
func (p *Player) compare() bool {
	if p.err != nil {
		return true
	}
	recorded := p.records.parts
	p.parts = p.app.World().AppendHashParts(p.parts[:0])
	if slices.ContainsFunc(recorded, func(part ecs.HashPart) bool { return part.Kind == "data" }) { // a match's checkpoints have none
		p.parts = p.app.World().AppendDataParts(p.parts)
	}
	if p.records.ticks == 0 && !p.keepsGoing() {
		p.noteChangedCode(recorded)
	}
	if p.recoded != nil {
		recorded = slices.DeleteFunc(slices.Clone(recorded), p.hasChangedCode)
		p.parts = slices.DeleteFunc(p.parts, p.hasChangedCode)
	}
	if differing := ecs.Differences(recorded, p.parts); differing != nil {
		p.err = &Desync{After: p.records.ticks, Agreed: p.lastMatch, Parts: differing}
		return p.keepsGoing()
	}
	p.lastMatch = p.records.ticks
	return true
}

// keepsGoing reports whether a difference is to be expected, and so does not end the replay.
func (p *Player) keepsGoing() bool {
	return p.options.KeepGoing || p.recording.Simulation != Simulation() || p.recording.Edited != nil
}

// noteChangedCode finds the subsystems that hold code, and differ before the first tick, as
// Lua's heap does after any edit of a script. Those are compared by their data alone.
func (p *Player) noteChangedCode(recorded []ecs.HashPart) {
	for _, part := range p.parts {
		holdsCode := slices.ContainsFunc(p.parts, func(o ecs.HashPart) bool { return o.Kind == "data" && o.Name == part.Name })
		if part.Kind == "subsystem" && holdsCode && !slices.Contains(recorded, part) && !p.hasChangedCode(part) {
			p.recoded = append(p.recoded, part.Name)
		}
	}
}

func (p *Player) hasChangedCode(part ecs.HashPart) bool {
	return part.Kind == "subsystem" && slices.Contains(p.recoded, part.Name)
}

// restore loads a recorded world, and reports whether to go on.
func (p *Player) restore() bool {
	err := errors.New("replay.Play was given no Worlds")
	if p.options.Worlds != nil {
		err = p.options.Worlds.Decode(p.records.data)
	}
	if err != nil {
		p.err = cmp.Or(p.err, fmt.Errorf("the world that it holds after %d ticks cannot be loaded: %w", p.records.ticks, err))
	}
	return err == nil
}
