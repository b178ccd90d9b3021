package ship

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/bundle"
)

// checkOut finds out before a long build that its result has no place.
func (o Options) checkOut() error {
	info, err := os.Stat(o.Out)
	switch _, noLink := os.Lstat(o.Out); {
	case errors.Is(noLink, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("--out: %w", err)
	case o.Target == Web:
		return o.checkSite(info)
	case o.WantsApp():
		return o.checkApp()
	case info.IsDir():
		return fmt.Errorf("--out %s is a folder: name the executable to write, such as %s", o.Out, filepath.Join(o.Out, "game"+o.extension()))
	case !info.Mode().IsRegular() || !isBuild(o.Out):
		return fmt.Errorf("--out %s is a file that shoal did not build, so it is left alone: remove it, or name another", o.Out)
	}
	return nil
}

func (o Options) extension() string {
	if o.Target == "windows" {
		return ".exe"
	}
	return ""
}

// isBuild reports whether a file is a game that was built earlier.
func isBuild(file string) bool {
	b, err := bundle.Open(file)
	if err == nil {
		b.Close()
	}
	return err == nil
}

func (o Options) writeExecutable(p program, packed []byte) (err error) {
	if o.Target == "windows" {
		p.code, err = o.brandEXE(p.code)
		if err != nil {
			return err
		}
	}
	game, err := bundle.Attach(p.code, packed)
	if err != nil {
		return err
	}
	if err := o.checkOut(); err != nil { // a build is long enough for that to change
		return err
	}
	if o.WantsApp() {
		err = o.writeApp(game)
	} else {
		err = atomicfile.Write(o.Out, game, 0o777)
	}
	if err != nil {
		return err
	}
	o.logf("built %s for %s: %s", o.Out, o.platform(), formatSize(len(game)))
	if !strings.HasSuffix(strings.ToLower(o.Out), o.extension()) {
		o.logf("warning: Windows runs it only under a name that ends in .exe")
	}
	return nil
}
