package play_test

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
)

func TestAPrivateRoomStaysPrivateUnderItsNextHost(t *testing.T) {
	for _, manual := range []bool{false, true} {
		inRoom(t, func(r *room) {
			join := func(name, to, password string, upload int) *play.Session {
				return r.add(play.Join(fixture.New, to, play.Config{Seed: 1, Players: bot, Password: password, Manual: manual, UploadKbps: upload, Transport: r.socket(name)}))
			}
			host := r.host(fixture.New, play.Config{Players: bot, Password: "heron"})
			join("heir", "host", "heron", 9000)
			guest := join("guest", "host", "heron", 100)
			r.run(4 * time.Second)
			if err := host.HandOver(); err != nil {
				r.Fatal(err)
			}
			r.run(2 * time.Second)
			friend := guest.AddPlayer(bot[0])
			right := join("right", "heir", "heron", 100)
			wrong := join("wrong", "heir", "egret", 100)
			r.run(2 * time.Second)
			if friend.Player() == 0 || right.Status().State != play.Playing || !strings.Contains(wrong.Status().Reason, "password is wrong") {
				r.Errorf("manual %t: the friend got %v, the right password %+v, and the wrong one %+v", manual, friend.Err(), right.Status(), wrong.Status())
			}
		})
	}
}
