package inspector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
)

// history is the latest durations, in milliseconds, oldest first.
type history []float32

func (h *history) add(d time.Duration) {
	const length = 120
	if len(*h) == length {
		*h = slices.Delete(*h, 0, 1)
	}
	*h = append(*h, milliseconds(d))
}

func milliseconds(d time.Duration) float32 { return float32(d.Seconds() * 1000) }

// systemTimes averages each system's time over the frames between two refreshes.
type systemTimes struct {
	ticks, frames history
	slowestFirst  bool
	rate          string

	latest  []app.SystemInfo
	sums    map[string]time.Duration
	samples int
	elapsed time.Duration
	means   []app.SystemInfo
}

func (t *systemTimes) sample(a *app.App, delta time.Duration, refresh bool) {
	if t.sums == nil {
		t.sums = map[string]time.Duration{}
	}
	t.frames.add(delta)
	t.latest = a.AppendSystems(t.latest[:0])
	for _, s := range t.latest {
		t.sums[s.Name] += s.Took
	}
	t.samples++
	t.elapsed += delta
	if !refresh {
		return
	}
	t.means = append(t.means[:0], t.latest...)
	for i := range t.means {
		t.means[i].Took = t.sums[t.means[i].Name] / time.Duration(t.samples)
	}
	if t.elapsed > 0 {
		t.rate = fmt.Sprintf("%.0f fps", float64(t.samples)/t.elapsed.Seconds())
	}
	clear(t.sums)
	t.samples = 0
	t.elapsed = 0
}

func (p *panels) showSystems() {
	u := p.ui
	t := &p.times
	u.Row(0, 0)
	u.Plot("Tick, ms", t.ticks, 0, 0)
	u.Plot("Frame, ms", t.frames, 0, 0)
	u.Checkbox("Slowest first", &t.slowestFirst)
	p.showTimes("Each tick", func(phase app.Phase) bool { return phase >= app.PreTick && phase <= app.PostTick })
	p.showTimes("Each frame", func(phase app.Phase) bool { return phase < app.PreTick || phase > app.PostTick })
}

func (p *panels) showTimes(title string, within func(app.Phase) bool) {
	const quick = 20 * time.Microsecond
	var total time.Duration
	systems := slices.DeleteFunc(slices.Clone(p.times.means), func(s app.SystemInfo) bool { return !within(s.Phase) })
	for _, s := range systems {
		total += s.Took
	}

	// Quick systems keep their order, so that noise does not shuffle them, and are folded away.
	slow := len(systems)
	if p.times.slowestFirst {
		slices.SortStableFunc(systems, func(a, b app.SystemInfo) int { return cmp.Compare(max(b.Took, quick), max(a.Took, quick)) })
		for slow > 0 && systems[slow-1].Took <= quick {
			slow--
		}
	}
	meters := func(systems []app.SystemInfo) {
		for _, s := range systems {
			took := "off"
			if s.Enabled {
				took = duration(s.Took)
			}
			p.ui.Meter(s.Name, took, float32(s.Took)/float32(total))
		}
	}
	p.ui.Tree(title+"  ·  "+duration(total)+"##"+title, true, func() {
		meters(systems[:slow])
		if slow < len(systems) {
			p.ui.Tree(counted(len(systems)-slow, "quick system")+"##quick", slow == 0, func() { meters(systems[slow:]) })
		}
	})
}

func duration(d time.Duration) string {
	if d < 100*time.Microsecond {
		return fmt.Sprintf("%.1f µs", milliseconds(d)*1000)
	}
	return fmt.Sprintf("%.2f ms", milliseconds(d))
}

func (p *panels) showStorage() {
	const maxTables = 100
	u := p.ui
	if p.refresh || p.tables == nil {
		p.tables = slices.DeleteFunc(p.world.Stats(), func(t ecs.TableStats) bool { return t.Capacity == 0 })
		slices.SortStableFunc(p.tables, func(a, b ecs.TableStats) int { return b.Entities - a.Entities })
	}
	var bytes, pools int
	for _, t := range p.tables {
		bytes += t.Bytes
		if t.Storage == ecs.Sparse {
			pools++
		}
	}
	u.Value(counted(len(p.tables)-pools, "archetype")+", "+counted(pools, "pool"), size(bytes))
	for _, t := range p.tables[:min(len(p.tables), maxTables)] {
		u.Separator()
		u.Label(cmp.Or(strings.Join(t.Components, ", "), "No components"))
		held := counted(t.Chunks, "chunk")
		if t.Storage == ecs.Sparse {
			held = "pool"
		}
		u.Meter(held+"  ·  "+size(t.Bytes), withCommas(t.Entities)+" of "+withCommas(t.Capacity), float32(t.Entities)/float32(t.Capacity))
	}
	if more := len(p.tables) - maxTables; more > 0 {
		u.Note("and " + withCommas(more) + " smaller")
	}
}

func size(bytes int) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

// drawStats is what a recent frame drew, the inspector included.
type drawStats struct {
	render.Output
	sprites, quads, triangles int
}

func (p *panels) showDrawing() {
	u := p.ui
	d := &p.drawn
	if p.refresh {
		*d = drawStats{Output: *ecs.ResourceOf[render.Output](p.world), sprites: p.canvas.Sprites()}
		for b := range p.canvas.List().Batches() {
			d.quads += len(b.Quads)
			d.triangles += len(b.Triangles)
		}
	}
	u.Tree("Last frame", true, func() {
		if d.Size.X > 0 {
			u.Value("Window", fmt.Sprintf("%d × %d", d.Size.X, d.Size.Y))
			u.Value("Draw calls", withCommas(d.DrawCalls))
			u.Value("Time to submit", duration(d.PaintTime))
		}
		u.Value("Sprites in view", withCommas(d.sprites))
		u.Value("Quads", withCommas(d.quads))
		u.Value("Triangles", withCommas(d.triangles))
	})
	u.Tree("Outlines", true, func() {
		for _, o := range p.outlines {
			u.Checkbox(o.name, &o.on)
			if o.on && o.omitted > 0 {
				u.Note(withCommas(o.omitted) + " more are in view. Zoom in to see them.")
			}
		}
	})
}
