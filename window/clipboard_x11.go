//go:build !headless && !js && !windows && !darwin

package window

import (
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	// maxClipboard is what fits in one request to the X server.
	maxClipboard = 1<<18 - 64
	// pasteTimeout is how long a frame waits for the program that holds the clipboard.
	pasteTimeout = 500 * time.Millisecond
)

// clipboard is X11's CLIPBOARD selection. X keeps no text: the program that copied owns
// the selection, and answers each program that pastes (ICCCM, section 2). So this has a
// connection of its own, made on first use, and a goroutine that answers.
type clipboard struct {
	logger  *slog.Logger
	connect sync.Once
	conn    *xgb.Conn // nil if it could not be made
	window  xproto.Window
	answers chan xproto.Atom // the property that holds what was asked for, or none

	selection, targets, utf8 xproto.Atom

	mutex sync.Mutex
	text  string
}

func newClipboard(logger *slog.Logger) *clipboard {
	return &clipboard{logger: logger, answers: make(chan xproto.Atom, 1)}
}

func (c *clipboard) connected() bool {
	c.connect.Do(func() {
		if err := c.open(); err != nil {
			c.logger.Warn("cannot use the clipboard", "error", err)
		}
	})
	return c.conn != nil
}

func (c *clipboard) open() error {
	xgb.Logger.SetOutput(io.Discard) // it remarks on a display that needs no password
	conn, err := xgb.NewConn()
	if err != nil {
		return err
	}
	intern := func(name string) xproto.Atom {
		reply, fault := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
		if fault != nil {
			err = fault
			return xproto.AtomNone
		}
		return reply.Atom
	}
	c.window, err = xproto.NewWindowId(conn)
	c.selection = intern("CLIPBOARD")
	c.targets = intern("TARGETS")
	c.utf8 = intern("UTF8_STRING")
	root := xproto.Setup(conn).DefaultScreen(conn).Root
	created := xproto.CreateWindowChecked(conn, 0, c.window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	if err := errors.Join(err, created.Check()); err != nil {
		conn.Close()
		return err
	}
	c.conn = conn
	go c.serve()
	return nil
}

// serve handles events until the connection ends.
func (c *clipboard) serve() {
	for {
		event, fault := c.conn.WaitForEvent()
		switch e := event.(type) {
		case xproto.SelectionRequestEvent:
			c.answer(e)
		case xproto.SelectionNotifyEvent:
			select {
			case c.answers <- e.Property:
			default:
			}
		case nil:
			if fault == nil {
				return
			}
		}
	}
}

// answer gives another program the text, or the list of its forms, or a refusal.
func (c *clipboard) answer(request xproto.SelectionRequestEvent) {
	reply := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: request.Property,
	}
	switch request.Target {
	case c.targets:
		forms := make([]byte, 8)
		xgb.Put32(forms, uint32(c.targets))
		xgb.Put32(forms[4:], uint32(c.utf8))
		xproto.ChangeProperty(c.conn, xproto.PropModeReplace, request.Requestor, request.Property, xproto.AtomAtom, 32, 2, forms)
	case c.utf8:
		c.mutex.Lock()
		text := []byte(c.text)
		c.mutex.Unlock()
		xproto.ChangeProperty(c.conn, xproto.PropModeReplace, request.Requestor, request.Property, c.utf8, 8, uint32(len(text)), text)
	default:
		reply.Property = xproto.AtomNone
	}
	xproto.SendEvent(c.conn, false, request.Requestor, xproto.EventMaskNoEvent, string(reply.Bytes()))
}

func (c *clipboard) SetText(text string) {
	if len(text) > maxClipboard {
		c.logger.Warn("cannot copy more than 255 KiB to the clipboard")
		return
	}
	c.mutex.Lock()
	c.text = text
	c.mutex.Unlock()
	if c.connected() {
		xproto.SetSelectionOwner(c.conn, c.window, c.selection, xproto.TimeCurrentTime)
	}
}

func (c *clipboard) Text() string {
	if !c.connected() {
		return ""
	}
	select {
	case <-c.answers: // it came too late for an earlier paste
	default:
	}
	xproto.ConvertSelection(c.conn, c.window, c.selection, c.utf8, c.selection, xproto.TimeCurrentTime)
	select {
	case property := <-c.answers:
		reply, err := xproto.GetProperty(c.conn, true, c.window, property, c.utf8, 0, maxClipboard/4).Reply()
		if err != nil {
			return ""
		}
		return string(reply.Value)
	case <-time.After(pasteTimeout):
		return ""
	}
}
