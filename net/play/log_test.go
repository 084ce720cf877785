package play_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
)

func TestWithNoLogWarningsGoToTheDefaultAndJoinsNowhere(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	inRoom(t, func(r *room) {
		r.host(fixture.New, play.Config{Players: bot, Admit: func(*play.Applicant) error { panic("the list is lost") }})
		r.join(fixture.New, play.Config{Players: bot})
		r.run(time.Second)
	})
	if got := log.String(); !strings.Contains(got, "the list is lost") || strings.Contains(got, "joined") {
		t.Errorf("got %q", got)
	}
}
