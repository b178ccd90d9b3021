// Package geom holds Shoal's shapes, and mathematics that gives the same bits
// on every CPU.
//
// Start with [Vec2] and [Rect]. Coordinates are float32, y points down, and
// angles are radians, so a positive angle turns clockwise on the screen.
//
// Code that a tick runs takes trigonometry and powers from here ([SinCos],
// [Atan2], [Pow]) rather than from package math, random numbers from [Rand],
// and turns floats into integers with [Int32]. It also rounds each product that
// feeds a sum, as in float32(a*b) + c: otherwise Go fuses the two on some CPUs
// and the bits differ. The methods of this package already do.
package geom
