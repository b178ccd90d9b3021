package netplay

import (
	"fmt"
	"math"
	"slices"

	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/stream"
)

// inputRedundancy is the most bytes of input in a datagram, which repeats what is not yet acknowledged.
const inputRedundancy = 320

// exchange is what one connection of a client in the replicated mode has sent and had.
type exchange struct {
	inputs     stream.Sender
	inputsUsed int   // by the server
	shown      int64 // the playhead in the last input, in lagSteps
	pieces     int   // of assets, that have come
	fragments  reassembler
}

// supply sends the first local player's input, and moves it to the client's seat.
func (c *client) supply(in *input.Tick) {
	// Clamp the input as the server will, so that prediction sees the same values.
	mine := &c.input
	copyInput(mine, &in.Players[0])
	for i, v := range mine.Actions {
		mine.Actions[i] = clampAction(v)
	}
	mine.Pointer = finiteOrZero(mine.Pointer)
	for _, command := range mine.Commands {
		c.enqueue(command)
	}
	if c.sceneStack.Darkness > 0 { // the server's rules see no action during a fade
		clear(mine.Actions)
	}

	// Input that the server will not use must not move the avatar either.
	if c.isPlaying() {
		c.sendInput(mine)
		c.history.push(mine)
	} else {
		clear(mine.Actions)
	}

	c.seatInput(in, mine)
	if c.scenes != nil && c.session.Player > 0 {
		c.scenes.forwardRequests(mine, &in.Players[0])
	}
}

func (c *client) isPlaying() bool { return c.session.Connected && !c.session.Paused }

// seatInput makes a tick's input that of this client's seat, with all others at rest.
func (c *client) seatInput(in *input.Tick, mine *input.Player) {
	seat := max(c.session.Player, 0)
	resizePlayers(in, 0, seat+1)
	copyInput(&in.Players[seat], mine)
}

func (c *client) commandIndex(name string) int {
	return slices.IndexFunc(c.commands, func(k *commandKind) bool { return k.name == name })
}

// enqueue queues a command for the server, unless it is one that stays on this machine.
func (c *client) enqueue(command input.Command) {
	text, err := c.commandText(command)
	switch {
	case err != nil:
		c.failure = err
	case text == "":
	case len(c.outbox) == maxOutbox:
		c.failure = fmt.Errorf("the command %s cannot be sent: %d are waiting, since at most %d go in a tick", command.Type, maxOutbox, maxCommands)
	default:
		c.outbox = append(c.outbox, input.Command{Type: command.Type, JSON: text})
	}
}

// commandText returns a command's JSON as the server should get it, or nothing if it should not.
func (c *client) commandText(command input.Command) (string, error) {
	index := c.commandIndex(command.Type)
	switch {
	case c.rollback != nil && !c.isServerOnly(command):
		return c.checkCommand(command)
	case c.rollback != nil || index < 0:
		return "", nil
	}
	text, ok := c.commands[index].rewrite(command.JSON, c.toServer)
	switch {
	case !ok:
		return "", fmt.Errorf("the command %s cannot be sent: its JSON is not that of its type", command.Type)
	case len(text) > maxCommandBytes:
		return "", fmt.Errorf("the command %s is over the limit of %d KiB: send it in parts", command.Type, maxCommandBytes>>10)
	}
	return text, nil
}

// commandsDue returns how many of the outbox go with this tick's input. Commands use at most
// half of the rate that the server allows, and the rest wait.
func (c *client) commandsDue() (n int) {
	c.credit = min(c.credit+bytesPerTick/2, burstBytes/8)
	for ; n < min(len(c.outbox), maxCommands) && c.credit > 0; n++ {
		c.credit -= len(c.outbox[n].Type) + len(c.outbox[n].JSON)
	}
	return n
}

// sendInput adds a record to the stream of inputs, and sends what the server may lack of that.
func (c *client) sendInput(mine *input.Player) {
	shown := int64(math.Round(c.at * lagSteps))
	c.out = c.out[:0]
	c.out.Int(shown - c.shown)
	c.shown = shown
	c.writeInput(&c.out, &c.last, mine)
	copyInput(&c.last, mine)

	n := c.commandsDue()
	c.out.Len(n)
	for _, command := range c.outbox[:n] {
		c.out.Len(c.commandIndex(command.Type))
		c.out.Text(command.JSON)
	}
	c.outbox = slices.Delete(c.outbox, 0, n)
	c.inputs.Add(c.out)

	conn := datagramsOf(c.conn)
	if conn == nil || len(c.out) > inputRedundancy/2 || !c.inputs.FitsDatagram() {
		c.flushInputs()
		return
	}
	c.beginInputBatch()
	c.inputs.WriteDatagram(&c.out, inputRedundancy)
	c.session.Sent += uint64(len(c.out))
	conn.SendDatagram(c.out)
}

// flushInputs sends every input that the server may lack on the ordered stream.
func (c *client) flushInputs() {
	for c.inputs.Bytes() > 0 {
		c.beginInputBatch()
		c.inputs.WriteOrdered(&c.out)
		c.write(c.out)
	}
}

func (c *client) beginInputBatch() {
	c.out = append(c.out[:0], inputMessage)
	c.out.Len(c.applied)
	c.out.Len(c.pieces)
}
