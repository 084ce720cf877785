package view

import (
	"fmt"
	"image/color"
	"testing"
)

func TestAChatBoxGivesWhatWasTypedBetweenTwoEnters(t *testing.T) {
	enter := chatKeys{enter: true}
	for name, c := range map[string]struct {
		keys []chatKeys
		want string
	}{
		"sent":      {[]chatKeys{{edit: edit{typed: "q"}}, enter, {edit: edit{typed: "go"}}, {edit: edit{typed: "!"}, enter: true}}, "go!"},
		"erased":    {[]chatKeys{enter, {edit: edit{typed: "né"}}, {edit: edit{erase: true}, eraseHeld: true}, {eraseHeld: true}, enter}, "n"},
		"dropped":   {[]chatKeys{enter, {edit: edit{typed: "no"}}, {escape: true}, enter, enter}, ""},
		"cut short": {[]chatKeys{enter, {edit: edit{erase: true}}, {edit: edit{typed: "far too long"}}, enter}, "far t"},
	} {
		b, got := ChatBox{MaxBytes: 5}, ""
		for _, keys := range c.keys {
			got += b.press(keys)
		}
		if got != c.want || b.Typing() {
			t.Errorf("%s: got %q, typing %v; want %q and a closed box", name, got, b.Typing(), c.want)
		}
	}
}

func TestAChatBoxKeepsTheNewestMessages(t *testing.T) {
	var b ChatBox
	for i := range 10 {
		b.Add("Ann", color.NRGBA{}, fmt.Sprint(i))
	}
	if len(b.lines) != chatLines || b.lines[0].text != "4" {
		t.Errorf("got %v; want messages 4 to 9", b.lines)
	}
}
