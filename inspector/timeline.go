package inspector

import (
	"fmt"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/ui"
)

// rewind is the state of the timeline's window.
type rewind struct {
	*replay.Timeline
	always bool    // it stays on when the inspector closes
	knob   float32 // from 0, at the oldest snapshot, to 1, at the present
	// dragSpan is how far back the left end was as the drag began. Leaving the present
	// may push out the oldest snapshot, and the scale must not move under the pointer.
	dragSpan int
}

// enter turns the timeline on. One that the game had turned on stays so.
func (r *rewind) enter() {
	r.always = r.On
	r.On = true
}

func (r *rewind) leave() { r.On = r.always }

func (p *panels) showTimeline() {
	bottom := ui.WindowOptions{Anchor: geom.Vec2{X: 0.5, Y: 1}, Offset: geom.Vec2{Y: -margin}, Width: 440}
	p.ui.Window("Timeline", bottom, func() {
		p.showScrubber()
		u := p.ui
		t := &p.rewind
		back, maxBack := t.Position()
		where := fmt.Sprintf("%.1f s kept", float32(maxBack)*p.clock.Step)
		if back > 0 {
			where = fmt.Sprintf("%.2f s back, of %.1f", float32(back)*p.clock.Step, float32(maxBack)*p.clock.Step)
		}
		u.Value(where, fmt.Sprintf("%s  ·  %d of %d MiB", counted(t.Len(), "snapshot"), (t.Bytes()+1<<20-1)>>20, t.MaxBytes>>20))
		u.Checkbox("Keep on when the inspector is closed", &t.always)
		t.knob = 1
		if back > 0 {
			t.knob -= float32(back) / float32(maxBack)
		}
	})
}

func (p *panels) showScrubber() {
	u := p.ui
	t := &p.rewind
	before, maxBack := t.Position()
	u.Row(28, 0, 28)
	earlier := u.Button("<##earlier")
	at, held := u.Custom("Past", u.Theme.RowHeight, p.paintScrubber)
	later := u.Button(">##later")
	switch {
	case held:
		t.Seek(int(geom.Floor((1-at.X)*float32(t.dragSpan) + 0.5)))
	case earlier:
		t.Skip(-1)
	case later:
		t.Skip(1)
	}
	if !held {
		t.dragSpan = maxBack
	}
	if held || earlier || later {
		p.paused = p.paused || !p.pace.Paused
		p.pace.Paused = true
		p.pace.Steps = 0
	}
	if back, _ := t.Position(); back != before {
		p.sinceRefresh = refreshEvery // the lists are of another moment
	}
}

func (p *panels) paintScrubber(l *draw.List, cell geom.Rect) {
	theme := p.ui.Theme
	height := cell.Size().Y
	radius := height * 0.3
	middle := cell.Center().Y
	rail := geom.RectAround(cell.Center(), geom.Vec2{X: cell.Size().X - 2*radius, Y: height / 5})
	l.Rect(rail, draw.Fill(theme.Widget))
	rail.Max.X = geom.Lerp(rail.Min.X, rail.Max.X, p.rewind.knob)
	l.Rect(rail, draw.Fill(theme.Accent))
	l.Circle(geom.Vec2{X: rail.Max.X, Y: middle}, radius, draw.Fill(theme.Text))
}
