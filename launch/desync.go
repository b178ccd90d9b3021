package launch

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/replay"
)

// maxDesyncFiles is how many recordings of desyncs one run writes. They replace an earlier run's.
const maxDesyncFiles = 3

// keepDesyncs writes a recording of each of the first desyncs, beside the game's saves.
func (r *run) keepDesyncs() {
	written := 0
	event.Subscribe(r.app.Bus(), func(d replay.Diverged) {
		if written == maxDesyncFiles {
			return
		}
		written++
		file, err := r.writeTape(fmt.Sprintf("desync-%d.rec", written), d.Tape)
		if err != nil {
			r.note("the recording of the desync at tick %d was not written: %v", d.Tick, err)
		} else {
			r.note("the recording of the desync at tick %d is in %s", d.Tick, file)
		}
	})
}

func (r *run) writeTape(name string, tape *replay.Tape) (file string, err error) {
	folder := savesFolder(r.app)
	if folder == "" {
		return "", errors.New("the game's saves are not kept in a folder")
	}
	data, err := tape.Encode(r.app, r.header())
	if err != nil {
		return "", err
	}
	file = filepath.Join(folder, name)
	return file, atomicfile.Write(file, data, 0o600)
}
