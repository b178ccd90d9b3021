// Package rowindex is the layout of the tables by which a world finds one component of an
// entity. Package ecs keeps them, and the Lua machine reads them with no call between.
package rowindex

import "unsafe"

// RowBits is how many low bits of a location are a row. The rest are the number of a chunk.
const RowBits = 12

// Index finds the values of one component. An entity's location is its record less its bits.
// One below the count of Members is a row of Pool. Any other is a chunk and a row in Columns,
// or is out of range.
type Index struct {
	Records []uint64 // by the entity's index
	Columns []Column
	Members []uint64
	Pool    Column
}

// Column is an array of values. Base is nil in a chunk that lacks the component.
type Column struct {
	Base unsafe.Pointer
	_    uint32
	// Dirty is set by whoever may write.
	Dirty bool
}

// Find returns the address of an entity's value, for writing, or nil if it has none. The
// arithmetic is safe because only a living entity's location passes the checks.
func (x *Index) Find(entity uint64, size uintptr) unsafe.Pointer {
	if uint64(uint32(entity)) >= uint64(len(x.Records)) {
		return nil
	}
	row := x.Records[uint32(entity)] - entity
	column := &x.Pool
	if row >= uint64(len(x.Members)) {
		if row>>RowBits >= uint64(len(x.Columns)) || x.Columns[row>>RowBits].Base == nil {
			return nil
		}
		column = &x.Columns[row>>RowBits]
		row %= 1 << RowBits
	}
	column.Dirty = true
	return unsafe.Add(column.Base, uintptr(row)*size)
}
