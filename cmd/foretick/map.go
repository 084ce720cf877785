package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/foretick/foretick/level"
)

// A mapSummary is what "map -json" prints. Sizes are in tiles and pixels.
type mapSummary struct {
	Width      int            `json:"width"`
	Height     int            `json:"height"`
	TileWidth  int            `json:"tile_width"`
	TileHeight int            `json:"tile_height"`
	Layers     []layerSummary `json:"layers"`
	Ignored    []string       `json:"ignored"`
}

type layerSummary struct {
	Kind  level.LayerKind `json:"kind"`
	Name  string          `json:"name"`
	Count int             `json:"count"`
}

func mapCommand(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the size, the layers and what is ignored as JSON")
	return func(_ context.Context, path string, out output) error {
		l, err := level.Read(path)
		if err != nil {
			return err
		}
		if *asJSON {
			e := json.NewEncoder(out)
			e.SetIndent("", "  ")
			return e.Encode(summarise(l))
		}
		return printMap(out, l)
	}
}

func summarise(l *level.Level) mapSummary {
	s := mapSummary{Layers: []layerSummary{}, Ignored: append([]string{}, l.Ignored()...)}
	s.Width, s.Height = l.GridSize()
	s.TileWidth, s.TileHeight = l.TileSize()
	for _, layer := range l.Layers() {
		s.Layers = append(s.Layers, layerSummary{layer.Kind, layer.Name, layer.Count()})
	}
	return s
}

func printMap(out io.Writer, l *level.Level) error {
	s, w := summarise(l), tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "size\t%d by %d tiles of %d by %d pixels, %g by %g m\n", s.Width, s.Height, s.TileWidth, s.TileHeight, l.Size().X, l.Size().Y)
	fmt.Fprintf(w, "as sent\t%d bytes\n", len(l.Bytes()))
	if err := l.Playable(); err != nil {
		fmt.Fprintf(w, "not playable\t%v\n", err)
	} else {
		fmt.Fprintf(w, "spawn points\t%d\n", len(l.Spawns()))
	}
	for _, layer := range s.Layers {
		fmt.Fprintf(w, "%s layer\t%q: %d\n", layer.Kind, layer.Name, layer.Count)
	}
	classes, missing := survey(l)
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		fmt.Fprintf(w, "class\t%q: %d\n", class, classes[class])
	}
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		fmt.Fprintf(w, "missing image\t%q\n", name)
	}
	for _, line := range s.Ignored {
		fmt.Fprintf(w, "ignored\t%s\n", line)
	}
	return w.Flush()
}

// survey finds what loads without an error and may yet be a slip: the objects of
// each class, among which a misspelt one stands out, and the images that a tile lacks.
func survey(l *level.Level) (classes map[string]int, missing map[string]bool) {
	classes, missing = map[string]int{}, map[string]bool{}
	used := map[level.Cell]bool{}
	for _, layer := range l.Layers() {
		for _, c := range layer.Cells {
			used[c] = true
		}
		for _, o := range layer.Objects {
			if used[o.Tile] = true; o.Class != "" {
				classes[o.Class]++
			}
		}
	}
	for c := range used {
		if tile, _ := l.Tile(c); tile.Image != "" {
			if _, ok := l.Image(tile.Image); !ok {
				missing[tile.Image] = true
			}
		}
	}
	return classes, missing
}
