package view

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/play"
)

func TestAWarningIsWrappedToTheScreenAndShrinksOnceRead(t *testing.T) {
	const width = 900
	usual := strings.Repeat("the prediction is wrong, ", 10)
	n, now := notices{panel: newPanel(NewFont())}, time.Unix(0, 0)
	for _, step := range []struct {
		after time.Duration
		text  string
		lines int
		whole bool
	}{
		{0, "", 0, true},
		{time.Hour, usual, 2, true},
		{warningReadTime - time.Second, usual, 2, true},
		{time.Second, usual, 1, false},
		{0, strings.Repeat(usual, 9), maxWarningLines, false},
		{0, strings.Repeat("/path", 90), 3, false},
		{0, "", 0, true},
	} {
		now = now.Add(step.after)
		n.update(play.Status{State: play.Playing, Warning: step.text}, now)
		lines := n.warning.wrap(n.panel, width)
		whole := strings.Join(lines, " ") == strings.TrimSpace(step.text)
		if len(lines) != step.lines || whole != step.whole {
			t.Errorf("%d characters became %q; want %d lines", len(step.text), lines, step.lines)
		}
		for _, line := range lines {
			if n.Width(line, Style{Size: warningSize}) > width {
				t.Errorf("%q runs off the screen", line)
			}
		}
	}
}
