//go:build !js

package view

import (
	"strings"
	"testing"
)

func TestEachScriptGoesToAFaceThatHasIt(t *testing.T) {
	f := NewFont()
	for line, want := range map[string]string{
		"Ada Žižek Ωμέγα Юля": "Ada Žižek Ωμέγα Юля",
		"青い鳥 won":             "[青い鳥] won",
		"by파랑새!":              "by[파랑새]!",
		"Tiếng Việt won":      "[Tiếng Việt ]won",
		"Say: 你好\u200d😀":      "Say: [你好]\u200d😀",
		"":                    "",
	} {
		var got strings.Builder
		for run, falls := range f.fallback.runs(line) {
			got.WriteString(map[bool]string{false: run, true: "[" + run + "]"}[falls])
		}
		if got.String() != want {
			t.Errorf("got %q; want %q", &got, want)
		}
	}
	if got := f.Width("青い鳥", Style{Size: 24}); got != 72 {
		t.Errorf("three characters of 24 pixels take %v", got)
	}
}

func TestTextWithNoSpacesWrapsAndIsCutToFit(t *testing.T) {
	f, s := NewFont(), Style{Size: 10}
	for _, line := range []string{strings.Repeat("你好", 15), "a " + strings.Repeat("W", 32) + " b"} {
		lines := f.Wrap(line, 100, s)
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(line, " ", "") || len(lines) > 5 {
			t.Errorf("%q wraps as %q", line, lines)
		}
		for _, part := range append(lines, f.Fit(line, 100, s)) {
			if f.Width(part, s) > 100 {
				t.Errorf("%q is %v pixels wide", part, f.Width(part, s))
			}
		}
	}
	if got := f.Wrap("你好", 1, s); len(got) != 2 {
		t.Errorf("with no room at all, got %q", got)
	}
}
