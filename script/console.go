//go:build !shipped

package script

import (
	"errors"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/script/internal/peek"
)

// maxTranscript is how many lines the console keeps.
const maxTranscript = 200

type console struct {
	lines      input.Commands[consoleLine]
	transcript []luatools.Line
}

// consoleLine is the command that holds a line of the console. Recordings hold it by these names.
type consoleLine struct{ Code string }

func (consoleLine) StableName() string { return "script.console" }

func (c *console) Transcript() []luatools.Line { return c.transcript }

func (c *console) say(kind luatools.Kind, text string) {
	for line := range strings.Lines(text) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  ")
		c.transcript = append(c.transcript, luatools.Line{Kind: kind, Text: line})
	}
	c.transcript = c.transcript[max(len(c.transcript)-maxTranscript, 0):]
}

func (c *console) report(o peek.Outcome, err error) {
	c.say(luatools.Answer, o.Printed)
	c.say(luatools.Answer, o.Text())
	if err != nil {
		c.say(luatools.Failure, err.Error())
	}
}

// Enter tries a line without changing anything. If it would change something, it is sent.
func (t *tools) Enter(line string) {
	t.say(luatools.Typed, line)
	m := t.machine()
	if m == nil {
		t.say(luatools.Failure, "the scripts have not loaded")
		return
	}
	code, scope, err := m.CompileLine(line, t.options.Main)
	if err != nil {
		t.report(peek.Outcome{}, err)
		return
	}
	outcome, err := m.Evaluate(code, scope)
	if !outcome.Wrote {
		t.report(outcome, err)
		return
	}
	if t.isOnline() {
		err = errors.New("that would change the game, which the console may not do in a match")
	} else {
		err = input.SenderOf[consoleLine](t.world).Send(consoleLine{line})
	}
	if err != nil {
		t.report(peek.Outcome{}, err)
	} else if t.app.Pace().Paused {
		t.say(luatools.Remark, "That changes the game, so it will run on the next step.")
	}
}

func (t *tools) isOnline() bool {
	match := online.MatchOf(t.world)
	return match != nil && match.IsConnected()
}

// runConsole runs the lines in a tick's input. In a match they could be another player's.
func (t *tools) runConsole(p *program) {
	if t == nil {
		return
	}
	for _, line := range t.lines.All() {
		if t.isOnline() {
			return
		}
		m := t.machine()
		var outcome peek.Outcome
		code, scope, err := m.CompileLine(line.Code, p.options.Main)
		if err == nil {
			outcome, err = m.Run(code, scope)
		}
		if t.app.Pass() == app.LivePass {
			t.report(outcome, err)
		}
	}
}
