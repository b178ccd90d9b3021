package ui

// Prompt is a [Context.TextField] for one line after another, as in a console. Enter returns
// the line and empties *text, and the typing goes on. Up and Down go through a history of
// earlier lines, which is oldest first.
func (c *Context) Prompt(label string, text *string, history []string) (line string, entered bool) {
	e := &c.edit
	e.history = history
	typing := e.id
	c.TextField(label, text)
	e.history = nil
	if typing == 0 || typing != c.last.id || e.id != 0 || !e.entered {
		return "", false
	}
	line = *text
	*text = ""
	c.startEdit(typing, "")
	e.frame = c.frame // it has been shown
	return line, true
}

// recall puts an older or a newer line of the history in the field. After the newest it is empty.
func (e *editor) recall(older bool) {
	e.recalled = min(max(e.recalled+either(older, 1, -1), 0), len(e.history))
	text := ""
	if e.recalled > 0 {
		text = e.history[len(e.history)-e.recalled]
	}
	e.textBuffer = textBuffer{text: text, caret: len(text), anchor: len(text)}
}
