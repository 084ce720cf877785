package main

import (
	"cmp"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/view"
)

// The rows of the title screen. Two are also commands.
const (
	playAlone = "play"
	hostMatch = "host"
	joinMatch = "join"
	quitGame  = "quit"
)

func titleRows() []string {
	if inBrowser {
		return []string{playAlone, quitGame}
	}
	return []string{playAlone, hostMatch, joinMatch, quitGame}
}

// A scene is what the screen shows.
type scene uint8

const (
	titleScene scene = iota
	connectingScene
	lobbyScene
	playScene
	shopScene
	overScene
)

// An input is all that people did since the last update.
type input struct {
	devices []gesture
	typed   string
	// These are keys that belong to no one player.
	escape, erase, hurry, pause, step, slower, faster, mark, rewind bool
}

// An app is the game's scenes and what moves it between them. It touches no
// hardware, so tests drive it without a display.
type app struct {
	options
	// attachInspector is nil without -inspect.
	attachInspector func(*play.Config)
	vault           vault
	identity        *play.Identity // nil with no window
	log             *slog.Logger

	row    int       // of the title screen
	notice string    // the latest thing to go wrong
	until  time.Time // when the notice goes
	now    time.Time
	quit   bool
	report foretick.Report // of the last match

	session *play.Session // nil on the title screen
	// inherited takes the progress of a match that was joined, should this machine come to host it.
	inherited *vault
	announced bool // the players have been told where that is
	seats     []*seat
	heard     heard
	moment    play.Moment
	paused    float64 // the speed to go back to
}

// heard is what the shown world's listeners leave for the next frame.
type heard struct {
	shots   []foretick.Event[game.Shot]
	refusal error
}

// shown marks the world on screen, since a server in this process has one too.
type shown struct{ heard *heard }

func newApp(o options, log io.Writer) *app {
	return &app{options: o, vault: vault{path: o.save}, log: slog.New(slog.NewTextHandler(log, nil)), report: foretick.Report{Players: []foretick.PlayerReport{}}}
}

func newGame() *foretick.Game {
	g := game.New()
	foretick.OnEvent(g, func(c *foretick.Context, shot foretick.Event[game.Shot]) {
		if h := ecs.Local[shown](c.World()).heard; h != nil {
			h.shots = append(h.shots, shot)
		}
	})
	foretick.OnResult(g, func(c *foretick.Context, r foretick.Result[game.Buy, foretick.None]) {
		if h := ecs.Local[shown](c.World()).heard; h != nil && r.Err != nil {
			h.refusal = r.Err
		}
	})
	view.UseLooks[bugLook](g)
	return g
}

// scene follows from the session, so it is right after a rollback or a late join.
func (a *app) scene() scene {
	if a.session == nil {
		return titleScene
	}
	w := a.session.World()
	if w == nil {
		return connectingScene
	}
	return [...]scene{game.Lobby: lobbyScene, game.Wave: playScene, game.Shop: shopScene, game.Over: overScene}[ecs.Resource[game.Run](w).Stage]
}

// open starts a match, with a first player on the device that asked for it.
func (a *app) open(how string, first device) (err error) {
	c := play.Config{Model: a.model, Listen: a.listen, Seed: a.seed, Link: a.link, Profiling: a.profile, Log: a.log, Identity: a.identity}
	if a.attachInspector != nil {
		a.attachInspector(&c)
	}
	a.seats = []*seat{{device: first}}
	for d := leftKeys; len(a.seats) < a.local; d++ {
		if d != first && d != touchScreen {
			a.seats = append(a.seats, &seat{device: d})
		}
	}
	for i, s := range a.seats {
		c.Players = append(c.Players, s.newPlayer(i, a.bots))
	}
	c.Players[0].Name = nameFromPage()
	if how == joinMatch {
		// A guest's handler runs once it has taken over. That progress is not the guest's own.
		a.inherited = &vault{path: a.vault.path, beside: true}
		c.Handlers = []play.Handler{play.On(a.inherited.store)}
		a.session, err = play.Join(newGame, a.address, c)
		return err
	}
	c.Settings, c.From, c.Handlers = foretick.WithSettings(a.settings), a.vault.latest(), []play.Handler{play.On(a.vault.store)}
	if how == playAlone {
		c.Model = foretick.Offline
	}
	if a.session, err = play.Host(newGame, c); err == nil && c.Model != foretick.Offline {
		a.log.Info("hosting; -listen :7778 opens it to other machines", "address", a.session.Status().Address, "model", c.Model)
	}
	return err
}

// leave returns to the title screen, and says what went wrong with the match, if anything did.
func (a *app) leave() error {
	s := a.session
	if s == nil {
		return nil
	}
	err := cmp.Or(s.Close(), s.Status().Err)
	if a.inherited != nil {
		a.watchInherited() // Close has waited for the last checkpoint
		err = cmp.Or(err, a.inherited.err())
	}
	a.session, a.seats, a.moment, a.report = nil, nil, play.Moment{}, s.Report()
	a.inherited, a.announced = nil, false
	return err
}

// watchInherited says where a new host's saves go, or why they fail.
func (a *app) watchInherited() {
	a.warn(a.inherited.err())
	path := a.inherited.writtenTo()
	if path == "" || a.announced {
		return
	}
	a.announced = true
	a.log.Info("this machine took the match over; -save FILE plays on from its progress", "file", path)
	a.tell("You took over as host. This crew's progress is in " + filepath.Base(path))
}

func (a *app) warn(err error) {
	if err != nil {
		a.tell(err.Error())
	}
}

func (a *app) tell(notice string) { a.notice, a.until = notice, a.now.Add(5*time.Second) }

func (a *app) update(now time.Time, in input) {
	a.now, a.heard = now, (heard{shots: a.heard.shots[:0]})
	if now.After(a.until) {
		a.notice = ""
	}
	a.warn(a.vault.err())
	if a.session == nil {
		a.updateTitle(in)
		return
	}
	if a.inherited != nil {
		a.watchInherited()
	}
	if c := a.session.Context(); c != nil {
		ecs.Local[shown](c.World()).heard = &a.heard
		a.updateCouch(c, in.devices)
		a.updateTime(in)
		if in.hurry {
			a.warn(play.Submit(a.session, game.Hurry{}))
		}
	}
	a.session.Update(now)
	a.warn(a.heard.refusal)
	switch status := a.session.Status(); {
	case status.State == play.Ended && a.duration > 0:
		a.quit = true
	case status.State == play.Ended:
		a.tell(status.Reason)
		fallthrough
	case in.escape:
		a.warn(a.leave())
	}
}

func (a *app) updateTitle(in input) {
	rows := titleRows()
	if a.quit = in.escape; rows[a.row] == joinMatch {
		// Letters steer the menu, so a host's name is for the command line.
		for _, r := range in.typed {
			if strings.ContainsRune("0123456789.:[]", r) && len(a.address) < 40 {
				a.address += string(r)
			}
		}
		if in.erase {
			a.address = a.address[:max(len(a.address)-1, 0)]
		}
	}
	for _, g := range in.devices {
		a.row = cycle(a.row, g.step.Y, len(rows))
		if g.onCard {
			a.row = g.card
		}
		switch row := rows[a.row]; {
		case g.confirm && row == quitGame:
			a.quit = true
		case g.confirm:
			a.warn(a.open(row, g.device))
			return
		case row == hostMatch && g.step.X != 0:
			online := slices.DeleteFunc(foretick.Models(), func(m foretick.Model) bool { return m == foretick.Offline })
			a.model = online[cycle(slices.Index(online, a.model), g.step.X, len(online))]
		}
	}
}

func (a *app) updateTime(in input) {
	t := a.session.Time()
	switch {
	case t == nil: // only an offline match's time is ours
	case in.pause && t.Speed() == 0:
		t.SetSpeed(a.paused)
	case (in.pause || in.step) && t.Speed() != 0:
		a.paused = t.Speed()
		t.SetSpeed(0)
	case in.step:
		t.Step()
	case in.slower && t.Speed() > 0.25:
		t.SetSpeed(t.Speed() / 2)
	case in.faster && t.Speed() < 4:
		t.SetSpeed(t.Speed() * 2)
	case in.mark:
		a.moment = t.Save()
		a.tell("F8 returns to this moment")
	case in.rewind:
		a.warn(t.Restore(a.moment))
	}
}

// cycle moves i by step, round a list of n.
func cycle(i, step, n int) int { return (i + step + n) % n }
