package ship

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/atomicfile"
	"github.com/shoal/shoal/internal/icon"
)

// The files of a macOS application bundle.
const (
	appProgram   = "Contents/MacOS/game"
	appInfo      = "Contents/Info.plist"
	appIcon      = "Contents/Resources/icon.icns"
	appSignature = "Contents/_CodeSignature" // which codesign adds
)

// WantsApp reports whether the build is a macOS application bundle, which is a folder.
func (o Options) WantsApp() bool {
	return o.Target == "darwin" && strings.EqualFold(filepath.Ext(filepath.Clean(o.Out)), ".app")
}

// isApp reports whether a folder is a bundle that was built earlier.
func isApp(dir string) bool { return isBuild(filepath.Join(dir, appProgram)) }

func (o Options) checkApp() error {
	if entries, err := os.ReadDir(o.Out); isApp(o.Out) || err == nil && len(entries) == 0 {
		return nil
	}
	return fmt.Errorf("--out %s is not an application that shoal built, so it is left alone: remove it, or name another", o.Out)
}

func (o Options) writeApp(game []byte) error {
	// The program is first, since it marks the folder as a build.
	if err := atomicfile.Write(filepath.Join(o.Out, appProgram), game, 0o777); err != nil {
		return err
	}
	for _, stale := range []string{appSignature, appIcon} {
		if err := os.RemoveAll(filepath.Join(o.Out, stale)); err != nil {
			return err
		}
	}
	if o.Icon != nil {
		if err := atomicfile.Write(filepath.Join(o.Out, appIcon), encodeICNS(o.Icon), 0o666); err != nil {
			return err
		}
	}
	return atomicfile.Write(filepath.Join(o.Out, appInfo), o.infoPlist(), 0o666)
}

func (id Identity) infoPlist() []byte {
	var out bytes.Buffer
	add := func(key, value string) {
		fmt.Fprintf(&out, "\t<key>%s</key>\n\t<string>", key)
		_ = xml.EscapeText(&out, []byte(value)) // a buffer cannot fail
		out.WriteString("</string>\n")
	}
	numbers := id.versionNumbers()
	version := fmt.Sprintf("%d.%d.%d", numbers[0], numbers[1], numbers[2]) // the only form that Apple allows

	out.WriteString(xml.Header + "<plist version=\"1.0\">\n<dict>\n")
	add("CFBundlePackageType", "APPL")
	add("CFBundleExecutable", filepath.Base(appProgram))
	add("CFBundleIdentifier", id.bundleIdentifier())
	add("CFBundleName", id.Title)
	add("CFBundleDisplayName", id.Title)
	add("CFBundleVersion", version)
	add("CFBundleShortVersionString", version)
	add("LSApplicationCategoryType", "public.app-category.games")
	if id.Icon != nil {
		add("CFBundleIconFile", filepath.Base(appIcon))
	}
	out.WriteString("\t<key>NSHighResolutionCapable</key>\n\t<true/>\n</dict>\n</plist>\n")
	return out.Bytes()
}

// bundleIdentifier returns the name by which macOS tells applications apart. It may hold only
// ASCII letters, digits, hyphens and dots, so an id with anything else is replaced by its hash.
func (id Identity) bundleIdentifier() string {
	name := cmp.Or(id.ID, id.Title)
	if !regexp.MustCompile(`^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$`).MatchString(name) {
		name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
	}
	if strings.Contains(name, ".") { // as in org.example.pond
		return name
	}
	return "shoal.game." + name
}

// encodeICNS returns Apple's icon file. That is one block, which holds a block for each size.
func encodeICNS(picture image.Image) []byte {
	// A block is its type, its whole length and its data.
	block := func(kind string, data []byte) []byte {
		return slices.Concat([]byte(kind), binary.BigEndian.AppendUint32(nil, uint32(8+len(data))), data)
	}
	var blocks []byte
	for _, size := range []struct {
		kind string
		side int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic09", 512}, {"ic10", 1024}} {
		blocks = append(blocks, block(size.kind, icon.PNG(picture, size.side))...)
	}
	return block("icns", blocks)
}
