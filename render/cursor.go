package render

// Cursor is one of the system's shapes for the mouse's cursor.
type Cursor uint8

// The shapes, named as in CSS. A system that lacks one shows its arrow.
const (
	CursorDefault Cursor = iota // the arrow
	CursorText
	CursorCrosshair
	CursorPointer // the hand
	CursorMove
	CursorNotAllowed
	CursorResizeEW
	CursorResizeNS
	CursorResizeNESW
	CursorResizeNWSE
)
