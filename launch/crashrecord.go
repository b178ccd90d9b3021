package launch

import (
	"errors"
	"io"
	"math"
	"os"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
)

// A recording stores the world at each load and rewind. Nobody has asked for this one, so it
// gives up on a game that does much of that.
const (
	maxCrashWorlds     = 50
	maxCrashWorldBytes = 32 << 20
)

// crashRecording records a game's input in case it fails. It takes no checkpoints on the way
// and never waits for the disk, so that a player does not notice it.
type crashRecording struct {
	file     *os.File
	recorder *replay.Recorder // nil once it has stopped
	worlds   limitedWorlds
}

// recordForCrash starts to record a game that has started. It returns nil if it cannot.
func (r *run) recordForCrash(name string) *crashRecording {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil
	}
	c := &crashRecording{file: file, worlds: limitedWorlds{Worlds: ecs.ResourceOf[save.Saves](r.app.World())}}
	unsynced := struct{ io.Writer }{file}
	c.recorder, err = replay.Record(r.app, unsynced, replay.RecordOptions{Header: r.header(), HashEvery: math.MaxInt32, Worlds: &c.worlds})
	if err != nil {
		_ = file.Close() // nothing was written
		return nil
	}
	return c
}

// afterFrame drops a recording that would no longer play: that of a game which has gone
// online, or has stored too many worlds.
func (c *crashRecording) afterFrame(online bool) {
	if c != nil && c.recorder != nil && (online || c.worlds.exceeded()) {
		c.stop()
		_ = os.Remove(c.file.Name()) // if it stays, it plays as far as it goes
	}
}

func (c *crashRecording) stop() {
	if c != nil && c.recorder != nil {
		_ = errors.Join(c.recorder.Close(), c.file.Close()) // as much of it as was written still plays
		c.recorder = nil
	}
}

// limitedWorlds counts what a recording stores.
type limitedWorlds struct {
	replay.Worlds
	count, bytes int
}

func (w *limitedWorlds) exceeded() bool {
	return w.count > maxCrashWorlds || w.bytes > maxCrashWorldBytes
}

func (w *limitedWorlds) Encode() ([]byte, error) {
	data, err := w.Worlds.Encode()
	w.count++
	w.bytes += len(data)
	return data, err
}
