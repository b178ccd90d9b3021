package ui

import (
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/render"
)

// Theme is how windows look. Start from [Dark] or [Light] and change what you
// like. Lengths are in logical pixels times [Context.Scale].
//
// [Context.LoadTheme] reads one, with skins, from a file.
type Theme struct {
	Font, HeadingFont asset.ID // as in render.TextStyle
	TextSize          float32
	RowHeight         float32 // of a button or a field
	Width             float32 // of a window that asks for none
	Padding           float32 // inside a window's edge
	Gap               float32 // between widgets
	Radius            float32 // of corners; zero for square ones
	Margin            float32 // that windows keep from the edges of the safe area, as on a television

	Window, Border, Shadow draw.Color
	Shade                  draw.Color // over the screen behind a menu
	Widget                 draw.Color // a button's face
	Field                  draw.Color // behind typed text, lists and plots
	Text, Dim              draw.Color
	Accent, OnAccent       draw.Color // focus and choice, and text on that
	Danger                 draw.Color

	skins *skinSet // of the file that it was read from, or nil
}

// Dark returns the default theme, which is sized for menus at 960 by 540.
func Dark() Theme {
	return Theme{
		HeadingFont: render.BoldFont,
		TextSize:    17, RowHeight: 36, Width: 340, Padding: 18, Gap: 7, Radius: 7,

		Window: 0x141a26ff, Border: 0x2c374dff, Shadow: 0x00000080, Shade: 0x05081266,
		Widget: 0x28334aff, Field: 0x0b0f18ff, Text: 0xe8eef8ff, Dim: 0x8e9cb5ff,
		Accent: 0x45cfc0ff, OnAccent: 0x062420ff, Danger: 0xff7a7aff,
	}
}

// Light returns [Dark] in the colours of paper.
func Light() Theme {
	t := Dark()
	t.Window = 0xf6f3ecff
	t.Border = 0xd3cdbfff
	t.Shadow = 0x00000055
	t.Shade = 0x20180c44
	t.Widget = 0xe2dccdff
	t.Field = 0xffffffff
	t.Text = 0x26231dff
	t.Dim = 0x6f6858ff
	t.Accent = 0xc8501eff
	t.OnAccent = 0xffffffff
	t.Danger = 0xb3182dff
	return t
}

// Compact returns t with the small, dense sizes of a tool.
func (t Theme) Compact() Theme {
	t.TextSize = 13
	t.RowHeight = 23
	t.Width = 300
	t.Padding = 10
	t.Gap = 4
	t.Radius = 5
	return t
}

func (t *Theme) fillColor(r response) draw.Color {
	return t.Widget.Lerp(t.Text, either[float32](r.hover, 0.1, 0))
}
