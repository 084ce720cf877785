package transport

import (
	"strings"
	"testing"
)

func TestLinksReadBackAsWritten(t *testing.T) {
	const spec = "rtt=150ms,jitter=20ms,loss=7%,dup=1%,reorder=2.5%,burst=3"
	if l, err := ParseLink(spec); err != nil || l != (Link{150 * ms, 20 * ms, 0.07, 0.01, 0.025, 3}) || l.String() != spec {
		t.Errorf("got %v, %v; want %s", l, err, spec)
	}
	for _, p := range Presets() {
		for _, spec := range []string{p.Name, p.Link.String()} {
			if l, err := ParseLink(spec); err != nil || l != p.Link {
				t.Errorf("%s: got %v, %v; want %v", spec, l, err, p.Link)
			}
		}
	}
	if l, err := ParseLink("lan, loss=0.5"); err != nil || l != (Link{RTT: 2 * ms, Loss: 0.5}) {
		t.Errorf("adjusted preset: got %v, %v", l, err)
	}
}

func TestBadLinksNameTheRemedy(t *testing.T) {
	for spec, want := range map[string]string{
		"dialup": "broadband", "rtt=150": "unit", "rtt=-1ms": "unit", "loss=5": "100%",
		"loss=NaN": "100%", "burst=x": "packets", "lag=1ms": "keys", "rtt=1ms,wifi": "key=value",
	} {
		if _, err := ParseLink(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want a mention of %q", spec, err, want)
		}
	}
}
