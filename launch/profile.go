package launch

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime/pprof"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/luatools"
)

// profiled adds --cpuprofile to a way of playing.
func profiled(play func(*run) error) func(*run) error {
	return func(r *run) error {
		scripts := ecs.ResourceOf[luatools.Link](r.app.World()).Scripts
		return withProfile(r.profile, scripts, func() (started bool, _ error) {
			err := play(r)
			return r.meter.times.count > 0, err
		})
	}
}

// withProfile writes a profile of play to a file, unless its name is empty. It shows the
// calls of the scripts, which may be nil.
func withProfile(file string, scripts luatools.Scripts, play func() (started bool, _ error)) error {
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
	data := profile.Bytes()
	if scripts != nil {
		var failure error
		data, failure = scripts.Annotate(data)
		if failure != nil {
			return cmp.Or(err, fmt.Errorf("--cpuprofile: %w", failure))
		}
	}
	return cmp.Or(err, atomicfile.Write(file, data, 0o666))
}
