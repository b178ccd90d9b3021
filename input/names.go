package input

// The keys are named after their place on a US keyboard, whatever the layout
// prints on them.
const (
	KeyA Control = iota + 1
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	Key0
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeySpace
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyDelete
	KeyInsert
	KeyHome
	KeyEnd
	KeyPageUp
	KeyPageDown
	KeyShiftLeft
	KeyShiftRight
	KeyControlLeft
	KeyControlRight
	KeyAltLeft
	KeyAltRight
	KeyMetaLeft
	KeyMetaRight
	KeyCapsLock
	KeyNumLock
	KeyScrollLock
	KeyPrintScreen
	KeyPause
	KeyContextMenu
	KeyMinus
	KeyEqual
	KeyBracketLeft
	KeyBracketRight
	KeyBackslash
	KeyIntlBackslash
	KeySemicolon
	KeyQuote
	KeyBackquote
	KeyComma
	KeyPeriod
	KeySlash
	KeyNumpad0
	KeyNumpad1
	KeyNumpad2
	KeyNumpad3
	KeyNumpad4
	KeyNumpad5
	KeyNumpad6
	KeyNumpad7
	KeyNumpad8
	KeyNumpad9
	KeyNumpadAdd
	KeyNumpadSubtract
	KeyNumpadMultiply
	KeyNumpadDivide
	KeyNumpadDecimal
	KeyNumpadEqual
	KeyNumpadEnter
)

// The mouse's buttons, and the four ways that its wheel turns.
const (
	MouseLeft Control = iota + KeyNumpadEnter + 1
	MouseRight
	MouseMiddle
	MouseBack
	MouseForward
	WheelLeft
	WheelRight
	WheelUp
	WheelDown
)

// Touch is the first finger on the screen and SecondTouch any further one. The
// drags make a stick of the first finger, centred where it came down.
const (
	Touch Control = iota + WheelDown + 1
	SecondTouch
	DragLeft
	DragRight
	DragUp
	DragDown
)

// A gamepad's controls, in the standard layout: PadSouth is A on an Xbox pad
// and the cross on a PlayStation one.
const (
	PadSouth Control = iota + DragDown + 1
	PadEast
	PadWest
	PadNorth
	LeftShoulder
	RightShoulder
	LeftTrigger
	RightTrigger
	PadSelect
	PadStart
	LeftStickPress
	RightStickPress
	PadUp
	PadDown
	PadLeft
	PadRight
	PadHome
	LeftStickLeft
	LeftStickRight
	LeftStickUp
	LeftStickDown
	RightStickLeft
	RightStickRight
	RightStickUp
	RightStickDown
)

// The numbers are part of the API. A new control of any device goes here, after all
// the others, and the method that tells its kind learns of it.

const controlCount = int(RightStickDown) + 1

// controlNames holds the name of each control, in the order of the constants.
const controlNames = `none
A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 F1 F2 F3 F4 F5 F6 F7 F8 F9
F10 F11 F12 Left Right Up Down Space Enter Escape Tab Backspace Delete Insert Home End PageUp
PageDown ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight CapsLock
NumLock ScrollLock PrintScreen Pause ContextMenu Minus Equal BracketLeft BracketRight Backslash
IntlBackslash Semicolon Quote Backquote Comma Period Slash Numpad0 Numpad1 Numpad2 Numpad3 Numpad4
Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
NumpadDecimal NumpadEqual NumpadEnter
MouseLeft MouseRight MouseMiddle MouseBack MouseForward WheelLeft WheelRight WheelUp WheelDown
Touch SecondTouch DragLeft DragRight DragUp DragDown
PadSouth PadEast PadWest PadNorth LeftShoulder RightShoulder LeftTrigger RightTrigger PadSelect
PadStart LeftStickPress RightStickPress PadUp PadDown PadLeft PadRight PadHome LeftStickLeft
LeftStickRight LeftStickUp LeftStickDown RightStickLeft RightStickRight RightStickUp RightStickDown`
