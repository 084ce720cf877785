package view

import (
	"strings"
	"testing"
)

func TestAWarningIsWrappedToTheScreen(t *testing.T) {
	const width = 900
	p, usual := newPanel(NewFont()), strings.Repeat("the prediction is wrong, ", 10)
	var strip warningStrip
	for _, c := range []struct {
		text  string
		lines int
		whole bool
	}{
		{usual, 2, true}, {"", 0, true}, {strings.Repeat(usual, 9), maxWarningLines, false}, {strings.Repeat("/path", 90), 1, false},
	} {
		lines := strip.wrap(p, c.text, width)
		whole := strings.Join(lines, " ") == strings.TrimSpace(c.text)
		if len(lines) != c.lines || whole != c.whole {
			t.Errorf("%d characters became %q; want %d lines", len(c.text), lines, c.lines)
		}
		for _, line := range lines {
			if p.Width(line, Style{Size: warningSize}) > width {
				t.Errorf("%q runs off the screen", line)
			}
		}
	}
}
