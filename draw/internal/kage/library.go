package kage

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/shoal/shoal/internal/texel"
)

var (
	//go:embed library/shared.kage
	sharedLibrary string
	//go:embed library/image.kage
	imageLibrary string
	//go:embed library/software.kage
	softwareLibrary string
	//go:embed library/math.kage
	mathLibrary string
	//go:embed library/gpu.kage
	gpuLibrary string
)

// imagePrefix is before the name of each function of the library that stands for one of
// Kage's that tell of images.
const imagePrefix = "shoalKage_"

// commonLibrary returns the part of the library that both renderers have.
func (s *Shader) commonLibrary(v Variant) string {
	var text strings.Builder
	fmt.Fprintf(&text, "const shoalBias, shoalInTexels, shoalBlank = %g, %t, %t\n", texel.Bias, s.inTexels, v.Blank)
	text.WriteString(sharedLibrary)
	for i := range 4 {
		fmt.Fprintf(&text, "const shoalSmooth%d = %t\n", i, i == 0 && v.Smooth || i > 0 && v.SmoothExtras)
		text.WriteString(strings.ReplaceAll(imageLibrary, "#", strconv.Itoa(i)))
	}
	return text.String()
}

func (s *Shader) softwareLibrary(v Variant) string {
	return "package main\n" + softwareLibrary + s.commonLibrary(v) + mathLibrary
}
