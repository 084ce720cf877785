package view

import (
	"cmp"
	"context"
	"errors"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// The menu's pages. The first four are those of launch.WindowOptions.MenuPage.
const (
	mainPage, hostPage, browsePage, joinPage = "main", "host", "browse", "join"
	filterPage, passwordPage                 = "filter", "password"
	// These follow the end of a match, and a refusal for want of a password.
	endPage, promptPage = "end", "prompt"
)

// A menu takes a player from one match to another. It neither draws nor reads a device.
type menu struct {
	form
	layout   menuLayout
	launcher *launch.Menu
	means    launch.Means
	ctx      context.Context
	// release is called before another goroutine gets the session.
	release func()

	open, quit bool
	page       string
	problem    string // why the last thing failed
	composing  string // in the field that has the focus
	// ended is the latest session whose end has been noticed. Nobody is there to see it if the run is unattended.
	ended      *play.Session
	unattended bool

	choices launch.Choices
	// password is for joining, and that in choices for hosting.
	address, password string
	picked            lobby.Room
	browser
	controls controlList

	doing  string     // what the task is
	task   chan error // nil unless one is running
	giveUp context.CancelFunc
	// leaving keeps the menu open when the task is done.
	leaving bool
}

func newMenu(ctx context.Context, launcher *launch.Menu, release func()) *menu {
	m := &menu{launcher: launcher, means: launcher.Means(), ctx: ctx, release: release, choices: launcher.Defaults(), page: mainPage}
	m.choices.Name = text.Name(m.choices.Name, longestName) // as a match would
	m.password, m.filter = m.choices.Password, launcher.Filter()
	return m
}

// session is nil while a task has it.
func (m *menu) session() *play.Session {
	if m.task != nil {
		return nil
	}
	return m.launcher.Session()
}

func (m *menu) playing() bool { return m.session() != nil && m.session().Status().State != play.Ended }

func (m *menu) show(page string) {
	m.open, m.page, m.problem, m.form = true, page, "", form{}
	if page == browsePage {
		m.search()
	}
}

func (m *menu) back() {
	switch m.page {
	case mainPage:
		m.open = !m.playing()
	case filterPage, passwordPage:
		m.show(browsePage)
	default:
		m.show(mainPage)
	}
}

// start runs a step that may block, so that the window goes on drawing.
func (m *menu) start(doing string, step func(context.Context, launch.Choices) error) {
	m.release()
	task, choices := make(chan error, 1), m.choices
	ctx, cancel := context.WithCancel(m.ctx)
	m.doing, m.task, m.giveUp = doing, task, cancel
	m.problem, m.leaving = "", false
	go func() {
		defer cancel()
		task <- step(ctx, choices)
	}()
}

func (m *menu) finish(err error) {
	m.task = nil
	m.open = err != nil || m.leaving
	if err != nil && !errors.Is(err, context.Canceled) {
		m.problem = playerWords(err)
	}
}

// playerWords leave out advice about flags where there is no command line.
func playerWords(err error) string {
	if inBrowser {
		return text.ForPlayer(text.Error(err))
	}
	return err.Error()
}

// wait returns once nothing that the menu started is running. Cancel its context first.
func (m *menu) wait() {
	if m.task != nil {
		m.finish(<-m.task)
	}
	m.searches.Wait()
}

func (m *menu) collectTask() {
	select {
	case err := <-m.task:
		m.finish(err)
	default:
	}
}

func (m *menu) update(g gesture, screen geom.Vec2) {
	m.collectTask()
	m.collect()
	m.composing = g.composing
	m.problem = cmp.Or(g.trouble, m.problem)
	switch name := m.choices.Name; {
	case m.task != nil && (g.escape || g.back || g.tapped):
		m.giveUp()
	case m.task != nil:
	case !m.open && g.escape:
		m.show(mainPage)
	case m.open && (g.escape || g.back):
		m.back()
	case m.open:
		m.arrange(screen)
		m.apply(g)
		if m.choices.Name != name {
			keepName(m.choices.Name)
		}
	}
	m.noticeEnd()
	if m.open && m.task == nil {
		m.arrange(screen)
	}
}

func (m *menu) arrange(screen geom.Vec2) {
	leadLines, widest := 1, narrowForm
	switch m.page {
	case endPage, promptPage:
		leadLines = 3
	case browsePage:
		widest = wideForm
	}
	m.layout = layOutMenu(screen, leadLines)
	m.width = min(float64(widest), screen.X-2*formMargin)
	m.corner = pixels((screen.X-m.width)/2, m.layout.rows)
	m.visible = max(1, int((screen.Y-m.layout.rows-m.layout.foot)/rowPitch))
	m.set(m.pageRows())
}
