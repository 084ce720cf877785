package main

import (
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// whole rounds up, so that the last of a hero's health or of a countdown is not shown as none.
func whole(n float64) string { return strconv.Itoa(int(math.Ceil(n))) }

func minutesAndSeconds(d time.Duration) string {
	seconds := int(math.Ceil(d.Seconds()))
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// sentence gives text a capital.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// nameOf is short enough for a label.
func nameOf(w *ecs.World, p foretick.PlayerID) string {
	const most = 16 // bytes
	state := components.StateOf(w, p)
	if state == nil {
		return "Someone"
	}
	name := state.Name.String()
	if len(name) > most {
		return components.CleanText(name, most-1) + "…"
	}
	return name
}
