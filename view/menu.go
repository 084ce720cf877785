package view

import (
	"context"

	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// The menu's pages. The first four are those of launch.WindowOptions.MenuPage.
const (
	mainPage, hostPage, browsePage, joinPage = "main", "host", "browse", "join"
	filterPage, passwordPage                 = "filter", "password"
)

// A menu takes a player from one match to another. It neither draws nor reads a device.
type menu struct {
	form
	launcher *launch.Menu
	ctx      context.Context
	// release is called before another goroutine gets the session.
	release func()

	open, quit bool
	page       string
	problem    string // why the last thing failed

	choices launch.Choices
	// password is for joining, and that in choices for hosting.
	address, password string
	picked            lobby.Room
	browser

	doing string     // what the task is
	task  chan error // nil unless one is running
	// leaving keeps the menu open when the task is done.
	leaving bool
}

func newMenu(ctx context.Context, launcher *launch.Menu, release func()) *menu {
	m := &menu{launcher: launcher, ctx: ctx, release: release, choices: launcher.Defaults(), page: mainPage}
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

// reopen goes back to the page that led to a match that failed, so that a slip
// in an address or a password is quickly mended.
func (m *menu) reopen() {
	if s := m.session(); s != nil && s.Status().Err != nil && s.Context() == nil && m.page != mainPage {
		m.show(m.page)
		m.problem = s.Status().Err.Error()
		return
	}
	m.show(mainPage)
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
	m.doing, m.task, m.problem, m.leaving = doing, task, "", false
	go func() { task <- step(m.ctx, choices) }()
}

func (m *menu) finish(err error) {
	if m.task, m.open = nil, err != nil || m.leaving; err != nil {
		m.problem = err.Error()
	}
}

// wait returns once nothing that the menu started is running. Cancel its context first.
func (m *menu) wait() {
	if m.task != nil {
		m.finish(<-m.task)
	}
	m.searches.Wait()
}

func (m *menu) update(g gesture, screenWidth float64) {
	select {
	case err := <-m.task:
		m.finish(err)
	default:
	}
	m.collect()
	switch {
	case m.task != nil:
		return
	case !m.open && g.escape:
		m.reopen()
	case m.open && (g.escape || g.back):
		m.back()
	case m.open:
		m.arrange(screenWidth)
		m.apply(g)
	}
	if m.open && m.task == nil {
		m.arrange(screenWidth)
	}
}

func (m *menu) arrange(screenWidth float64) {
	m.set(m.pageRows())
	if m.width = narrowForm; m.page == browsePage {
		m.width = wideForm
	}
	m.left = (screenWidth - m.width) / 2
}
