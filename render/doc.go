// Package render turns the world into a [draw.List], once a frame.
//
//   - Install it with [Plugin]. A [Display] holds the logical resolution and the
//     window's settings, which a game may change in play.
//   - Show an entity with a [Sprite]; its picture comes from [Images].
//   - Play an [Animation] on it, give off particles with an [Emitter] or a [Burst],
//     and write with a [Text] or with [Fonts], plainly or in markup ([Spans], [Escape]).
//   - Look at the world through a [Camera], or several.
//   - Shade it with a [Material] or with [SpriteEffects]. Change a camera's picture, or the
//     screen, with [Bloom], [Blur], [ColorGrade], [Vignette], [ShockWave], [CRT] or a [PostEffect].
//   - Light it with a [Light] and an [Ambient], an [Occluder] and a [NormalMap].
//   - Show other shapes with a [NineSlice], a [Mesh], a [Rope] or a [Trail], and cut a layer
//     to a [Mask].
//   - Draw anything else, or add a [Pass], through the [Canvas].
//   - Take a picture without a window: [Screenshot].
//
// Entities are drawn between their last two ticks, so motion is smooth at any
// frame rate. Drawing never changes the world or its hash.
package render
