// Package ui makes menus and tools from immediate-mode widgets.
//
// There is no tree of widgets to keep in step with the game. A system in the Frame
// phase gets the [Context] with [ContextOf], and in each frame calls a method for
// each thing that should be on the screen. The method shows the caller's value and
// reports what the player did. To change the world, send a command with
// input.SenderOf.
//
//   - Windows: [Context.Menu], [Context.Window].
//   - Text: [Context.Label], [Context.Heading], [Context.Value], [Context.Text].
//   - Choices: [Context.Button], [Context.Card], [Context.Checkbox], [Context.Tabs], [Context.List],
//     [Context.ItemList], [Context.Dropdown], [Context.Slot].
//   - Values: [Context.Slider], [Context.Number], [Context.TextField], [Context.Binding].
//   - Data: [Context.Tree], [Context.Plot], [Context.Meter], [Context.Image], [Context.Custom].
//   - After any widget: [Context.Tooltip], [Context.Drag], [Context.Drop], [Context.Last].
//   - Layout: [Context.HBox], [Context.VBox], [Context.Grid], [Context.Next], [Context.Row].
//   - For phones: [Context.TouchControl], [Context.SafeArea].
//   - Looks: [Theme], [Context.LoadTheme], [Context.Variant].
//
// Every widget works by mouse, touch, keyboard and gamepad, and from an input file
// through [MoveAction], [AcceptAction], [BackAction] and [GrabAction]. What a window
// takes fires no action in the game.
//
// A widget is known from frame to frame by its label. If the label changes, end it
// in "##" and a fixed key, which is not shown. A widget's method panics outside the
// body of a window.
package ui
