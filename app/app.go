package app

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/stopwatch"
	"github.com/shoal/shoal/jobs"
)

// Config configures [New]. Its zero value works.
type Config struct {
	// Seed is the seed of the world's random numbers.
	Seed uint64
	// Began is when the run began, for a game that tells the date. Like the seed, it is an
	// input that a recording keeps. Zero means the start of the year 2000, in UTC.
	Began time.Time
	// Workers is how many threads run systems and chunks. Zero means one for each
	// CPU. It never changes a result.
	Workers int
	// Pool, if it is not nil, is used in place of Workers. Any number of apps may
	// share one, each driven by its own goroutine. [App.Close] leaves it open.
	Pool *jobs.Pool
	// Logger hears the app's warnings. Nil means [slog.Default].
	Logger *slog.Logger
	// TickRate is the number of ticks in a second. Zero means 60.
	TickRate int
	// MaxCatchUp is the most ticks that one frame runs at normal speed. Time beyond
	// that is dropped, so a game that cannot keep up slows down. Zero means 4.
	MaxCatchUp int
	// ChunkRows is the world's [ecs.ChunkRows]. Zero means the default.
	ChunkRows int
	// Audit makes it an error for a system to change a component or resource that
	// it did not ask to write. It hashes the world after every system, so it is
	// for tests and debugging.
	Audit bool
}

// App is a world, its systems and its clocks. One goroutine drives it. Its methods
// are for that goroutine, between ticks or from a system that asked for
// [Setup.App]; only [App.Quit] and [App.Logger] may be called from anywhere.
type App struct {
	config Config
	world  *ecs.World
	bus    event.Bus
	epoch  stopwatch.Stopwatch // the origin of system times

	systems   []*system           // in the order added
	sets      map[string][]Option // from Configure, by the name of a set or a system
	plans     [phaseCount]plan
	stale     bool // systems or sets have changed since the plans were made
	guarded   bool // systems may be running side by side
	running   bool
	usageSeen uint64                            // the world's, when the systems were last woken
	untimed   bool                              // systems keep the time of their last timed run
	unframed  int                               // ticks that PlayUnwatched has run since its last frame
	ready     func(time.Duration) (bool, error) // from Await; nil once it has said yes

	clock           *Clock
	frame           FrameClock
	pace            Pace
	pacer           Pacer      // or nil
	beginning       *beginning // nil unless KeepStart has been called
	accumulator     float64    // time not yet simulated, in nanoseconds times the tick rate
	quit            atomic.Bool
	closers         []func()
	failureHandlers []func(error) bool

	ticking  bool // the phases of a tick are running
	pass     Pass
	only     []string // the systems and sets of a partial pass
	framed   uint64   // per-frame systems have read the events of the ticks before this one
	outlet   Outlet
	verifier Verifier
}

// Plugin adds a feature to an app: its systems, resources and hooks.
type Plugin func(*App) error

// New returns an app with an empty world and no systems. Close it when done. It
// panics if a number in the config is negative.
func New(config Config) *App {
	if min(config.Workers, config.TickRate, config.MaxCatchUp, config.ChunkRows) < 0 {
		panic(fmt.Sprintf("app: %+v has a negative number: use zero for the default", config))
	}
	config.TickRate = cmp.Or(config.TickRate, 60)
	config.MaxCatchUp = cmp.Or(config.MaxCatchUp, 4)
	if config.Began.IsZero() {
		config.Began = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	pool := config.Pool
	if pool == nil {
		pool = jobs.NewPool(config.Workers)
	}
	options := []ecs.WorldOption{ecs.Seed(config.Seed), ecs.Jobs(pool)}
	if config.ChunkRows > 0 {
		options = append(options, ecs.ChunkRows(config.ChunkRows))
	}
	a := &App{
		config: config,
		world:  ecs.NewWorld(options...),
		epoch:  stopwatch.Start(),
		sets:   map[string][]Option{},
		frame:  FrameClock{Alpha: 1},
		pace:   Pace{Speed: 1},
	}
	a.clock = ecs.ResourceOf[Clock](a.world)
	a.clock.Step = 1 / float32(config.TickRate)
	a.outlet.app = a
	a.outlet.confirmed = allTicks
	a.verifier.app = a
	ecs.Provide(a.world, &a.frame)
	ecs.Provide(a.world, &a.pace)
	ecs.Provide(a.world, &a.bus)
	ecs.Provide(a.world, &a.verifier)
	return a
}

// World returns the app's world.
func (a *App) World() *ecs.World { return a.world }

// Bus returns the app's bus, whose listeners are called at once. It is outside the
// simulation. A system that publishes asks for it as the resource [event.Bus].
func (a *App) Bus() *event.Bus { return &a.bus }

// Pace returns the resource that pauses the game and sets its speed.
func (a *App) Pace() *Pace { return &a.pace }

// Logger returns [Config.Logger], or else what [slog.Default] is now. Any goroutine
// may call it. A system uses [Setup.Logger].
func (a *App) Logger() *slog.Logger { return cmp.Or(a.config.Logger, slog.Default()) }

// TickRate returns the number of ticks in a second.
func (a *App) TickRate() int { return a.config.TickRate }

// Began returns [Config.Began].
func (a *App) Began() time.Time { return a.config.Began }

// SetTickRate replaces [Config.TickRate], for a plugin that learns the rate from a
// game's files. It fails if the rate is below 1, or would change once a system has
// been set up: systems may keep [Clock.Step].
func (a *App) SetTickRate(rate int) error {
	switch {
	case rate < 1:
		return fmt.Errorf("a tick rate of %d is too low: it needs 1 or more ticks a second", rate)
	case rate == a.config.TickRate:
		return nil
	case slices.ContainsFunc(a.systems, func(s *system) bool { return s.access != nil }):
		return fmt.Errorf("the tick rate cannot change from %d to %d once the game has started", a.config.TickRate, rate)
	}
	a.config.TickRate = rate
	a.clock.Step = 1 / float32(rate)
	return nil
}

// Use applies plugins in order, and stops at the first that fails.
func (a *App) Use(plugins ...Plugin) error {
	for _, p := range plugins {
		if err := p(a); err != nil {
			return err
		}
	}
	return nil
}

// Quit asks the app to stop. The tick under way ends, and no other begins.
func (a *App) Quit() { a.quit.Store(true) }

// Done reports whether Quit has been called.
func (a *App) Done() bool { return a.quit.Load() }

// Running reports whether the caller is inside one of the app's systems or
// listeners, from where the app cannot be run.
func (a *App) Running() bool { return a.running }

// OnClose adds a function for Close to call. The last added is called first.
func (a *App) OnClose(release func()) { a.closers = append(a.closers, release) }

// Close releases whatever plugins hold, and the workers unless they came from
// [Config.Pool]. The world stays readable.
func (a *App) Close() {
	for _, release := range slices.Backward(a.closers) {
		release()
	}
	a.closers = nil
	if a.config.Pool == nil {
		a.world.Jobs().Close()
	}
}
