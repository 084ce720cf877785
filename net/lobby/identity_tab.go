package lobby

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A page keeps its identities in localStorage, which all its tabs share:
//
//	foretick/GAME/N.identity    as in an identity file
//	foretick/GAME/N.lease       the holder's name, a space, and when it last renewed, in Unix seconds
//
// A tab's own sessionStorage has the N that it last held, a space, and the name that it held it by, under foretick/GAME/held.
// Leases stand in for locks, which a browser gives only to secure pages.
const (
	// leaseLife is longer than a browser leaves a hidden page's timers waiting.
	leaseLife    = 3 * time.Minute
	leaseRenewal = 20 * time.Second
	// leaseSettling is how long a claim takes to reach other tabs, of which the last to write wins.
	leaseSettling = 50 * time.Millisecond
)

// A shelf is localStorage or sessionStorage. A missing key is empty, and an empty value removes one.
type shelf interface {
	Get(key string) string
	Set(key, value string) error
}

// A tab claims one of a game's identities.
type tab struct {
	shared, own shelf
	prefix      string
	name        string
	// reloaded says that the tab's last page was this one, which is surely gone. A copy of a tab has the same sessionStorage.
	reloaded bool
}

func (t tab) key(n int, kind string) string { return fmt.Sprint(t.prefix, n, ".", kind) }

// holder is empty if the lease is free.
func (t tab) holder(n int) string {
	name, renewed, _ := strings.Cut(t.shared.Get(t.key(n, "lease")), " ")
	seconds, _ := strconv.ParseInt(renewed, 10, 64)
	if time.Since(time.Unix(seconds, 0)).Abs() > leaseLife {
		return ""
	}
	return name
}

func (t tab) lease(n int) error {
	return t.shared.Set(t.key(n, "lease"), fmt.Sprint(t.name, " ", time.Now().Unix()))
}

// claim takes the number that the tab had, or else the lowest that is free.
func (t tab) claim() (int, error) {
	number, lastName, _ := strings.Cut(t.own.Get(t.prefix+"held"), " ")
	had, _ := strconv.Atoi(number)
	numbers := []int{had}
	for n := 1; n <= maxDefaultIdentities; n++ {
		numbers = append(numbers, n)
	}
	for _, n := range numbers {
		holder := t.holder(n)
		crashed := t.reloaded && holder == lastName
		if n < 1 || holder != "" && !crashed {
			continue
		}
		if err := t.lease(n); err != nil {
			return 0, err
		}
		time.Sleep(leaseSettling)
		if t.holder(n) == t.name {
			return n, t.own.Set(t.prefix+"held", fmt.Sprint(n, " ", t.name))
		}
	}
	return 0, fmt.Errorf("all %d are in use; close a tab of the game", maxDefaultIdentities)
}

// renew leaves alone a lease that another tab has taken while this one slept.
func (t tab) renew(n int) {
	if holder := t.holder(n); holder == "" || holder == t.name {
		_ = t.lease(n) // it was stored before
	}
}

func (t tab) release(n int) {
	if t.holder(n) == t.name {
		_ = t.shared.Set(t.key(n, "lease"), "") // failing that, it expires
	}
}
