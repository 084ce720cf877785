package level

import (
	"testing"

	"github.com/foretick/foretick/geom"
)

func TestWhatIsSolid(t *testing.T) {
	const square = ` x="10" y="10" width="20" height="20"`
	// Tile 1 is solid in the left half of its top quarter, and tile 2 all over.
	const set = `<tileset firstgid="1" tilewidth="10" tileheight="10" columns="2">
		<tile id="0"><objectgroup><object width="5" height="2.5"/></objectgroup></tile><tile id="1" type="cover"/></tileset>`
	cells := func(attributes, inner, csv string) string {
		return tmx(set + `<layer width="3" height="1" ` + attributes + `>` + inner + `<data encoding="csv">` + csv + `</data></layer>`)
	}
	// Each probe is a place and the height of what is there.
	for text, probes := range map[string][][3]float64{
		objects(`<object type="wall"` + square + `/>`):                                            {{2, 2, 3}, {3.1, 2, 0}},
		objects(`<object type="step"` + square + `/>`):                                            {{2, 2, 0.25}},
		objects(`<object` + square + `/>`):                                                        {{2, 2, 0}},
		objects(`<object` + square + `>` + property("height", "0.7") + `</object>`):               {{2, 2, 0.7}},
		objects(`<object type="door"` + square + `>` + property("height", "2") + `</object>`):     {{2, 2, 0}},
		objects(`<object type="cover"` + square + `>` + property("elevation", "2") + `</object>`): {{2, 2, 3}},
		objects(`<object type="wall"` + square + `><ellipse/></object>`):                          {{2, 2.95, 3}, {1.2, 1.2, 0}},
		objects(`<object type="wall" width="40" height="20"><ellipse/></object>`):                 {{3.9, 1, 3}, {0.3, 0.3, 0}},
		objects(`<object type="wall" width="60" height="20"><capsule/></object>`):                 {{1.1, 0.05, 3}, {5.9, 1, 3}, {0.2, 0.2, 0}, {5.8, 1.8, 0}},
		objects(`<object type="wall" width="20" height="60"><capsule/></object>`):                 {{0.05, 1.1, 3}, {1, 5.9, 3}, {1.8, 0.2, 0}},
		objects(`<object type="wall" rotation="45"` + square + `/>`):                              {{1, 3.7, 3}, {2.5, 1.5, 0}},
		objects(`<object type="wall"><polyline points="10,10 50,10 50,50"/></object>`):            {{3, 1, 3}, {5, 3, 3}, {4, 2, 0}},
		objects(`<object type="wall"><polygon points="0,0 0,30 10,30 10,10 20,10 20,30 30,30 30,0"/></object>`): {
			{0.5, 2, 3}, {2.5, 2, 3}, {1.5, 0.5, 3}, {1.5, 2, 0},
		},
		objects(`<object type="wall"><polygon points="0,0 40,40 40,0 0,40 0,20"/></object>`): {{0.5, 1.5, 3}, {3.5, 1.5, 3}, {2, 0.5, 0}},
		cells("", "", "1,2,3"):                            {{0.4, 0.1, 3}, {0.6, 0.1, 0}, {1.5, 0.5, 1}, {2.5, 0.5, 0}},
		cells(`class="wall"`, "", "3,0,3"):                {{0.5, 0.5, 3}, {1.5, 0.5, 0}, {2.5, 0.5, 3}},
		cells(`offsety="10"`, "", "2,2,0"):                {{1.5, 0.5, 0}, {1.5, 1.5, 1}},
		cells("", property("solid", "false"), "1,2,3"):    {{0.4, 0.1, 0}, {1.5, 0.5, 0}},
		cells("", "", "2147483649,1073741825,2684354561"): {{0.6, 0.1, 3}, {0.4, 0.1, 0}, {1.4, 0.9, 3}, {2.9, 0.4, 3}, {2.6, 0.1, 0}},
		tmx(set + `<objectgroup><object gid="2147483649" y="40" width="40" height="40"/></objectgroup>`): {{3, 0.9, 3}, {1, 0.9, 0}, {3, 1.1, 0}},
	} {
		l := mustLoad(t, text)
		for _, p := range probes {
			if hit, _ := l.Ray(xy(p[0], p[1]).WithZ(16), geom.Vec3{Z: -32}); hit.Point.Dist(xy(p[0], p[1]).WithZ(p[2])) > 1e-9 {
				t.Errorf("%s\nhit %v; want %v", text, hit.Point, p)
			}
		}
	}
}
