package asset_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/tidy"
)

const (
	composed   = "\uc9c0\ub3c4" // 지도, as Windows and Linux write it
	decomposed = "\u110c\u1175\u1103\u1169"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, file, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(file), 0o755))
	check(t, os.WriteFile(file, []byte(text), 0o644))
}

// systems returns the same files in memory, in a folder and in a zip archive.
func systems(t *testing.T, files map[string]string) map[string]fs.FS {
	memory, dir := fstest.MapFS{}, t.TempDir()
	for name, text := range files {
		memory[name] = &fstest.MapFile{Data: []byte(text)}
		write(t, filepath.Join(dir, name), text)
	}
	var packed bytes.Buffer
	zw := zip.NewWriter(&packed)
	check(t, errors.Join(zw.AddFS(memory), zw.Close()))
	file := filepath.Join(t.TempDir(), "game.zip")
	write(t, file, packed.String())
	archive, err := asset.OpenZip(file)
	check(t, err)
	t.Cleanup(func() { archive.Close() })
	return map[string]fs.FS{"memory": memory, "folder": asset.Dir(dir), "zip": archive}
}

func TestEverySpellingOfANameIsOneFile(t *testing.T) {
	for _, stored := range []string{composed, decomposed} {
		name := stored + "/my " + stored + ".Txt"
		for kind, fsys := range systems(t, map[string]string{name: "here"}) {
			for _, asked := range []string{
				composed + "/my " + composed + ".txt",
				decomposed + `\my ` + decomposed + ".TXT",
				`.\x\..\` + composed + "//my " + decomposed + ".txt",
			} {
				if data, err := asset.ReadFile(fsys, asked); string(data) != "here" {
					t.Errorf("%s: %q gives %q, %v", kind, asked, data, err)
				}
				if asset.IDOf(asked) != asset.IDOf(name) {
					t.Errorf("%q and %q have different ids", asked, name)
				}
			}
		}
	}
}

func TestAZipFromKoreanWindows(t *testing.T) {
	var packed bytes.Buffer
	zw := zip.NewWriter(&packed)
	w, err := zw.CreateHeader(&zip.FileHeader{Name: "art\\\xc1\xf6\xb5\xb5.TXT", NonUTF8: true})
	check(t, err)
	_, err = w.Write([]byte("here"))
	check(t, errors.Join(err, zw.Close()))
	file := filepath.Join(t.TempDir(), "game.zip")
	write(t, file, packed.String())
	archive, err := asset.OpenZip(file)
	check(t, err)
	defer archive.Close()
	if data, err := asset.ReadFile(archive, "art/"+composed+".txt"); string(data) != "here" {
		t.Errorf("%q, %v", data, err)
	}
	write(t, file+"2", packed.String()[:30])
	if _, err := asset.OpenZip(file + "2"); err == nil || !strings.Contains(err.Error(), "game.zip2: not a zip archive") {
		t.Error(err)
	}
}

func TestIDsNeverChange(t *testing.T) {
	// The published FNV-1a value of "foobar".
	if got := asset.IDOf("./foobar"); got != 0x85944171f73967e8 || asset.IDOf("") != 0 {
		t.Errorf("id = %v", got)
	}
	if n := testing.AllocsPerRun(10, func() { asset.IDOf("art/ships/a rather long name of a ship.png") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestEachPathIsRelativeToTheFileThatNamesIt(t *testing.T) {
	for _, c := range [][3]string{
		{"maps/a.tmx", "../sets/a.tsx", "sets/a.tsx"},
		{"sets/a.tsx", `..\art\a.png`, "art/a.png"},
		{`maps\a.tmx`, "b.png", "maps/b.png"},
		{"a.tmx", "../x.png", "../x.png"},
		{"maps/a.tmx", `C:\art\a.png`, "C:/art/a.png"},
		{"maps/a.tmx", "/art/a.png", "/art/a.png"},
	} {
		if got := asset.Resolve(c[0], c[1]); got != c[2] {
			t.Errorf("Resolve(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestOnlyAFolderReachesOutside(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "art", "x.TXT"), "outside")
	write(t, filepath.Join(dir, "maps", "a.tmx"), "")
	for _, name := range []string{"../art/x.txt", filepath.Join(dir, "art", "x.txt")} {
		if data, err := asset.ReadFile(asset.Dir(filepath.Join(dir, "maps")), name); string(data) != "outside" {
			t.Errorf("%s: %q, %v", name, data, err)
		}
		_, err := asset.ReadFile(os.DirFS(filepath.Join(dir, "maps")), name)
		if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "outside the game's files") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAMissingFileIsNamed(t *testing.T) {
	for kind, fsys := range systems(t, map[string]string{"art/ship.png": ""}) {
		for name, want := range map[string]string{
			`art\shp.png`:    `art/shp.png: file not found (did you mean "ship.png"?)`,
			"arts/ship.png":  `arts/ship.png: file not found (did you mean "art"?)`,
			"art/ship.png/x": "art/ship.png/x: file not found",
			"art":            "art: is a folder, not a file",
		} {
			if _, err := asset.ReadFile(fsys, name); err == nil || err.Error() != want {
				t.Errorf("%s: got %v, want %s", kind, err, want)
			}
		}
	}
}

func TestCleanText(t *testing.T) {
	for _, text := range []string{
		"a\né\n", "\xef\xbb\xbfa\r\né\r\n", "a\ré\r",
		"\xff\xfea\x00\r\x00\n\x00\xe9\x00\n\x00", "\xfe\xff\x00a\x00\n\x00\xe9\x00\n",
	} {
		if got := tidy.Text([]byte(text)); string(got) != "a\né\n" {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if got := asset.Errorf("a.txt", tidy.LineAt([]byte("a\nb\nc"), 2), "bad").Error(); got != "a.txt:2: bad" {
		t.Error(got)
	}
}

func pictures(t testing.TB) (asPNG, asJPEG, asGIF []byte) {
	img := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range img.Pix {
		img.Pix[i] = uint8(i)
	}
	var p, j, g bytes.Buffer
	check(t, errors.Join(png.Encode(&p, img), jpeg.Encode(&j, img, nil), gif.Encode(&g, img, nil)))
	return p.Bytes(), j.Bytes(), g.Bytes()
}

func TestImagesAreToldByContentAndEveryTruncationIsNamed(t *testing.T) {
	p, j, g := pictures(t)
	for _, data := range [][]byte{p, j} {
		img, err := asset.ReadImage(fstest.MapFS{"a.png": {Data: data}}, "a.png")
		if err != nil || img.Bounds().Dx() != 24 {
			t.Fatal(err)
		}
		for n := range len(data) {
			if _, err := asset.ReadImage(fstest.MapFS{"a.png": {Data: data[:n]}}, "a.png"); err == nil || !strings.HasPrefix(err.Error(), "a.png: ") {
				t.Fatalf("%d of %d bytes: %v", n, len(data), err)
			}
		}
	}
	if _, err := asset.ReadImage(fstest.MapFS{"a.png": {Data: g[:20]}}, "a.png"); err == nil || !strings.HasPrefix(err.Error(), "a.png: the GIF image is") {
		t.Error(err)
	}
}

func TestAHugeImageIsRefusedBeforeItIsDecoded(t *testing.T) {
	for _, size := range [][2]uint32{{40000, 1}, {20000, 20000}} {
		data, _, _ := pictures(t)
		binary.BigEndian.PutUint32(data[16:], size[0])
		binary.BigEndian.PutUint32(data[20:], size[1])
		binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := asset.ReadImage(fstest.MapFS{"big.png": {Data: data}}, "big.png")
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), "the limit is") || after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%v: %v after %d bytes", size, err, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestAWindowsNetworkPathKeepsBothSlashes(t *testing.T) {
	for _, c := range [][3]string{
		{"maps/a.tmx", `\\studio\art\rock.png`, "//studio/art/rock.png"},
		{`\\studio\art\maps\a.tmx`, `..\rock.png`, "//studio/art/rock.png"},
		{`\\?\C:\game\a.tmx`, "rock.png", "//?/C:/game/rock.png"},
		{"/a.tmx", "rock.png", "/rock.png"},
		{"a.tmx", "art//rock.png", "art/rock.png"},
	} {
		if got := asset.Resolve(c[0], c[1]); got != c[2] {
			t.Errorf("%s from %s is %s, want %s", c[1], c[0], got, c[2])
		}
	}
}
