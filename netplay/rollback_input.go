package netplay

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/wire"
)

// In a rollback match each value of an input is a whole number of steps, so that it is short on
// the wire and the same on every machine.
const (
	actionSteps  = 120 // in an action's full travel: it fits a byte, and keeps halves, thirds and tenths
	pointerSteps = 256 // in a unit of the world
	maxPointer   = 1 << 40

	// maxActionLength is the squared length of the longest action. Rounding a unit vector to
	// steps lengthens it by up to 0.71 of a step.
	maxActionLength = (actionSteps + 1) * (actionSteps + 1)
	maxCommandName  = 256 // bytes
)

func stepsOf(v float32, perUnit, limit float64) int64 {
	return int64(math.Round(min(max(float64(v)*perUnit, -limit), limit)))
}

func actionStepsOf(v float32) int64  { return stepsOf(v, actionSteps, actionSteps) }
func pointerStepsOf(v float32) int64 { return stepsOf(v, pointerSteps, maxPointer) }

func fromSteps(x, y int64, perUnit float32) geom.Vec2 {
	return geom.Vec2{X: float32(x) / perUnit, Y: float32(y) / perUnit}
}

// quantize makes a local player's input one that can be sent, with a number of actions.
func quantize(p *input.Player, actions int) {
	p.Actions = grown(p.Actions, actions)[:actions]
	for i, v := range p.Actions {
		v = clampAction(v)
		p.Actions[i] = fromSteps(actionStepsOf(v.X), actionStepsOf(v.Y), actionSteps)
	}
	at := finiteOrZero(p.Pointer)
	p.Pointer = fromSteps(pointerStepsOf(at.X), pointerStepsOf(at.Y), pointerSteps)
}

// fitPlayers gives a tick n players, each with a number of actions. New ones are at rest.
func fitPlayers(in *input.Tick, n, actions int) {
	resizePlayers(in, min(len(in.Players), n), n)
	for i := range in.Players {
		p := &in.Players[i]
		p.Actions = grown(p.Actions, actions)
	}
}

func sameValues(a, b *input.Player) bool {
	return a.Pointer == b.Pointer && slices.Equal(a.Actions, b.Actions)
}

func sameInput(a, b *input.Tick) bool {
	return slices.EqualFunc(a.Players, b.Players, func(a, b input.Player) bool {
		return sameValues(&a, &b) && slices.Equal(a.Commands, b.Commands)
	})
}

// writePlayer writes how a quantized input differs from the last, and makes that equal to it.
// Its fields are the actions, the pointer and the commands. For each eight, a byte says which follow.
func writePlayer(w *wire.Writer, last, now *input.Player) {
	pointer := len(now.Actions)
	maskAt := 0
	for i := range pointer + 2 {
		if i%8 == 0 {
			maskAt = len(*w)
			w.Byte(0)
		}
		switch {
		case i < pointer && now.Actions[i] != last.Actions[i]:
			w.Byte(byte(actionStepsOf(now.Actions[i].X)))
			w.Byte(byte(actionStepsOf(now.Actions[i].Y)))
		case i == pointer && now.Pointer != last.Pointer:
			w.Int(pointerStepsOf(now.Pointer.X) - pointerStepsOf(last.Pointer.X))
			w.Int(pointerStepsOf(now.Pointer.Y) - pointerStepsOf(last.Pointer.Y))
		case i > pointer && len(now.Commands) > 0:
			w.Len(len(now.Commands))
			for _, c := range now.Commands {
				w.Text(c.Type)
				w.Text(c.JSON)
			}
		default:
			continue
		}
		(*w)[maskAt] |= 1 << (i % 8)
	}
	copyInput(last, now)
}

// readPlayer changes the last input into the next.
func readPlayer(r *wire.Reader, p *input.Player) {
	p.Commands = p.Commands[:0]
	pointer := len(p.Actions)
	var mask byte
	for i := range pointer + 2 {
		if i%8 == 0 {
			mask = r.Byte()
		}
		switch {
		case mask>>(i%8)&1 == 0:
		case i < pointer:
			x, y := int64(int8(r.Byte())), int64(int8(r.Byte()))
			r.Check(x*x+y*y <= maxActionLength && max(x, -x, y, -y) <= actionSteps)
			p.Actions[i] = fromSteps(x, y, actionSteps)
		case i == pointer:
			x, y := pointerStepsOf(p.Pointer.X)+r.Int(), pointerStepsOf(p.Pointer.Y)+r.Int()
			r.Check(min(x, y) >= -maxPointer && max(x, y) <= maxPointer)
			p.Pointer = fromSteps(x, y, pointerSteps)
		default:
			for n := r.Count(2); n > 0 && r.Err == nil; n-- { // each has two lengths
				p.Commands = append(p.Commands, input.Command{Type: r.Text(), JSON: r.Text()})
			}
		}
	}
}

// writeTick writes how a tick's input differs from the last, and makes that equal to it: nothing
// if it does not, and else the number of players, and each who differs after their number.
func writeTick(w *wire.Writer, last, now *input.Tick, actions int) {
	start := len(*w)
	resized := len(last.Players) != len(now.Players)
	fitPlayers(last, len(now.Players), actions)
	w.Len(len(now.Players))
	bare := len(*w)
	for i := range now.Players {
		if p := &now.Players[i]; len(p.Commands) > 0 || !sameValues(&last.Players[i], p) {
			w.Len(i)
			writePlayer(w, &last.Players[i], p)
		}
	}
	if !resized && len(*w) == bare {
		*w = (*w)[:start]
	}
}

// readTick changes the last tick's input into the next.
func readTick(record []byte, in *input.Tick, actions int) error {
	dropCommands(in)
	if len(record) == 0 {
		return nil
	}
	r := wire.Reader{Data: record}
	fitPlayers(in, r.Below(maxPlayers+1), actions)
	for len(r.Data) > 0 && r.Check(len(in.Players) > 0) {
		readPlayer(&r, &in.Players[r.Below(len(in.Players))])
		if r.Err != nil {
			break
		}
	}
	return r.Err
}

func dropCommands(in *input.Tick) {
	for i := range in.Players {
		in.Players[i].Commands = in.Players[i].Commands[:0]
	}
}

// cleanJSON returns a command's JSON with no control characters in its strings. It reports false
// if the text is not JSON. A second time changes nothing.
func cleanJSON(text string) (string, bool) {
	if !json.Valid([]byte(text)) {
		return "", false
	}
	if !strings.Contains(text, `\`) && sanitizeCommand(text) == text {
		return text, true
	}

	// In valid JSON each quote between strings begins one, which a decoder can read.
	var clean bytes.Buffer
	encoder := json.NewEncoder(&clean)
	encoder.SetEscapeHTML(false)
	for {
		start := strings.IndexByte(text, '"')
		if start < 0 {
			return clean.String() + text, true
		}
		var value string
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		clean.WriteString(text[:start])
		if decoder.Decode(&value) != nil || encoder.Encode(sanitizeCommand(value)) != nil {
			return "", false
		}
		clean.Truncate(clean.Len() - 1) // the encoder's newline
		text = text[start+int(decoder.InputOffset()):]
	}
}
