package scene

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
)

// Assets is some files of one type that a scene needs. Make it with [Files].
type Assets struct {
	names []string
	load  func(store *asset.Store, name string) error
}

// Files lists files, or their aliases, for one of a store's caches: render.Images,
// render.Sheets, tilemap.Maps or audio.Sounds. Do not list a value that was Put
// there, such as the sheet of a grid, since nothing could load it again once it is
// released: list its image.
func Files[T any](cache func(*asset.Store) *asset.Cache[T], names ...string) Assets {
	return Assets{names, func(store *asset.Store, name string) error {
		_, err := cache(store).Load(name)
		return err
	}}
}

// Loading is the resource that loads the assets of scenes, in the background, from
// the moment that a change is asked for. If they are not ready when it is due, ticks
// wait: a window goes on showing frames, and a headless run blocks. So how long they
// take changes no hash. It is outside the simulation, for per-frame systems only.
type Loading struct {
	// Hidden leaves out the progress bar, for a game that draws its own.
	Hidden bool

	catalog *catalog
	store   *asset.Store
	state   *State
	pace    *app.Pace
	loads   []*load // of the scenes that are open or asked for
	wanted  []string
	holding bool
}

// Progress reports how many of the files that ticks are waiting for are loaded, and
// how many there are. Both are 0 unless ticks are waiting.
func (l *Loading) Progress() (done, total int) {
	for _, load := range l.loads {
		if l.holding && l.state.index(load.tag) < 0 {
			done += int(load.done.Load())
			total += load.total
		}
	}
	return done, total
}

// load is the loading, and then the holding, of one scene's assets.
type load struct {
	tag      string
	scope    *asset.Scope
	total    int
	done     atomic.Int32
	cancel   atomic.Bool
	finished chan struct{}
	err      error // good once finished
}

func pollLoading(s *app.Setup) func() {
	ecs.ReadResource[State](s)
	ecs.ResourceOf[app.Pace](s)
	return ecs.ResourceOf[Loading](s).sync
}

// sync starts and drops loads to match the open and requested scenes, and holds the
// ticks while a change waits for one. It goes by [State] alone, so it is right after a
// restore too.
func (l *Loading) sync() {
	l.wanted = l.wanted[:0]
	for _, o := range l.state.Open {
		l.wanted = append(l.wanted, o.Scene)
	}
	open := len(l.wanted)
	for _, r := range l.state.waiting {
		if r.opens() {
			l.wanted, _ = l.catalog.appendWithCompanions(l.wanted, r.Scene) // the tick reports an unknown tag
		}
	}

	// Start before dropping, so that files which two scenes share stay loaded.
	hold := false
	for i, tag := range l.wanted {
		load := l.start(tag)
		if !load.ready() && i >= open && len(l.state.due()) > 0 {
			hold = true
		}
	}
	l.drop(func(load *load) bool { return !slices.Contains(l.wanted, load.tag) })
	if hold != l.holding {
		l.holding = hold
		l.pace.Hold = hold
	}
}

// await blocks until a scene and those that open with it are loaded, and returns their tags.
func (l *Loading) await(tag string) ([]string, error) {
	tags, err := l.catalog.appendWithCompanions(nil, tag)
	if err != nil {
		return nil, err
	}
	for _, tag := range tags {
		waited := l.start(tag)
		<-waited.finished
		if waited.err != nil {
			l.drop(func(load *load) bool { return load == waited }) // so that a mended file is read again
			return nil, fmt.Errorf("loading scene %q: %w", tag, waited.err)
		}
	}
	return tags, nil
}

func (l *Loading) start(tag string) *load {
	for _, load := range l.loads {
		if load.tag == tag {
			return load
		}
	}
	assets := l.catalog.scenes[tag].Assets
	fresh := &load{tag: tag, scope: l.store.NewScope(), finished: make(chan struct{})}
	for _, files := range assets {
		for _, name := range files.names {
			fresh.scope.Hold(l.store.ID(name))
			fresh.total++
		}
	}
	l.loads = append(l.loads, fresh)
	if fresh.total == 0 {
		close(fresh.finished)
	} else {
		go fresh.run(l.store, assets)
	}
	return fresh
}

func (l *Loading) drop(unwanted func(*load) bool) {
	l.loads = slices.DeleteFunc(l.loads, func(load *load) bool {
		if !unwanted(load) {
			return false
		}
		load.cancel.Store(true)
		<-load.finished
		load.scope.Close()
		return true
	})
}

func (l *Loading) close() { l.drop(func(*load) bool { return true }) }

func (l *load) run(store *asset.Store, assets []Assets) {
	defer close(l.finished)
	defer func() {
		if r := recover(); r != nil {
			l.err = fmt.Errorf("a loader panicked: %v", r)
		}
	}()
	for _, files := range assets {
		for _, name := range files.names {
			if l.cancel.Load() {
				return
			}
			l.err = files.load(store, name)
			if l.err != nil {
				return
			}
			l.done.Add(1)
			runtime.Gosched() // a browser has one thread, and frames to show
		}
	}
}

func (l *load) ready() bool {
	select {
	case <-l.finished:
		return true
	default:
		return false
	}
}
