// Package kage compiles fragment shaders in Kage, Ebitengine's language, for both
// renderers. Start at [Compile].
//
// For the GPU, [Shader.GPUSource] rewrites the text so that it reads its images from an
// atlas. For the CPU, a shader goes through three stages:
//
//  1. The compiler runs it on symbols in place of numbers. Kage has no recursion, and its
//     loops have constant bounds, so every call is inlined, every loop is unrolled, and a
//     branch becomes a choice between two results. That leaves a graph of scalar
//     operations (expr.go, stmt.go, graph.go).
//  2. The scheduler drops what is unused, sets apart what is the same for all of a shape,
//     and gives the rest registers (program.go).
//  3. A [Machine] runs each operation over a span of pixels (machine.go, ops.go).
//
// So the work for a pixel is known, and bounded, before anything is drawn.
//
// The folder library has what is written in Kage itself: how images are read, which both
// renderers share, and the mathematical functions.
package kage
