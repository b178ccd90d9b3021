package save_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/save/internal/savefile"
)

func sample(t testing.TB) (file, body []byte) {
	a, saves := busy(t, 3)
	must(t, a.Step(25))
	file = encoded(t, saves)
	h, packed, err := savefile.Open(file)
	must(t, err)
	body, err = savefile.Codec{Limit: 1 << 20}.Unpack(h, packed)
	must(t, err)
	return file, body
}

// sealed gives any body good checksums, so that the checks behind them are reached.
// It is a Zstandard frame of one raw block, which is quick to make.
func sealed(body []byte, size int) []byte {
	block := binary.LittleEndian.AppendUint32(nil, uint32(len(body))<<3|1)[:3]
	file := wire.AppendBlock(wire.Save.Begin(), 'H', fmt.Appendf(nil, `{"game": "Test", "size": %d}`, size))
	return wire.AppendBlock(file, 'B', slices.Concat([]byte("\x28\xb5\x2f\xfd\x00\x38"), block, body))
}

func TestABadFileIsRefusedAndTheWorldStays(t *testing.T) {
	good, _ := sample(t)
	a, saves := busy(t, 4)
	must(t, a.Step(9))
	before := a.World().Hash()
	for n := 1; n < len(good); n++ {
		wantError(t, saves.Decode(good[:n]), "cut short")
	}
	for i := range good {
		bad := slices.Clone(good)
		if bad[i] ^= 1 << (i % 8); saves.Decode(bad) == nil {
			t.Fatalf("a flipped bit in byte %d went unnoticed", i)
		}
	}
	newer := slices.Clone(good)
	newer[8] = 3
	_, other := bare(t, 1)
	other.Game = "Chess"
	_, later := bare(t, 1)
	later.Version = 5
	for words, data := range map[string][]byte{
		"an empty file":                  nil,
		"a text file, not a Shoal save":  []byte("hello, is this a save?"),
		"a Shoal recording":              wire.Recording.Begin(),
		"copied as text":                 bytes.ReplaceAll(good, []byte("\r\n"), []byte("\n")),
		"format version 3":               newer,
		`of "Chess", and this game is "`: encoded(t, other),
		"version 5 of the game":          encoded(t, later),
		"damaged":                        append(slices.Clone(good), 1),
	} {
		wantError(t, saves.Decode(data), words)
	}
	if a.World().Hash() != before {
		t.Error("the world changed")
	}
}

func TestBlocksOfLaterReleasesArePassedOver(t *testing.T) {
	good, _ := sample(t)
	start := wire.Save.Begin()
	_, saves := busy(t, 4)
	header := len(start) + 13 + int(binary.LittleEndian.Uint32(good[len(start)+1:]))
	for _, at := range []int{len(start), header, len(good)} {
		with := func(kind byte) []byte {
			return append(wire.AppendBlock(slices.Clone(good[:at]), kind, []byte("a picture")), good[at:]...)
		}
		must(t, saves.Decode(with('p')))
		wantError(t, saves.Decode(with('P')), "damaged")
	}
	later := bytes.Replace(good[len(start)+9:header-4], []byte("{"), []byte(`{"played": {"hours": 3},`), 1)
	must(t, saves.Decode(append(wire.AppendBlock(start, 'H', later), good[header:]...)))
}

func TestDeclaredSizesAreCheckedBeforeMemoryIsTaken(t *testing.T) {
	_, body := sample(t)
	huge := binary.AppendUvarint(nil, 1<<30)
	files := [][]byte{sealed(body, 1<<29), sealed(body, 1<<40)}
	for i := 0; i < len(body); i += 3 { // a billion, in place of every kind of number
		bad := slices.Concat(body[:i], huge, body[i+1:])
		files = append(files, sealed(bad, len(bad)))
	}
	_, saves := busy(t, 4)
	quiet(t)
	for i, file := range files {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := saves.Decode(file)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 4<<20 || i < 2 && err == nil {
			t.Fatalf("file %d took %d bytes, and gave %v", i, taken, err)
		}
	}
}

func TestWhatIsSavedUnderALimitLoadsUnderIt(t *testing.T) {
	a, saves := busy(t, 5)
	must(t, a.Step(400))
	saves.MaxBytes = 1 << 10
	data, err := saves.Encode()
	wantError(t, err, "MaxBytes")
	for ; err != nil; data, err = saves.Encode() {
		saves.MaxBytes += saves.MaxBytes / 8
	}
	must(t, saves.Decode(data))
	saves.MaxBytes /= 16
	wantError(t, saves.Decode(data), "MaxBytes")
}

func quiet(t testing.TB) { logTo(t, io.Discard) }

func logTo(t testing.TB, out io.Writer) {
	old := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(out, nil)))
	t.Cleanup(func() { slog.SetDefault(old) })
}

// tryBody loads any body. If that fails the world must be as it was, and if not it
// must bear being hashed, dumped, saved again and emptied.
func tryBody(t *testing.T, a *app.App, saves *save.Saves, body []byte) (loaded bool) {
	w := a.World()
	before := w.Hash()
	if err := saves.Decode(sealed(body, len(body))); err != nil {
		if w.Hash() != before {
			t.Fatalf("%v, and the world changed", err)
		}
		return false
	}
	must(t, save.Dump(io.Discard, w))
	entities := w.Len()
	must(t, saves.Decode(encoded(t, saves)))
	if w.Len() != entities {
		t.Fatalf("%d entities became %d", entities, w.Len())
	}
	for _, e := range w.Export().Entities {
		w.Despawn(e)
	}
	if e := ecs.BundleOf[struct{}](w).Spawn(struct{}{}); w.Len() != 1 || !w.Alive(e) {
		t.Fatalf("%d entities are left", w.Len())
	}
	return true
}

func TestAChangedBodyLoadsSoundlyOrNotAtAll(t *testing.T) {
	testtool.Long(t)
	a, saves := busy(t, 4)
	tryChangedBodies(t, a, saves, 2)
	a, saves = unaware(t)
	tryChangedBodies(t, a, saves, 7)
}

func tryChangedBodies(t *testing.T, a *app.App, saves *save.Saves, step int) {
	_, body := sample(t)
	must(t, a.Start())
	quiet(t)
	r, loaded := rand.New(rand.NewPCG(1, 2)), 0
	for i := 0; i < len(body); i += step {
		bad := slices.Clone(body)
		if bad[i] += byte(r.IntN(3)*2 - 1); tryBody(t, a, saves, bad) {
			loaded++
		}
	}
	if loaded == 0 || loaded >= len(body)/step {
		t.Errorf("%d of %d loaded", loaded, len(body)/step)
	}
}

func FuzzDecode(f *testing.F) {
	file, body := sample(f)
	f.Add(file)
	f.Add(body)
	quiet(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		a, saves := busy(t, 4)
		saves.MaxBytes = 16 << 20
		_ = saves.Decode(data)
		tryBody(t, a, saves, data)
		a, saves = unaware(t)
		saves.MaxBytes = 16 << 20
		tryBody(t, a, saves, data)
	})
}
