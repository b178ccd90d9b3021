package render

import (
	"image"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// The names of the plugin's systems, to order others against.
const (
	// MoveCameras makes cameras follow, and calms their shaking, in phase [app.PostTick].
	MoveCameras = "render.cameras"
	// FindViews opens phase [app.Draw]. After it, the [Canvas] gives the views and
	// positions of the frame being drawn.
	FindViews = "render.views"
)

// Plugin adds drawing to an app, with motion.Plugin and input.Plugin, whose
// pointer it places in the world. It provides the resources [Display], [Output]
// and [Canvas], and an asset.Store with no files if there is none yet. Using it
// again does nothing.
func Plugin(display Display) app.Plugin {
	return func(a *app.App) error {
		if a.Has(MoveCameras) {
			return nil
		}
		if err := a.Use(motion.Plugin, input.Plugin); err != nil {
			return err
		}
		provide(a.World(), display)
		share(a.World())
		ecs.ResourceOf[asset.Store](a.World()).SetLogger(a.Logger)
		keepMade(a)
		a.Add(app.PostTick, MoveCameras, moveCameras, app.After(motion.Inherit), app.Needs[Camera]())
		a.Add(app.PostTick, Animate, animate, app.Needs[Animation]())
		a.Add(app.PostTick, Emit, emit, app.After(motion.Inherit))
		a.Add(app.Poll, "render.begin", func(s *app.Setup) func() { return CanvasOf(s).beginFrame })
		a.Add(app.Frame, "render.look", look)
		a.Add(app.Sample, "render.sample", sample)
		a.Add(app.Draw, FindViews, views)
		addFigures(a)
		a.Add(app.Draw, "render.particles", drawParticles)
		a.Add(app.Draw, "render.texts", drawTexts)
		a.Add(app.Compose, "render.compose", compose)
		return nil
	}
}

// share lets the clients of a match see what actors look like.
func share(w *ecs.World) {
	online.Share[Sprite](w, online.SentWithActors)
	online.Share[Animation](w, online.SentWithActors)
	online.Share[Text](w, online.SentWithActors)
	online.Share[Emitter](w, online.SentWithActors)
	online.ShareEvent[AnimationFinished](w, online.Witnesses)
}

func provide(w *ecs.World, display Display) {
	if !ecs.HasResource[asset.Store](w) {
		ecs.Provide(w, asset.NewStore(nil))
	}
	size := display.logical()
	display.Width, display.Height = size.X, size.Y
	c := &Canvas{
		display:   &display,
		output:    new(Output),
		store:     ecs.ResourceOf[asset.Store](w),
		positions: ecs.ReaderOf[motion.Position](w),
		angles:    ecs.ReaderOf[motion.Rotation](w),
		scales:    ecs.ReaderOf[motion.Scale](w),
	}
	c.images = Images(c.store)
	c.addBuiltInPasses()
	provideEffects(w)
	c.materials = newMaterialCache(w, c.store)
	ecs.Register[Sprite](w)
	ecs.Register[Camera](w)
	ecs.Register[Animation](w)
	ecs.Register[Emitter](w)
	ecs.Register[Text](w)
	fonts := NewFonts(c.store)
	ecs.Provide(w, fonts)
	ecs.Provide(w, fonts.translator)
	ecs.Provide(w, new(Particles))
	ecs.Provide(w, c.display)
	ecs.Provide(w, c.output)
	ecs.Provide(w, c)
	ecs.ResourceOf[input.Map](w).SetScreenToWorld(c.ToWorld)
}

// look makes the system that opens phase Frame, so that menus and the pointer have the
// frame's views whether or not it is drawn.
func look(s *app.Setup) func() {
	c := CanvasOf(s)
	find := viewFinder(s)
	return func() {
		c.undrawn = true
		_ = find() // a bad target matters only to drawing, which reports it
	}
}

// views makes the system that opens phase Draw.
func views(s *app.Setup) func() {
	c := CanvasOf(s)
	find := viewFinder(s)
	return func() {
		c.beginDraw()
		s.Fail(find())
	}
}

// viewFinder returns a function that fixes the moment and the views that a frame shows.
func viewFinder(s *app.Setup) func() error {
	c := CanvasOf(s)
	cameras := ecs.NodesOf[cameraNode](s)
	clock := ecs.ReadResource[app.Clock](s)
	frame := ecs.ReadResource[app.FrameClock](s)
	display := ecs.ReadResource[Display](s)
	grid := newGridSnapper(s)
	return func() error {
		c.previous.beginFrame(clock.Tick, frame.Alpha)
		c.layout = display.layout(c.outputSize())
		ticks := float64(clock.Tick) - float64(c.previous.behind)
		seconds := ticks * float64(clock.Step)
		c.materials.seconds = float32(seconds)
		err := c.findViews(cameras, seconds)
		if display.Pixelated {
			grid.snap(c)
		}
		return err
	}
}

// compose makes the system that builds the list. It runs alone, because painters
// use what other systems have declared.
func compose(s *app.Setup) func() {
	c := CanvasOf(s)
	c.batcher = newSpriteBatcher(s, c)
	c.post = newPostChains(s)
	c.lighting = newLighting(s, c)
	c.masks.nodes = ecs.NodesOf[maskNode](s, ecs.With[motion.Position]())
	s.World() // declares that it runs alone
	return func() {
		defer c.reset() // also if a painter panics
		c.list.Reset()
		s.Fail(c.compose())
	}
}

// Screenshot draws the last tick, uninterpolated and at the logical resolution,
// with the software renderer. It needs no window. Call it between frames, and not
// from a system.
func Screenshot(a *app.App) (*image.RGBA, error) {
	c := CanvasOf(a.World())
	c.screenshot = true
	defer func() { c.screenshot = false }()
	if err := a.Draw(); err != nil {
		return nil, err
	}
	out := image.NewRGBA(image.Rectangle{Max: c.outputSize()})
	renderer := draw.Software{Jobs: a.World().Jobs()}
	renderer.Render(out, &c.list)
	return out, nil
}
