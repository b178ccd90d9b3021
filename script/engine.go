package script

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/hexcolor"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/tilemap"
	"github.com/shoal/shoal/ui"
)

// enginePlugins are those that the API stands on. Using one again does nothing.
func enginePlugins() []app.Plugin {
	return []app.Plugin{audio.Plugin(audio.Options{}), collision.Plugin, tilemap.Plugin, physics.Plugin, ui.Plugin, scene.Plugin, save.Plugin}
}

// engineBindings lists the engine's components and events, apart from those of packages
// gameplay and behavior, which are in kitBindings.
func engineBindings() []Binding {
	return append([]Binding{
		Component[ecs.Frozen](),

		Component[motion.Position](), Component[motion.Velocity](), Component[motion.Rotation](),
		Component[motion.Scale](), Component[motion.Local](), Component[motion.Manual](), Component[motion.Unscaled](),
		Event[motion.Teleported](),

		Component[render.Sprite](), Component[render.Text](), Component[render.Animation](),
		Component[render.Emitter](), Component[render.Camera](),
		Event[render.AnimationFinished](), Event[render.Burst](),

		Component[audio.Loop](), Event[audio.Play](),
		Component[tilemap.Instance](), Component[tilemap.TileSprite](),

		Component[collision.Collider](), Component[collision.Polygon](), Component[collision.Body](),
		Component[collision.Solid](), Component[collision.Swept](), Component[collision.Crowd](),
		Event[collision.Struck](), Event[collision.Began](), Event[collision.Stayed](), Event[collision.Ended](),

		Component[scene.Persistent](), Component[scene.Member](), Event[scene.Left](), Event[scene.Entered](),
	}, slices.Concat(physicsBindings(), materialBindings(), lookBindings())...)
}

// convertEngineTypes says how those of the engine's types look in Lua that are not
// plain numbers, strings and tables.
func (p *program) convertEngineTypes() {
	bind.Enum[draw.Blend](p.Codec, "alpha", "add", "multiply")
	bind.Enum[draw.Filter](p.Codec, "nearest", "smooth", "mipmap")
	bind.Enum[render.Align](p.Codec, "left", "center", "right")
	bind.Enum[render.Fit](p.Codec, "letterbox", "stretch", "integer", "expand")
	bind.Enum[render.Cursor](p.Codec, "default", "text", "crosshair", "pointer", "move", "not_allowed", "resize_ew", "resize_ns", "resize_nesw", "resize_nwse")
	bind.Enum[render.Mode](p.Codec, "windowed", "borderless", "fullscreen")
	bind.Enum[render.Renderer](p.Codec, "gpu", "software")
	bind.Enum[audio.Bus](p.Codec, "effects", "music", "interface")
	bind.Enum[behavior.Status](p.Codec, "failure", "success", "running")
	bind.Convert(p.Codec, "string|string[]|integer", p.readLayers, p.showLayers)
	bind.Convert(p.Codec, "string|table", p.readNode, nil)
	bind.Convert(p.Codec, "shoal.Tween", p.readTween, nil)
	bind.Convert(p.Codec, "string", p.readEase, nil)
	bind.Convert(p.Codec, "shoal.Vec2[]", p.readPolygon, nil)
	bind.Convert(p.Codec, "shoal.Part|shoal.Part[]", p.readShape, nil)
	bind.Enum[dataFormat](p.Codec, "auto", "text", "json", "csv", "grid")
	bind.Enum[side](p.Codec, "both", "server", "client", "predicted")
	bind.Enum[phase](p.Codec, "tick", "pre_tick", "physics", "post_tick", "frame", "draw", "hud")
	bind.Convert(p.Codec, "string", p.readAsset, p.showAsset)
	bind.Convert(p.Codec, "shoal.Entity", p.readLevel, nil)
	bind.Convert(p.Codec, "integer[][]", p.readTileRows, nil)
	bind.Convert(p.Codec, "string|number[]", p.readColor, func(c draw.Color) vm.Value {
		r, g, b, a := c.Channels()
		text := [9]byte{'#'}
		hex.Encode(text[1:], []byte{r, g, b, a})
		return p.VM.Bytes(text[:])
	})
	bind.Convert(p.Codec, "{min: shoal.Vec2, max: shoal.Vec2}|number[]", p.readRect, nil)
	bind.Convert(p.Codec, "integer", p.readSeat, nil)
	p.convertMaterialTypes()
	p.convertMeshTypes()

	bind.StartFrom(p.Codec, motion.Scale{X: 1, Y: 1})

	bind.CountFromOne[render.Animation](p.Codec, "frame")
	bind.CountFromOne[gameplay.Patrol](p.Codec, "next")
	bind.CountFromOne[gameplay.TopDown](p.Codec, "player")
	bind.CountFromOne[gameplay.Platformer](p.Codec, "player")
	bind.CountFromOne[gameplay.Facing](p.Codec, "player")
	bind.CountFromOne[gameplay.Weapon](p.Codec, "player")
	p.countNetworkPlayersFromOne()
}

// readColor takes "#rgb", "#rgba", "#rrggbb", "#rrggbbaa", or three or four numbers from 0 to 1.
func (p *program) readColor(v vm.Value, dst *draw.Color) error {
	if bind.IsTable(v) {
		channels := struct {
			bind.InOrder
			R, G, B, A float32
		}{A: 1}
		if p.Len(v) == 1 || p.Len(v) == 2 {
			return errors.New("a colour is three or four numbers")
		}
		err := bind.Read(p.Codec, v, &channels)
		level := func(x float32) uint8 { return uint8(geom.Int32(float32(geom.Clamp(x, 0, 1)*255) + 0.5)) }
		*dst = draw.RGBA(level(channels.R), level(channels.G), level(channels.B), level(channels.A))
		return err
	}
	*dst = 0
	if v == vm.Nil {
		return nil
	}
	digits, marked := strings.CutPrefix(p.Describe(v), "#")
	c, ok := hexcolor.Parse(digits)
	if !marked || !ok {
		return fmt.Errorf(`%q is not a colour, such as "#ff8000" or {1, 0.5, 0}`, p.Describe(v))
	}
	*dst = draw.RGBA(c[0], c[1], c[2], c[3])
	return nil
}

// readRect takes {x, y, width, height}, by place or by name, or {min = ..., max = ...}.
func (p *program) readRect(v vm.Value, dst *geom.Rect) error {
	if p.Field(v, "min") != vm.Nil || p.Field(v, "max") != vm.Nil {
		return bind.ReadFields(p.Codec, v, dst)
	}
	var box struct {
		bind.InOrder
		X, Y, Width, Height float32
	}
	box.X, box.Y, box.Width, box.Height = xywh(*dst)
	err := bind.Read(p.Codec, v, &box)
	*dst = rect(box.X, box.Y, box.Width, box.Height)
	return err
}

func rect(x, y, width, height float32) geom.Rect {
	return geom.RectAt(geom.XY(x, y), geom.XY(width, height))
}

func xy(v geom.Vec2) (x, y float32) { return v.X, v.Y }

func xywh(r geom.Rect) (x, y, width, height float32) { return r.Min.X, r.Min.Y, r.Size().X, r.Size().Y }
