package launch

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime/pprof"

	"github.com/shoal/shoal/internal/atomicfile"
)

// profiled adds --cpuprofile to a way of playing.
func profiled(play func(*run) error) func(*run) error {
	return func(r *run) error {
		return withProfile(r.profile, func() (started bool, _ error) {
			err := play(r)
			return r.meter.times.count > 0, err
		})
	}
}

// withProfile writes a profile of play to a file, unless its name is empty.
func withProfile(file string, play func() (started bool, _ error)) error {
	if file == "" {
		_, err := play()
		return err
	}
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return fmt.Errorf("--cpuprofile: %w", err)
	}
	started, err := play()
	pprof.StopCPUProfile()
	if !started && err != nil {
		return err // a game that never started does not cost an earlier profile
	}
	return cmp.Or(err, atomicfile.Write(file, profile.Bytes(), 0o666))
}
