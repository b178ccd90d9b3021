package script

import (
	"errors"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
)

// sheetSlice is a region that an artist has named in Aseprite.
type sheetSlice struct {
	X, Y, Width, Height      float32   // From the top left corner of the frame.
	Left, Top, Right, Bottom float32   // The borders of a nine-slice.
	Pivot                    geom.Vec2 // From its own corner.
	Data                     string
}

func (p *program) sheetAPI() []bind.Func {
	return []bind.Func{
		def("shoal.sheet.clips(sheet)", bind.Always, "Returns the names of a sheet's clips.", func(id asset.ID) ([]string, error) {
			sheet, err := p.sheet(id)
			if err != nil {
				return nil, err
			}
			return sheet.Clips(), nil
		}),
		def("shoal.sheet.slice(sheet, name, frame?)", bind.Always,
			"Returns a slice of an Aseprite sheet at an Animation's frame, or at the first. It is nil if it is not in that frame.", p.sheetSlice),
	}
}

func (p *program) sheet(id asset.ID) (*render.Sheet, error) {
	if id == 0 {
		return nil, errors.New("no sheet was named")
	}
	return render.Sheets(p.files.store).Get(id)
}

func (p *program) sheetSlice(id asset.ID, name string, frame bind.Optional[int]) (*sheetSlice, error) {
	sheet, err := p.sheet(id)
	if err != nil {
		return nil, err
	}
	s, found := sheet.Slice(name, frame.Value)
	if !found {
		if names := sheet.Slices(); !slices.Contains(names, name) {
			return nil, unknown("slice", name, names)
		}
		return nil, nil
	}
	x, y, width, height := xywh(s.Bounds)
	return &sheetSlice{x, y, width, height, s.Borders.Left, s.Borders.Top, s.Borders.Right, s.Borders.Bottom, s.Pivot, s.Data}, nil
}
