//go:build !noimages

package linked

// Images is the decoders of WebP, GIF and BMP images and of Aseprite's documents.
const Images = true
