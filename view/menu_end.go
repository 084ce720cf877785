package view

import (
	"context"
	"strings"

	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/play"
)

// endWords tell a player how their part in a match has ended.
func endWords(s play.Status) (headline, detail string) {
	switch s.Cause {
	case play.Finished:
		if s.Reason == string(play.Finished) {
			return "The match is over", ""
		}
		return "The match is over", sentence(s.Reason)
	case play.TimedOut:
		return "The connection was lost", sentence(strings.TrimPrefix(s.Reason, "timed out: "))
	case play.NoAnswer:
		return "Nobody answers", "The host may have left, or this machine may be offline."
	case play.WrongBuild:
		if inBrowser {
			return "The game has changed", "Reload the page. " + sentence(s.Reason)
		}
	case play.Superseded:
		return "You have joined from elsewhere", "Another tab or machine has taken your place."
	case play.Full, play.Refused:
		if s.Mode == "" {
			return "You could not join", sentence(s.Reason)
		}
	}
	return "The match could not go on", sentence(s.Reason)
}

// noticeEnd turns to the page that best follows the end of a match, once for each.
func (m *menu) noticeEnd() {
	s := m.session()
	if s == nil || s == m.ended || m.unattended || s.Status().State != play.Ended {
		return
	}
	m.ended = s
	switch status, played := s.Status(), s.Context() != nil; {
	case m.open && m.page != mainPage: // the player is already on their way elsewhere
	case status.Cause == play.Replaced && played:
		m.show(endPage)
		m.again()
	case !played && m.page == joinPage:
		m.show(joinPage)
		m.problem = status.Reason
	case status.WantsPassword:
		m.show(promptPage)
		if m.password != "" {
			m.password, m.problem = "", "that is not the password"
		}
	default:
		m.show(endPage)
	}
}

func (m *menu) again() {
	doing, password := "Starting the match", m.password
	if m.launcher.Rejoins() {
		doing = "Joining"
	}
	m.start(doing, func(ctx context.Context, c launch.Choices) error {
		c.Password = password
		return m.launcher.Again(ctx, c)
	})
}

func (m *menu) againRow() row {
	label := "Play again"
	if m.launcher.Rejoins() {
		label = "Rejoin"
	}
	return button(label, "", m.again)
}

func (m *menu) promptRows() []row {
	password := secret(field("Password", "", "", &m.password, longestPassword))
	password.press = m.again
	return []row{password, button("Join", "", m.again), button("Menu", "", m.back)}
}
