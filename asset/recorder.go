package asset

import (
	"io/fs"
	"sync"
)

// recorder is a file system that notes what a loader opens.
type recorder struct {
	fs.FS
	watcher *watcher // may be nil

	mu      sync.Mutex
	opened  []string
	stopped bool // a value may keep its file system, to stream from
}

func (r *recorder) Open(name string) (fs.File, error) {
	r.mu.Lock()
	if !r.stopped {
		r.opened = append(r.opened, name)
		r.watcher.add(name) // before reading, so that no save is missed
	}
	r.mu.Unlock()
	return r.FS.Open(name)
}

func (r *recorder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(r.FS, name) }

func (r *recorder) stop() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	return r.opened
}
