package bundle

import (
	"bytes"
	"debug/macho"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/internal/testtool"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(t *testing.T, dir string, env []string, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testtool.Need(t, program), args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
}

// emptyProgram returns what Go's linker makes for a system.
func emptyProgram(t *testing.T, system, arch string) []byte {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\nfunc main() {}"), 0o644))
	run(t, dir, []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0"}, "go", "build", "-ldflags=-s -w", "-o", "program", "main.go")
	return must(os.ReadFile(filepath.Join(dir, "program")))
}

func packed(padding int) []byte {
	noise := make([]byte, 9000+padding)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	files := fstest.MapFS{"art/noise": {Data: noise}, "main.lua": {Data: []byte("print(1)")}, "unwanted": {}}
	return must(Pack(Contents{Title: "Noise", Licenses: "None", Files: files, Names: []string{"art/noise", "main.lua"}}))
}

func wantGame(t *testing.T, program []byte) {
	t.Helper()
	b, err := Decode(program)
	if err != nil {
		t.Fatal(err)
	}
	_, err = fs.Stat(b, "unwanted")
	if text := must(fs.ReadFile(b, "main.lua")); string(text) != "print(1)" || b.Title() != "Noise" || b.Licenses() != "None" || err == nil {
		t.Errorf("main.lua %q, title %q, licences %q, and of the unwanted file %v", text, b.Title(), b.Licenses(), err)
	}
}

func TestABundleIsFoundAloneAndAfterAProgramOfAnyLength(t *testing.T) {
	wantGame(t, packed(0))
	for n := range 40 {
		program := bytes.Repeat([]byte("MZ"), 3*n)[:5*n]
		if _, err := Decode(program); !errors.Is(err, ErrNone) {
			t.Errorf("%d bytes with no game: %v", len(program), err)
		}
		wantGame(t, must(Attach(program, packed(n))))
	}
}

func TestADamagedBundleIsNotMistakenForNone(t *testing.T) {
	data := packed(0)
	clear(data[len(data)-len(marker)-100 : len(data)-len(marker)])
	if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Error(err)
	}
}

func TestAnExecutableForMacOSStaysWholeAndSigned(t *testing.T) {
	program := emptyProgram(t, "darwin", "arm64")
	m, _ := readMachO(program)
	if start := m.signatureStart(program); !bytes.Equal(m.sign(program[:start]), program[start:]) {
		t.Fatal("the signature is not the one that Go's linker makes")
	}
	game := must(Attach(program, packed(1)))
	wantGame(t, game)
	start := m.signatureStart(game)
	if start%signatureAlign != 0 || !bytes.Equal(m.sign(game[:start]), game[start:]) {
		t.Errorf("the signature at %d is not that of the game", start)
	}
	file := must(macho.NewFile(bytes.NewReader(game)))
	last, table := file.Segment("__LINKEDIT"), file.Symtab.Raw()
	stringsEnd := file.ByteOrder.Uint32(table[16:]) + file.ByteOrder.Uint32(table[20:])
	if last.Offset+last.Filesz != uint64(len(game)) || last.Memsz < last.Filesz || int(stringsEnd) != start {
		t.Errorf("of %d bytes, signed from %d, the strings end at %d and the last segment is %+v", len(game), start, stringsEnd, last.SegmentHeader)
	}
}

func TestAProgramForWindowsMayBeSignedBeforeOrAfter(t *testing.T) {
	dir, program := t.TempDir(), emptyProgram(t, "windows", "amd64")
	run(t, dir, nil, "openssl", strings.Fields("req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key.pem -out cert.pem")...)
	signed := func(program []byte) []byte {
		in, out := filepath.Join(dir, "in.exe"), filepath.Join(t.TempDir(), "out.exe")
		must(0, os.WriteFile(in, program, 0o644))
		run(t, dir, nil, "osslsigncode", "sign", "-certs", "cert.pem", "-key", "key.pem", "-in", in, "-out", out)
		data := must(os.ReadFile(out))
		if len(data) <= len(program) {
			t.Fatal("nothing was added")
		}
		return data
	}
	wantGame(t, signed(must(Attach(program, packed(3)))))
	wantGame(t, must(Attach(signed(program), packed(3))))
}
