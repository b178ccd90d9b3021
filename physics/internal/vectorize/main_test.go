package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTheGeneratedFilesAreThoseOfTheKernels(t *testing.T) {
	files, err := generate("../kernel")
	if err != nil || len(files) != 4 {
		t.Fatalf("%d files: %v", len(files), err)
	}
	for name, want := range files {
		got, err := os.ReadFile("../kernel/" + name)
		if err != nil || !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
			t.Errorf("%s is out of date (%v); run: go generate ./physics/...", name, err)
		}
	}
}
