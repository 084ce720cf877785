package level

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"strings"
)

var noTint = color.NRGBA{255, 255, 255, 255}

// parseColor reads Tiled's #RRGGBB or #AARRGGBB, in which the # is optional.
func parseColor(text string, unset color.NRGBA) (color.NRGBA, error) {
	if text == "" {
		return unset, nil
	}
	b, err := hex.DecodeString(strings.TrimPrefix(text, "#"))
	switch {
	case err == nil && len(b) == 3:
		return color.NRGBA{b[0], b[1], b[2], 255}, nil
	case err == nil && len(b) == 4:
		return color.NRGBA{b[1], b[2], b[3], b[0]}, nil
	}
	return unset, fmt.Errorf("is %.40q; it must be of the form #RRGGBB or #AARRGGBB", text)
}

func multiply(a, b color.NRGBA) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8((int(a)*int(b) + 127) / 255) }
	return color.NRGBA{channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), channel(a.A, b.A)}
}
