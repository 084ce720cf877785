package nettest_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func TestTheReasonForAnEndIsTheSameUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, func() *foretick.Game { return foretick.NewGame("short") }, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, _ := m.Join(nettest.Link{}), m.Join(nettest.Link{})
		m.Ready()
		m.InRules(func(c *foretick.Context) { c.EndMatch("full time") })
		m.RunUntil(5*time.Second, func() bool { return a.Status().State == play.Ended })
		if s := a.Status(); s.Cause != play.Finished || s.Reason != "full time" {
			t.Errorf("got %q, %q; want the words that Rules gave", s.Cause, s.Reason)
		}
	})
}
