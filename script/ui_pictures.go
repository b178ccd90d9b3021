package script

import (
	"cmp"
	"fmt"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/ui"
)

type cardOptions struct {
	bind.ByName
	Image asset.ID
	// The part of the image to show. The default is all of it.
	Src geom.Rect
	// It is shown at the right of the label, such as a price.
	Value string `lua:"string|number"`
	// It is shown under the label.
	Note string
}

type pictureOptions struct {
	bind.ByName
	// The part of the image to show. The default is all of it.
	Src geom.Rect
	// With one of these, the other keeps the picture's proportions.
	Width, Height float32
}

type slotOptions struct {
	bind.ByName
	Image asset.ID
	// The part of the image to show. The default is all of it.
	Src geom.Rect
	// It is shown in the corner, such as a count.
	Badge    string `lua:"string|number"`
	Selected bool
}

// listItem is a row of a list or a drop-down. A string alone is its text.
type listItem struct {
	Text string `lua:"string|number"`
	// It is shown dimly at the right.
	Detail string `lua:"string|number"`
	// An icon at the left.
	Image asset.ID
	// The part of the image to show. The default is all of it.
	Src geom.Rect
}

// pictureAPI has the widgets that show images.
func (p *program) pictureAPI(c *ui.Context) []bind.Func {
	images := render.Images(p.files.store)
	imageOf := func(id asset.ID) (*draw.Image, error) {
		if id == 0 {
			return nil, nil
		}
		return images.Get(id)
	}
	var row listItem // out here, so that reading one allocates nothing
	var items []ui.Item
	itemAt := func(rows bind.LuaTable, i int) (ui.Item, error) {
		row = listItem{}
		fault := bind.Read(p.Codec, p.VM.Get(rows.Value, vm.Int(i+1)), &row)
		image, err := imageOf(row.Image)
		if err := cmp.Or(fault, err); err != nil {
			return ui.Item{}, bind.Within(fmt.Sprintf("[%d]", i+1), err)
		}
		return ui.Item{Text: row.Text, Detail: row.Detail, Image: image, Src: row.Src}, nil
	}
	return []bind.Func{
		def("shoal.ui.image(image, options?)", bind.Framing, "Shows an image, or a part of it.",
			in2out1(func(id asset.ID, o pictureOptions) error {
				image, err := imageOf(id)
				if o.Width > 0 || o.Height > 0 {
					c.Next(ui.Cell{Width: o.Width, Height: o.Height})
				}
				c.Image(image, o.Src)
				return err
			})),
		def("shoal.ui.card(label, options?)", bind.Framing, "Is a tall button with a picture and a note, as for the wares of a shop.",
			in2out2(func(label string, o cardOptions) (bool, error) {
				image, err := imageOf(o.Image)
				return c.Card(label, ui.CardOptions{Image: image, Src: o.Src, Value: o.Value, Note: o.Note}), err
			})),
		def("shoal.ui.slot(label: string|number, options?)", bind.Framing, "Is a square button with a picture, as for an inventory. Its label is not shown.",
			in2out2(func(label string, o slotOptions) (bool, error) {
				image, err := imageOf(o.Image)
				return c.Slot(label, ui.SlotOptions{Image: image, Src: o.Src, Badge: o.Badge, Selected: o.Selected}), err
			})),
		def("shoal.ui.list(label, chosen, rows: (string|number|shoal.ListItem)[], visible?)", bind.Framing,
			"Returns which of the rows is chosen, from 1 or 0 for none, and whether one just was. It reads only the rows in sight.",
			in4out3(func(label string, chosen int, rows bind.LuaTable, visible int) (_ int, changed bool, fault error) {
				chosen--
				changed = c.ItemList(label, cmp.Or(max(visible, 0), 6), p.Len(rows.Value), &chosen, func(i int) ui.Item {
					item, err := itemAt(rows, i)
					fault = cmp.Or(fault, err)
					return item
				})
				return chosen + 1, changed, bind.Within("rows", fault)
			})),
		def("shoal.ui.dropdown(label, chosen, choices: (string|number|shoal.ListItem)[])", bind.Framing,
			"Returns which of the choices is chosen, from 1, and whether that changed.",
			in3out3(func(label string, chosen int, choices bind.LuaTable) (int, bool, error) {
				items = items[:0]
				for i := range p.Len(choices.Value) {
					item, err := itemAt(choices, i)
					if err != nil {
						return 0, false, bind.Within("choices", err)
					}
					items = append(items, item)
				}
				chosen--
				changed := c.Dropdown(label, &chosen, items...)
				return chosen + 1, changed, nil
			})),
	}
}
