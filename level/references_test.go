package level

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// In both maps a switch opens door 7, and refers to a deleted object and to none. Its delay is a plain number.
var wiredMaps = map[string]string{
	"TMX": objects(`<object id="7" class="door" x="10" y="10"/><object id="3" class="switch" x="30" y="10"><properties>
		<property name="opens" type="object" value="7"/><property name="delay" type="int" value="7"/>
		<property name="also" type="list"><item type="object" value="10"/><item type="object" value="0"/></property>
		</properties></object>`),
	"JSON": tmj(`{"type":"objectgroup","objects":[{"id":7,"type":"door","x":10,"y":10},{"id":3,"type":"switch","x":30,"y":10,"properties":[
		{"name":"opens","type":"object","value":7},{"name":"delay","type":"int","value":7},
		{"name":"also","type":"list","value":[{"type":"object","value":10},{"type":"object","value":0}]}]}]}`),
}

func wiring(l *Level) (lines []string) {
	for i, s := range l.Objects("switch") {
		lines = append(lines, fmt.Sprint("switch ", s.ID, " by door ", l.Objects("door")[i].ID, " ", s.Properties))
	}
	return lines
}

func mustRepeat(t *testing.T, l *Level, across, down int) *Level {
	t.Helper()
	big, err := l.Repeat(across, down)
	if err != nil {
		t.Fatal(err)
	}
	return big
}

var fourSwitches = []string{
	"switch 3 by door 7 [{also.0 10} {also.1 0} {delay 7} {opens 7}]",
	"switch 13 by door 17 [{also.0 20} {also.1 0} {delay 7} {opens 17}]",
	"switch 23 by door 27 [{also.0 30} {also.1 0} {delay 7} {opens 27}]",
	"switch 33 by door 37 [{also.0 40} {also.1 0} {delay 7} {opens 37}]",
}

func TestARepeatedSwitchOpensTheDoorInItsOwnCopy(t *testing.T) {
	for name, text := range wiredMaps {
		one := mustLoad(t, text)
		received, err := Decode(one.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		for how, four := range map[string]*Level{
			"at once":  mustRepeat(t, one, 2, 2),
			"twice":    mustRepeat(t, mustRepeat(t, one, 2, 1), 1, 2),
			"received": mustRepeat(t, received, 2, 2),
		} {
			if diff := cmp.Diff(fourSwitches, wiring(four)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, how, diff)
			}
		}
		if diff := cmp.Diff(fourSwitches[:1], wiring(one)); diff != "" {
			t.Errorf("%s: the original changed (-want +got):\n%s", name, diff)
		}
	}
}

func TestAStoredLevelOfFormat2KeepsItsReferences(t *testing.T) {
	data, err := os.ReadFile("testdata/version2.level")
	if err != nil {
		t.Fatal(err)
	}
	one, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(fourSwitches, wiring(mustRepeat(t, one, 2, 2))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRepeatRefusesToRunOutOfIDs(t *testing.T) {
	_, err := mustLoad(t, objects(`<object id="3000000000"/>`)).Repeat(2, 1)
	if err == nil || !strings.Contains(err.Error(), "IDs reach 3000000000") {
		t.Errorf("got %v; want the highest ID named", err)
	}
}
