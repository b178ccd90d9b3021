// Package input turns keys, mouse, touch and gamepads into named actions.
//
// A tick never sees a device. Its whole input is a [Tick]: for each player the
// actions, a pointer in the world, and typed commands. So an input file, a
// recording or the network can stand in for a player.
//
//   - Install it with [Plugin], which declares the axis "move".
//   - Declare more with [Button] and [Axis], and read them with [ActionOf].
//   - Change the world from a menu: [SenderOf] and [CommandsOf].
//   - Other bindings in a vehicle or a shop: [Context] and [Stack].
//   - Rebinding, and several players on one machine: [Map].
//   - Names for players to read: [Map.Describe], [Map.Prompt].
//   - Work an action by a gesture or a control of your own: [Map.Drive], [Devices.Fingers].
//   - Play actions from a text file: [Play].
//   - Supply ticks from elsewhere, or run them again: [Source] and [Resimulate].
//   - In per-frame systems: [FrameActionOf], and the raw [Devices].
//
// # Bindings
//
// A list of bindings is words separated by spaces or commas. A button takes the
// names of controls: "Space MouseLeft PadSouth". An axis takes left/right or
// left/right/up/down, such as "Q/E", or one of WASD, IJKL, Arrows, DPad,
// LeftStick, RightStick, Drag and Wheel. Any of them may ask for modifier keys:
// "Ctrl+S", "Shift+Wheel".
package input
