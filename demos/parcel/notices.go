package parcel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/render"
)

const briefingSeconds = 4

// pause stops this machine's ticks. A host's stops the match, and a client's only its player.
func pause(s *app.Setup) func() {
	toggle := input.FrameActionOf(s, "pause")
	quit := input.FrameActionOf(s, "quit")
	pace := ecs.ResourceOf[app.Pace](s)
	return func() {
		if toggle.Pressed() {
			pace.Paused = !pace.Paused
		} else if quit.Pressed() && pace.Paused {
			s.Quit()
		}
	}
}

// notice shows whatever the player most needs to know.
func (b *board) notice() {
	switch {
	case b.session.Stopped:
		b.banner("Closed for the day", "The server has stopped.", 0)
	case b.pace.Paused && b.session.Role == netplay.Client:
		b.banner("Resting", "The others play on.   Escape joins in   ·   Q quits", 0)
	case b.pace.Paused:
		b.banner("Paused", "Escape goes on   ·   Q quits", 0)
	case !b.session.Connected && b.session.Player < 0:
		b.banner("Connecting…", "Looking for the server.", 0)
	case !b.session.Connected:
		b.banner("Reconnecting…", "The server keeps your place for a minute.", 0)
	case b.session.Paused:
		b.banner("Paused", "The host has paused the match.", 0)
	case b.round.Over:
		b.results()
	case b.round.Seconds > roundSeconds-briefingSeconds:
		b.rounded(box(at(width/2, 330), 720, 60), 16, ink.Fade(0.92))
		b.write(b.briefing, at(width/2, 330), bold(25, gold))
	}
}

// banner leaves room for rows below its words, and returns where the first goes.
func (b *board) banner(title, detail string, rows int) geom.Vec2 {
	panel := box(at(width/2, 380), 620, float32(150+rowHeight*rows))
	b.rounded(panel, 18, ink.Fade(0.94))
	b.write(title, at(width/2, panel.Min.Y+50), bold(46, gold))
	b.write(detail, at(width/2, panel.Min.Y+108), bold(19, cream))
	return at(width/2, panel.Min.Y+146)
}

const rowHeight = 30

type standing struct {
	player, score int
	text          string
}

func (b *board) results() {
	title := "Time is up"
	if b.round.Delivered >= b.round.Goal {
		title = "All delivered!"
	}
	b.standings = b.standings[:0]
	for f := range b.figures.All() {
		if f.Owner != nil && f.Owner.Player < len(b.roster.Seats) {
			b.standings = append(b.standings, standing{f.Owner.Player, f.Courier.Score, b.scoreTexts[f.Entity].score})
		}
	}
	slices.SortFunc(b.standings, func(x, y standing) int { return cmp.Or(y.score-x.score, x.player-y.player) })
	row := b.banner(title, b.result, len(b.standings))
	for _, s := range b.standings {
		style := render.TextStyle{Font: render.BoldFont, Size: 20, Color: uniform(s.player), Anchor: at(0, 0.5)}
		b.write(b.roster.Seats[s.player].Name, row.Sub(at(200, 0)), style)
		style.Color = cream
		style.Anchor.X = 1
		b.write(s.text, row.Add(at(200, 0)), style)
		row.Y += rowHeight
	}
}

// invitation fills the bar while there is room, with how to play together.
func (b *board) invitation() {
	text := "Friends can join: start with --serve"
	switch {
	case len(b.roster.Seats) > 4 || b.session.Role == netplay.Client:
		return
	case b.session.Role == netplay.Host:
		text = "Hosting: friends start with --join"
	}
	b.write(text, at(width-20, barHeight/2), render.TextStyle{Size: 15, Color: lighter(ink, 0.55), Anchor: at(1, 0.5)})
}

// drawPing shows a client how long the server takes to answer, twice a second.
func (b *board) drawPing() {
	if b.session.Role != netplay.Client || !b.session.Connected {
		return
	}
	if b.ping == "" || b.time.Tick-b.pingedAt >= second/2 {
		b.ping = fmt.Sprint(b.session.Delay.Milliseconds(), " ms")
		b.pingedAt = b.time.Tick
	}
	b.write(b.ping, at(width-32, barHeight+16), outlined(13, cream))
}
