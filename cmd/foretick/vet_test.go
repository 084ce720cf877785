package main

import (
	"path/filepath"
	"testing"
)

func TestVetPrintsFileLineAndRemedy(t *testing.T) {
	expect(t, exitUsage, []string{"vet"}, "usage: foretick vet")
	if testing.Short() {
		t.Skip("runs the go command")
	}
	t.Chdir("../../internal/vet/testdata")
	expect(t, exitFailure, []string{"vet", "./fusing", "./faults"},
		filepath.FromSlash("\nfaults/rules/rules.go:22: math.Sin differs by platform; use geom.Sin\n"))
	expect(t, exitOK, []string{"vet", "./fusing"})
	expect(t, exitFailure, []string{"vet", "./missing"}, "cannot load", "missing")
}
