package inspector

import (
	"strconv"
	"strings"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/linked"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/ui"
)

const (
	margin = 10
	// refreshEvery is how often figures and searches are renewed: often enough to
	// follow, and seldom enough to read.
	refreshEvery = 250 * time.Millisecond
)

// panels is the state of the windows. Its system has the whole world, and only reads or rewinds it.
type panels struct {
	*Inspector
	app    *app.App
	world  *ecs.World
	canvas *render.Canvas
	pace   *app.Pace
	clock  *app.Clock
	frame  *app.FrameClock
	labels *ecs.Labels

	shown        bool // in the last frame
	paused       bool // by these panels, which undo it as they close
	speedBefore  float64
	unsubscribe  func()
	sinceRefresh time.Duration
	refresh      bool // figures are renewed in this frame

	tab         int
	shownEntity ecs.Entity // of the right-hand window
	outbox      outbox
	entities    entityList
	fields      map[string]*ecs.Field // whole components, by name
	steps       map[string]float64    // of dragged numbers, by field
	prefab      int
	tables      []ecs.TableStats
	times       systemTimes
	drawn       drawStats
	rewind      rewind
	lua         luaTab
}

func showPanels(s *app.Setup) func() {
	a := s.App()
	w := a.World()
	p := &panels{
		Inspector: ecs.ResourceOf[Inspector](s),
		app:       a,
		world:     w,
		canvas:    render.CanvasOf(s),
		pace:      a.Pace(),
		clock:     ecs.ReadResource[app.Clock](s),
		frame:     ecs.ReadResource[app.FrameClock](s),
		outbox:    outbox{sender: input.SenderOf[edit](s)},
		rewind:    rewind{Timeline: ecs.ResourceOf[replay.Timeline](s)},
	}
	devices := ecs.ReadResource[input.Devices](s)
	bindings := ecs.ReadResource[input.Map](s)
	display := ecs.ReadResource[render.Display](s)
	return func() {
		// Going by events keeps the key working under any of the game's contexts.
		for _, e := range devices.Events() {
			if v, ok := bindings.Fires(e, Name); ok && e.Kind != input.Release && !e.Taken && v.X > 0 {
				p.Open = !p.Open && (!p.Locked || display.Inspector)
			}
		}
		if !linked.Inspector || !p.Open && !p.shown {
			return
		}
		if p.Open {
			p.show()
		}
		p.lua.endFrame()
		// Edits wait only while the panels are open over a paused game.
		if !p.Open || !p.pace.Paused || p.pace.Steps > 0 {
			s.Fail(p.outbox.flush())
		}
		if !p.Open && p.shown {
			p.leave()
		}
	}
}

func (p *panels) enter() {
	p.shown = true
	p.sinceRefresh = refreshEvery
	p.fields = map[string]*ecs.Field{}
	p.steps = map[string]float64{}
	p.labels = ecs.LabelsOf(p.world)
	p.times = systemTimes{slowestFirst: true}
	p.unsubscribe = event.Subscribe(p.app.Bus(), func(t app.Ticked) { p.times.ticks.add(t.Took) })
	p.outbox.ticked()
	p.rewind.enter()
	p.lua.enter(p.world)
}

// leave undoes the panels' pause and change of speed, which could not be explained
// or undone once they are closed.
func (p *panels) leave() {
	p.unsubscribe()
	p.lua.endFrame()
	p.rewind.leave()
	p.pace.Paused = p.pace.Paused && !p.paused
	if p.speedBefore != 0 {
		p.pace.Speed = p.speedBefore
	}
	p.shown = false
	p.paused = false
	p.speedBefore = 0
	p.entities.chunks = nil
	p.entities.found = nil
}

func (p *panels) show() {
	if !p.shown {
		p.enter()
	}
	if p.frame.Ticks > 0 {
		p.outbox.ticked()
	}
	p.sinceRefresh += p.frame.Delta
	if p.sinceRefresh >= refreshEvery {
		p.sinceRefresh = 0
	}
	p.refresh = p.sinceRefresh == 0
	p.times.sample(p.app, p.frame.Delta, p.refresh)
	p.ui.Scale = p.scale()
	options := ui.WindowOptions{Offset: geom.Vec2{X: margin, Y: margin}, Width: 330, Open: &p.Open}
	if p.lua.Scripts != nil {
		options.Width = 390 // for one more tab
	}
	p.ui.Window("Inspector", options, p.showMain)
	p.showSelected()
	p.showTimeline()
}

// scale sizes the panels by the window's real pixels, whatever the game's resolution.
func (p *panels) scale() float32 {
	const plainHeight = 800 // pixels, up to which a unit is one of them
	pixel := p.canvas.FromOutput(geom.Vec2{Y: 1}).Y - p.canvas.FromOutput(geom.Vec2{}).Y
	// In a taller window it grows in quarters.
	return pixel * max(geom.Floor(4*p.canvas.Size().Y/pixel/plainHeight)/4, 1)
}

func (p *panels) showMain() {
	p.showTransport()
	tabs := [...]func(){p.showEntities, p.showSpawn, p.showStorage, p.showSystems, p.showDrawing, p.showLua}
	names := []string{"Entities", "Spawn", "Storage", "Systems", "Drawing"}
	if p.lua.Scripts != nil {
		names = append(names, "Lua")
	}
	if p.ui.Tabs("", &p.tab, names...) {
		p.refresh = true
	}
	p.placing = false
	tabs[p.tab]()
	if n := len(p.outbox.waiting); n > 0 && p.pace.Paused {
		p.ui.Note(counted(n, "edit") + " will apply on the next step.")
	}
	if p.lastError != "" {
		p.ui.Warning(p.lastError)
	}
}

func (p *panels) showTransport() {
	u := p.ui
	c := p.pace
	u.Row(74, 54, 0)
	label := "Pause##pause"
	if c.Paused {
		label = "Resume##pause"
	}
	if u.Button(label) {
		c.Paused = !c.Paused
		p.paused = c.Paused
	}
	if u.Button("Step") {
		p.paused = p.paused || !c.Paused
		c.Paused = true
		c.Steps++
	}
	if speed := float32(c.Speed); u.Slider("##speed", &speed, 0.05, 2) {
		if p.speedBefore == 0 {
			p.speedBefore = c.Speed
		}
		c.Speed = float64(geom.Floor(float32(speed*20)+0.5)) / 20
	}
	u.Value("Tick "+withCommas(p.clock.Tick)+"  ·  "+counted(p.world.Len(), "entity"), p.times.rate)
}

// withCommas writes a count with commas between thousands.
func withCommas[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func counted(n int, noun string) string {
	if stem, cut := strings.CutSuffix(noun, "y"); n != 1 && cut {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return withCommas(n) + " " + noun
}
