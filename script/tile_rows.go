package script

import (
	"fmt"

	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/tiled"
)

// tileRows are a layer's tile numbers, from the top.
type tileRows [][]tiled.GID

// readTileRows refuses the tables of which a plain list of lists would drop a part. A script
// is likely to make those, as a map's columns and rows count from 0.
func (p *program) readTileRows(v vm.Value, dst *tileRows) error {
	*dst = nil
	if v == vm.Nil {
		return nil
	}
	if err := p.checkWholeList("a list of rows", v); err != nil {
		return err
	}
	for y := 1; y <= p.Len(v); y++ {
		if err := p.checkWholeList("a row of tiles", p.VM.Get(v, vm.Int(y))); err != nil {
			return bind.Within(fmt.Sprintf("[%d]", y), err)
		}
	}
	return bind.Read(p.Codec, v, (*[][]tiled.GID)(dst))
}

// checkWholeList sees that v is a table with no numbered item outside 1 to its length.
func (p *program) checkWholeList(what string, v vm.Value) error {
	if !v.IsTable() {
		return bind.Wanted(what, v)
	}
	length := p.Len(v)
	items, keys, values := p.VM.Entries(v)
	for i := length; i < len(items); i++ {
		if items[i] != vm.Nil {
			return errGap(length + 1)
		}
	}
	for i, key := range keys {
		switch {
		case values[i] == vm.Nil || !key.IsNumber():
		case key.Float() < 1:
			return fmt.Errorf("it has an item %s, but a list counts from 1: the cell (0, 0) is tiles[1][1]", p.Describe(key))
		case key.Float() > float64(length):
			return errGap(length + 1)
		}
	}
	return nil
}

func errGap(item int) error {
	return fmt.Errorf("item %d is nil, but later ones are not: an empty cell is 0, and an empty row {}", item)
}
