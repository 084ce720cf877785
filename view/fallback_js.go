package view

import (
	"context"
	"log/slog"
	"time"

	"github.com/foretick/foretick/internal/glyphs"
	"github.com/foretick/foretick/internal/page"
)

// glyphPatience is how long a fetch may take, and how soon after its start another may begin.
const glyphPatience = time.Minute

// A glyphSource is fetched from beside the page, once some text needs it.
type glyphSource struct {
	source glyphs.Source
	asked  time.Time
}

// get is nil until the file has come.
func (s *glyphSource) get() glyphs.Source {
	if s.source == nil && page.Present() && time.Since(s.asked) > glyphPatience {
		s.asked = time.Now()
		go s.fetch()
	}
	return s.source
}

func (s *glyphSource) fetch() {
	ctx, cancel := context.WithTimeout(context.Background(), glyphPatience)
	defer cancel()
	file, err := page.Fetch(ctx, page.Request{Method: "GET", URL: glyphs.FileName, Limit: glyphs.MaxFile, Follow: true})
	if err == nil {
		s.source, err = glyphs.Unpack(file.Body)
	}
	if err != nil {
		slog.Warn("some characters are drawn as boxes, since "+glyphs.FileName+" could not be fetched", "cause", err)
	}
}
