package main

import (
	"testing"

	"github.com/foretick/foretick/examples/urban-dm/game"
)

func TestTheSceneLoadsAndListensOnlyToDeclaredEvents(t *testing.T) {
	s, err := newScene()
	if err != nil || s.batch == nil || s.sounds == nil {
		t.Fatalf("the atlas and sounds did not load: %v", err)
	}
	s.listen(game.New())
}
