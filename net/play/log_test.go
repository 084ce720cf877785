package play_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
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

func TestAWarningFromTheStartPhaseIsLogged(t *testing.T) {
	game := func() *foretick.Game {
		g := fixture.New()
		g.AddSystem(foretick.Start, "complain", func(c *foretick.Context) { c.Warn(errors.New("the ball is flat")) })
		return g
	}
	var log strings.Builder
	inRoom(t, func(r *room) {
		r.host(game, play.Config{Players: bot, Log: slog.New(slog.NewTextHandler(&log, nil))})
		r.run(time.Second)
	})
	if got := log.String(); strings.Count(got, "the ball is flat") != 1 {
		t.Errorf("got %q", got)
	}
}
