package asset

import (
	"io/fs"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/tidy"
)

// Store keeps the assets of one file system. It and its caches are safe for use
// by several goroutines.
//
// A store is outside the simulation: but for its [Made], it holds nothing that
// could not be loaded or put there again.
type Store struct {
	fsys    fs.FS
	version atomic.Uint64
	shared  atomic.Pointer[Shared]

	mu      sync.Mutex // never held while a loader or a hook runs
	names   map[ID]string
	aliases map[ID]string // the file that an alias stands for
	indexed bool          // names has every file of fsys
	caches  []anyCache    // in order of creation
	byType  map[reflect.Type]anyCache
	holds   map[ID]int
	made    Made
	watcher *watcher
	logger  func() *slog.Logger
}

// anyCache is a [Cache] of any type.
type anyCache interface {
	release(which func(ID, *entryState) bool) int
	reload(stale func(ID, *entryState) bool) []Change
	each(visit func(*entryState))
	wasPut(ID) bool
}

// NewStore returns an empty store over fsys. With nil it has no files, and holds
// only what [Cache.Put] gives it.
func NewStore(fsys fs.FS) *Store {
	if fsys == nil {
		fsys = noFiles{}
	}
	s := &Store{
		fsys:    fsys,
		names:   map[ID]string{},
		aliases: map[ID]string{},
		byType:  map[reflect.Type]anyCache{},
		holds:   map[ID]int{},
		logger:  slog.Default,
	}
	s.made = Made{store: s, kinds: map[string]keptCache{}, hidden: map[madeKey]any{}}
	return s
}

type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

// SetLogger says where the store gets its [Store.Logger]. render.Plugin gives it the app's.
func (s *Store) SetLogger(get func() *slog.Logger) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logger = get
}

// Logger returns where loaders warn of a file that is not quite right. It starts as
// [slog.Default].
func (s *Store) Logger() *slog.Logger {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logger()
}

// FS returns the store's file system.
func (s *Store) FS() fs.FS { return s.fsys }

// ID returns [IDOf] a name and remembers the name. It does not read the file.
func (s *Store) ID(name string) ID {
	id := IDOf(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.names[id]; !known && id != 0 {
		s.names[id] = tidy.Name(name)
	}
	return id
}

// Alias lets a short name, such as "tank", stand for a file, and returns the id
// of the short name. What was loaded under that id from another file is released.
func (s *Store) Alias(alias, file string) ID {
	id := s.ID(alias)
	file = tidy.Name(file)
	s.mu.Lock()
	changed := s.aliases[id] != file
	s.aliases[id] = file
	s.mu.Unlock()
	if changed {
		s.Release(id)
	}
	return id
}

// Name returns the name behind an id: one that the store was told, or that of
// one of its files. It returns "" if there is none.
func (s *Store) Name(id ID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.name(id)
}

func (s *Store) name(id ID) string {
	if _, known := s.names[id]; !known && !s.indexed && id != 0 {
		s.index()
	}
	return s.names[id]
}

// maxIndexed bounds the files that index visits, since a game may be run from any folder.
const maxIndexed = 200_000

// index learns the names of the files, so that an id from a save or from the
// network finds its file. It skips hidden folders.
func (s *Store) index() {
	s.indexed = true
	visited := 0
	_ = fs.WalkDir(s.fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case visited > maxIndexed:
			return fs.SkipAll
		case err != nil, name != "." && entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && s.names[IDOf(name)] == "":
			s.names[IDOf(name)] = name
		}
		if filekind.Of(name).Is(filekind.HasParts) {
			frames := filekind.Join(name, filekind.FramesPart)
			s.names[IDOf(frames)] = frames
		}
		return nil
	})
}

// Version returns a number that grows whenever a value is put, reloaded or
// released. While it stays the same, so does every result of [Cache.Get].
func (s *Store) Version() uint64 { return s.version.Load() }

// Len returns the number of values in the store.
func (s *Store) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := 0
	for _, c := range s.caches {
		c.each(func(e *entryState) {
			if e.err == nil {
				n++
			}
		})
	}
	return n
}

// Close stops watching files and releases every value.
func (s *Store) Close() error {
	s.mu.Lock()
	w := s.watcher
	s.watcher = nil
	s.mu.Unlock()
	s.release(func(ID, *entryState) bool { return true })
	if w == nil {
		return nil
	}
	return w.close()
}

func (s *Store) allCaches() []anyCache {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.caches
}
