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
		if r.profile == "" {
			return play(r)
		}
		var profile bytes.Buffer
		if err := pprof.StartCPUProfile(&profile); err != nil {
			return fmt.Errorf("--cpuprofile: %w", err)
		}
		err := play(r)
		pprof.StopCPUProfile()
		if r.meter.times.count == 0 && err != nil {
			return err // a game that never started does not cost an earlier profile
		}
		return cmp.Or(err, atomicfile.Write(r.profile, profile.Bytes(), 0o666))
	}
}
