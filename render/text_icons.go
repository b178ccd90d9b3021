package render

import (
	"errors"
	"fmt"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/markup"
	"github.com/shoal/shoal/internal/suggest"
)

// icon is a picture within a text. It is one em high.
type icon struct {
	image *draw.Image // nil if it could not be found
	src   geom.Rect
}

func (i icon) width() float32 {
	if i.image == nil {
		return 1
	}
	return i.src.Size().X / i.src.Size().Y
}

// icons finds the pictures that tags name, and remembers them while the store stays the same.
type icons struct {
	store   *asset.Store
	version uint64
	byName  map[string]icon
	warned  map[string]bool
}

// maxIcons bounds each map of an icons.
const maxIcons = 4096

func (c *icons) get(name []byte) icon {
	if version := c.store.Version(); version != c.version || len(c.byName) > maxIcons {
		c.version = version
		clear(c.byName)
	}
	found, known := c.byName[string(name)]
	if known {
		return found
	}
	found, err := c.read(string(name))
	if err != nil && !c.warned[string(name)] && len(c.warned) < maxIcons {
		c.warned[string(name)] = true
		c.store.Logger().Warn("cannot show an icon", "error", err)
	}
	c.byName[string(name)] = found
	return found
}

// read finds "image", "image:x,y,width,height", or the first frame of "sheet" or "sheet:clip".
func (c *icons) read(name string) (icon, error) {
	file, part, _ := strings.Cut(name, ":")
	id := c.store.ID(file)
	var corner, size geom.Vec2
	_, notABox := fmt.Sscanf(strings.ReplaceAll(part, " ", ""), "%f,%f,%f,%f", &corner.X, &corner.Y, &size.X, &size.Y)
	if part != "" && notABox != nil {
		return c.readFrame(id, part)
	}
	image, err := Images(c.store).Get(id)
	if err != nil {
		if frame, notASheet := c.readFrame(id, ""); notASheet == nil && part == "" {
			return frame, nil
		}
		return icon{}, err
	}
	if part == "" {
		return newIcon(image, image.Bounds())
	}
	return newIcon(image, geom.RectAt(corner, size))
}

func (c *icons) readFrame(id asset.ID, clipName string) (icon, error) {
	sheet, err := Sheets(c.store).Get(id)
	if err != nil {
		return icon{}, err
	}
	clip := sheet.clip(clipName)
	if clip == nil {
		return icon{}, fmt.Errorf("%s has no clip %q%s", c.store.Name(id), clipName, suggest.Hint(clipName, sheet.Clips()))
	}
	image, err := Images(c.store).Get(sheet.Image())
	if err != nil {
		return icon{}, err
	}
	return newIcon(image, sheet.frames[clip.frames[0]].src)
}

func newIcon(image *draw.Image, src geom.Rect) (icon, error) {
	inside := src.Min.X >= 0 && src.Min.Y >= 0 && src.Max.X <= image.Size().X && src.Max.Y <= image.Size().Y
	if !inside || !(src.Size().X >= 1 && src.Size().Y >= 1) {
		return icon{}, errors.New("the icon's box is empty, or not within its image")
	}
	return icon{image, src}, nil
}

// CheckMarkup returns the error of the first icon in a text that cannot be shown.
func (f *Fonts) CheckMarkup(text string) error {
	for rest := []byte(text); len(rest) > 0; rest = rest[1:] {
		if len(rest) > 1 && string(rest[:2]) == "[[" {
			rest = rest[1:]
		} else if tag, ok := markup.Parse(rest); ok && tag.Kind == markup.Icon {
			if _, err := f.icons.read(string(tag.Value)); err != nil {
				return fmt.Errorf("%s: %v", rest[:tag.Size], err) //nolint:errorlint // the fault is in the text, not in the file that it names
			}
		}
	}
	return nil
}
