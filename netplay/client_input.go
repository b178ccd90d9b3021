package netplay

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/input"
)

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

func (c *client) enqueue(command input.Command) {
	index := c.commandIndex(command.Type)
	if index < 0 {
		return
	}
	text, ok := c.commands[index].rewrite(command.JSON, c.toServer)
	switch {
	case !ok:
		c.failure = fmt.Errorf("the command %s cannot be sent: its JSON is not that of its type", command.Type)
	case len(text) > maxCommandBytes:
		c.failure = fmt.Errorf("the command %s is over the limit of %d KiB: send it in parts", command.Type, maxCommandBytes>>10)
	case len(c.outbox) == maxOutbox:
		c.Log.Warn("a command was not sent, since too many are waiting", "command", command.Type, "waiting", maxOutbox)
	default:
		c.outbox = append(c.outbox, input.Command{Type: command.Type, JSON: text})
	}
}

func (c *client) sendInput(mine *input.Player) {
	c.out = append(c.out[:0], inputMessage)
	c.out.Len(c.unacked)
	c.writeInput(&c.out, &c.last, mine)
	copyInput(&c.last, mine)
	c.unacked = 0

	// Commands use at most half of the rate that the server allows. The rest wait.
	c.credit = min(c.credit+bytesPerTick/2, burstBytes/8)
	n := 0
	for ; n < min(len(c.outbox), maxCommands) && c.credit > 0; n++ {
		c.credit -= len(c.outbox[n].JSON)
	}
	c.out.Len(n)
	for _, command := range c.outbox[:n] {
		c.out.Len(c.commandIndex(command.Type))
		c.out.Text(command.JSON)
	}
	c.outbox = slices.Delete(c.outbox, 0, n)
	c.write(c.out)
}
