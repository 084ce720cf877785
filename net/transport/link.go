package transport

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Link describes how bad a network path is. The zero Link is perfect.
type Link struct {
	// RTT is the round trip. Jitter is uniform, plus or minus, each way.
	RTT, Jitter time.Duration
	// Loss, Dup and Reorder are chances from 0 to 1, per packet and direction. A
	// reordered packet is 20 to 50 ms late, so that those behind it overtake it.
	Loss, Dup, Reorder float64
	// Burst is the mean length of a run of losses, at the same overall Loss.
	// With 0 or 1, losses are independent.
	Burst int
}

// A Preset is a named [Link].
type Preset struct {
	Name string
	Link Link
}

// Presets returns typical links, from best to worst.
func Presets() []Preset {
	const ms = time.Millisecond
	return []Preset{
		{"perfect", Link{}},
		{"lan", Link{RTT: 2 * ms}},
		{"broadband", Link{RTT: 40 * ms, Jitter: 2 * ms, Loss: 0.001}},
		{"wifi", Link{RTT: 70 * ms, Jitter: 12 * ms, Loss: 0.01, Burst: 2}},
		{"mobile", Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}},
		{"awful", Link{RTT: 300 * ms, Jitter: 50 * ms, Loss: 0.15, Dup: 0.02, Reorder: 0.05, Burst: 3}},
	}
}

// ParseLink reads a preset's name, or settings such as
// "rtt=150ms,jitter=20ms,loss=5%,dup=1%,reorder=2%,burst=3". Settings may follow
// a name to adjust it, as in "wifi,loss=10%". An empty spec is a perfect link.
func ParseLink(spec string) (Link, error) {
	var l Link
	if strings.TrimSpace(spec) == "" {
		return l, nil
	}
	for i, part := range strings.Split(spec, ",") {
		key, value, isSetting := strings.Cut(part, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		var err error
		switch {
		case isSetting:
			err = l.set(key, value)
		case i == 0:
			l, err = preset(key)
		default:
			err = errors.New("want key=value, such as rtt=150ms")
		}
		if err != nil {
			return Link{}, fmt.Errorf("bad link setting %q: %w", part, err)
		}
	}
	return l, nil
}

func preset(name string) (Link, error) {
	var names []string
	for _, p := range Presets() {
		if p.Name == name {
			return p.Link, nil
		}
		names = append(names, p.Name)
	}
	return Link{}, fmt.Errorf("want settings such as rtt=150ms,loss=5%% or one of %s", strings.Join(names, ", "))
}

func (l *Link) set(key, value string) (err error) {
	switch key {
	case "rtt":
		l.RTT, err = parseDelay(value)
	case "jitter":
		l.Jitter, err = parseDelay(value)
	case "loss":
		l.Loss, err = parseChance(value)
	case "dup":
		l.Dup, err = parseChance(value)
	case "reorder":
		l.Reorder, err = parseChance(value)
	case "burst":
		if l.Burst, err = strconv.Atoi(value); err != nil || l.Burst < 0 {
			err = errors.New("want a number of packets, such as 3")
		}
	default:
		err = errors.New("the keys are rtt, jitter, loss, dup, reorder and burst")
	}
	return err
}

func parseDelay(s string) (time.Duration, error) {
	d, err := time.ParseDuration(s)
	if err != nil || d < 0 || d > time.Minute {
		return 0, errors.New("want a time from 0 to 1m with its unit, such as 150ms")
	}
	return d, nil
}

func parseChance(s string) (float64, error) {
	if number, percent := strings.CutSuffix(s, "%"); percent {
		s = number + "e-2" // exact where dividing by 100 would round twice
	}
	p, err := strconv.ParseFloat(s, 64)
	if err != nil || !(p >= 0 && p <= 1) {
		return 0, errors.New("want 0% to 100%, such as 5%")
	}
	return p, nil
}

// String returns l in the form that [ParseLink] reads.
func (l Link) String() string {
	var parts []string
	delay := func(key string, d time.Duration) {
		if d != 0 {
			parts = append(parts, key+"="+d.String())
		}
	}
	chance := func(key string, p float64) {
		if p != 0 {
			parts = append(parts, key+"="+strconv.FormatFloat(p*100, 'f', -1, 32)+"%")
		}
	}
	delay("rtt", l.RTT)
	delay("jitter", l.Jitter)
	chance("loss", l.Loss)
	chance("dup", l.Dup)
	chance("reorder", l.Reorder)
	if l.Burst != 0 {
		parts = append(parts, "burst="+strconv.Itoa(l.Burst))
	}
	if parts == nil {
		return "perfect"
	}
	return strings.Join(parts, ",")
}
