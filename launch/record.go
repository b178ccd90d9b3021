package launch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/cli"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/window"
)

// recordFlags are the run flags that record and verify.
type recordFlags struct {
	record    string
	hashEvery int
	verify    bool
	playing   *playback // set by the command "replay"
}

func (f *recordFlags) addRecordFlags(set *pflag.FlagSet) {
	set.StringVar(&f.record, "record", "", "record the game to `FILE`, for the command replay")
	set.Var(cli.UintValue(&f.hashEvery, math.MaxInt32), "hash-every", "put a checkpoint in the recording every `N` ticks (default 60)")
	set.BoolVar(&f.verify, "verify", false, "run each tick twice, and name the first system whose result differs")
}

func (f *Flags) checkRecord() error {
	if f.given("hash-every") && f.hashEvery == 0 {
		return cli.Usagef("--hash-every needs a number of ticks, 1 or more")
	}
	if f.given("rooms") { // which records every match, to a folder
		return nil
	}
	if !f.given("record") {
		if f.given("hash-every") {
			f.note("--hash-every does nothing without --record: checkpoints are made while recording")
		}
		return nil
	}
	out, err := os.Stat(f.record)
	if f.record == "" || err == nil && out.IsDir() {
		return cli.Usagef("--record %q needs the name of a file", f.record)
	}
	for _, name := range []string{f.input, f.playing.file()} {
		if in, err := os.Stat(name); err == nil && os.SameFile(in, out) {
			return cli.Usagef("--record %s would overwrite the file that is being played", f.record)
		}
	}
	return nil
}

func (f *Flags) note(format string, args ...any) {
	fmt.Fprintf(f.cmd.ErrOrStderr(), format+"\n", args...)
}

// observe plays the game, under whatever records, replays or verifies it.
func (r *run) observe(play func(*run) error) error {
	verifier := ecs.ResourceOf[app.Verifier](r.app.World())
	verifier.On = verifier.On || r.verify
	if err := r.startPlayback(); err != nil {
		return err
	}
	if !r.given("record") {
		return r.verified(verifier, play(r))
	}
	file, recorder, err := r.startRecording()
	if err != nil {
		return err
	}
	err = r.verified(verifier, play(r))
	if errors.Is(err, window.ErrNoDisplay) {
		file.discard = true
	}
	if failed := cmp.Or(recorder.Close(), file.Close()); failed != nil {
		return cmp.Or(err, fmt.Errorf("--record: %w", failed))
	}
	return err
}

// verified passes on the error of a run, and says what the verifier found.
func (r *run) verified(v *app.Verifier, err error) error {
	switch unchecked := v.Unchecked(); {
	case !r.verify:
	case len(unchecked) > 0:
		r.note("verify: unchecked, since they cannot run twice: %s", strings.Join(unchecked, "; "))
	case err == nil:
		r.note("verify: each of %d ticks gave the same result twice", r.meter.times.count)
	}
	return err
}

func (r *run) startRecording() (*recordFile, *replay.Recorder, error) {
	if err := r.awaitServer(); err != nil {
		return nil, nil, err
	}
	if err := r.app.Start(); err != nil {
		return nil, nil, err
	}
	_, err := os.Stat(r.record)
	file := &recordFile{isNew: err != nil}
	file.File, err = os.OpenFile(r.record, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, fmt.Errorf("--record: %w", err)
	}
	recorder, err := replay.Record(r.app, file, replay.RecordOptions{
		Header: r.header(), HashEvery: r.hashEvery, Worlds: ecs.ResourceOf[save.Saves](r.app.World()),
	})
	if err != nil {
		_ = file.Close() // nothing was written
	}
	return file, recorder, err
}

// header describes the run, for a recording.
func (r *run) header() replay.Header {
	saves := ecs.ReadResource[save.Saves](r.app.World())
	return replay.Header{Game: saves.Game, Version: saves.Version, Seed: r.seed, Options: r.Options}
}

// recordFile keeps what it held until the first write, so that a game that never
// starts does not cost an earlier recording.
type recordFile struct {
	*os.File
	isNew, begun bool
	discard      bool // set only before the first tick, when nothing writes yet
}

func (f *recordFile) Write(data []byte) (int, error) {
	if !f.begun && f.discard {
		return len(data), nil
	}
	first := !f.begun
	f.begun = true
	if first {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() { // not a pipe
			return len(data), f.replace(data, info.Mode())
		}
	}
	return f.File.Write(data)
}

// replace puts the first blocks in the old file's place, whole or not at all, and
// reopens it to append the rest.
func (f *recordFile) replace(data []byte, mode os.FileMode) (err error) {
	name := f.Name()
	_ = f.File.Close() // nothing was written, and Windows does not replace an open file
	if err := atomicfile.Write(name, data, mode); err != nil {
		return err
	}
	f.File, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (f *recordFile) Close() error {
	err := f.File.Close()
	if f.isNew && !f.begun {
		return os.Remove(f.Name())
	}
	return err
}
