package main

import (
	"strings"
	"testing"
)

func TestAMapCannotSpeakToTheTerminalThroughAnError(t *testing.T) {
	path := write(t, "odd.tmj", `{"type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1,
		"tilesets": [{"firstgid": 1, "source": "\u001b[2J.tsj"}], "layers": []}`)
	if out := expect(t, exitFailure, []string{"map", path}, "[2J.tsj"); strings.Contains(out, "\x1b") {
		t.Errorf("got %q", out)
	}
}
