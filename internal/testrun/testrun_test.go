package testrun

import "testing"

func TestLengthIsFullOnlyWhenAskedFor(t *testing.T) {
	for value, want := range map[string]string{"": "brief", "0": "brief", "1": "full"} {
		t.Setenv("FORETICK_LONG", value)
		if got := Length("brief", "full"); got != want {
			t.Errorf("FORETICK_LONG=%s gives the %s length; want the %s", value, got, want)
		}
	}
}
