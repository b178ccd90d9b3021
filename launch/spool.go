package launch

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// spoolBytes is how much of a recording waits in memory. The rest is in a file.
	spoolBytes = 16 << 10
	// maxFailures is how many recordings of failed rooms are kept where nobody has asked for any.
	maxFailures = 100
)

// recordings is the folder for the recordings of a server's matches.
type recordings struct {
	folder  string
	keepAll bool // and not only those that fail
}

// newRecordings takes the folder of --record, or else uses one beside the game's saves.
func newRecordings(record, saves string) (*recordings, error) {
	if record == "" {
		return &recordings{folder: filepath.Join(cmp.Or(saves, os.TempDir()), "failed-rooms")}, nil
	}
	if err := os.MkdirAll(record, 0o700); err != nil {
		return nil, fmt.Errorf("with --rooms, --record names a folder: %w", err)
	}
	return &recordings{folder: record, keepAll: true}, nil
}

func (r *recordings) newSpool(code string) *spool {
	name := time.Now().UTC().Format("20060102-150405-") + fileName(code) + rand.Text()[:4] + ".replay"
	return &spool{recordings: r, name: filepath.Join(r.folder, name)}
}

// pruneFolder keeps the newest of the files that start with a date and have an ending, so that a
// fault in every run cannot fill the disk.
func pruneFolder(folder, ending string, keep int) {
	dated := regexp.MustCompile(`^\d{8}-\d{6}-`)
	entries, _ := os.ReadDir(folder) // by name, and so by age
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !dated.MatchString(e.Name()) || !strings.HasSuffix(e.Name(), ending)
	})
	for _, e := range entries[:max(len(entries)-keep, 0)] {
		_ = os.Remove(filepath.Join(folder, e.Name())) // another may have been first
	}
}

// spool takes one match's recording, before it is known whether that is worth keeping. A short
// match that ends well never touches the disk. It is safe for concurrent use.
type spool struct {
	*recordings
	name string

	mu      sync.Mutex
	waiting []byte
	spilled bool
	closed  bool
}

// partName is the file's name while the match goes on.
func (s *spool) partName() string { return s.name + ".part" }

func (s *spool) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return len(data), nil
	}
	s.waiting = append(s.waiting, data...)
	if len(s.waiting) < spoolBytes {
		return len(data), nil
	}
	return len(data), s.spill()
}

// spill appends what waits to the file, which is open only meanwhile.
func (s *spool) spill() error {
	data := s.waiting
	s.waiting = nil
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(s.partName(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	s.spilled = true
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

// close returns the name of the file, if it is kept. Only the first call does anything.
func (s *spool) close(failed bool) (name string, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasClosed := s.closed
	s.closed = true
	switch keep := failed || s.keepAll; {
	case wasClosed, !keep && !s.spilled:
		return "", nil
	case !keep:
		return "", os.Remove(s.partName())
	}
	if err := cmp.Or(s.spill(), os.Rename(s.partName(), s.name)); err != nil {
		return "", err
	}
	if !s.keepAll {
		pruneFolder(s.folder, recordingEnding, maxFailures)
	}
	return s.name, nil
}
