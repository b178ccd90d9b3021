package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/shoal/shoal/internal/atomicfile"
)

// CheckPNG finds out before a long run that a flag's picture cannot be saved, or
// would replace a file of another kind.
func CheckPNG(flag, file string) error { return CheckOutput(flag, file, "a PNG image", "\x89PNG") }

// CheckOutput refuses a path that cannot be written, or a file that does not begin with magic.
func CheckOutput(flag, file, kind, magic string) error {
	info, err := os.Stat(file)
	switch {
	case file == "" || err == nil && info.IsDir():
		return Usagef("--%s %q needs the name of a file", flag, file)
	case err == nil && info.Mode().IsRegular() && !strings.HasPrefix(magic, head(file, len(magic))):
		return fmt.Errorf("--%s %s: that file is not %s, so it is left alone", flag, file, kind)
	}
	if info, err := os.Stat(filepath.Dir(file)); err != nil || !info.IsDir() {
		return fmt.Errorf("--%s %s: there is no folder %s", flag, file, filepath.Dir(file))
	}
	return nil
}

// head returns up to the first n bytes of a file: those that can be read.
func head(name string, n int) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, int64(n)))
	return string(data)
}

// SavePNG writes a picture to a file.
func SavePNG(file string, picture image.Image) error {
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return atomicfile.Write(file, data.Bytes(), 0o666)
}
