package schema_test

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
)

// forAll tries the same cases on each run, unless -rapid.seed asks for others.
func forAll(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
	}
	rapid.Check(t, property)
}

// often is forAll for a property that is quick to try.
func often(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	forAll(t, func(t *rapid.T) {
		for range 10 {
			property(t)
		}
	})
}

func compile(t *rapid.T, typ reflect.Type, use schema.Use) *schema.Type {
	table, err := schema.Compile(typ, use, schema.Options{Scale: 1, Revision: revision.Newest})
	if err != nil {
		t.Fatalf("%v: %v", typ, err)
	}
	return table
}

func tagged(field reflect.Type, tag string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "V", Type: field, Tag: reflect.StructTag(`net:"` + tag + `"`)}})
}

// requireSendable checks that a message carries a value of state, bit for bit.
func requireSendable(t *rapid.T, typ reflect.Type, use schema.Use, value unsafe.Pointer) {
	table := compile(t, typ, use)
	got := table.New()
	if err := table.Check(value); err != nil {
		t.Fatalf("%v as a message: %v", typ, err)
	}
	err := table.Decode(table.Encode(value), got)
	for i := range table.Fields {
		f := &table.Fields[i]
		if was, is := schema.Raw(f.Kind, unsafe.Add(value, f.Offset)), schema.Raw(f.Kind, unsafe.Add(got, f.Offset)); err != nil || was != is {
			t.Fatalf("%v: %s went from %#x to %#x, with %v", typ, f.Name, was, is, err)
		}
	}
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func integers[T integer](t *rapid.T) {
	draw := rapid.Make[T]()
	v, a, b := draw.Draw(t, "value"), draw.Draw(t, "a"), draw.Draw(t, "b")
	least, most := min(a, b), max(a, b)
	for tag, want := range map[string]T{
		"":                                       v,
		fmt.Sprint("min=", a):                    max(v, a),
		fmt.Sprint("max=", a):                    min(v, a),
		fmt.Sprint("min=", least, ",max=", most): max(least, min(most, v)),
	} {
		typ, got := tagged(reflect.TypeFor[T](), tag), v
		if err := compile(t, typ, schema.Request).Check(unsafe.Pointer(&got)); (err == nil) != (v == want) {
			t.Fatalf("%v under %q: Check gave %v", v, tag, err)
		}
		compile(t, typ, schema.Plain).Round(unsafe.Pointer(&got))
		if got != want {
			t.Fatalf("%v under %q became %v; want %v", v, tag, got, want)
		}
		requireSendable(t, typ, schema.Request, unsafe.Pointer(&got))
		requireSendable(t, typ, schema.Report, unsafe.Pointer(&got))
	}
}

func TestIntegersKeepEveryBitAndTheirRange(t *testing.T) {
	for _, property := range []func(*rapid.T){
		integers[int8], integers[int16], integers[int32], integers[int64], integers[uint8], integers[uint16], integers[uint32], integers[uint64],
	} {
		often(t, property)
	}
}

func anyFloat() *rapid.Generator[float64] {
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, math.Copysign(0, -1), 1<<52 + 1}
	return rapid.OneOf(rapid.Float64(), rapid.Float64Range(-100, 100), rapid.SampledFrom(odd))
}

func steppedFloats[T float32 | float64](t *rapid.T) {
	text := rapid.SampledFrom([]string{"1/65536", "1/127", "0.01", "0.3", "1", "8", "25"}).Draw(t, "step")
	exact, _ := new(big.Rat).SetString(text)
	step, _ := exact.Float64()
	tag, least, most := "step="+text, math.Inf(-1), math.Inf(1)
	if rapid.Bool().Draw(t, "ranged") {
		least = rapid.Float64Range(-1e9, 1e9).Draw(t, "min")
		most = least + step + rapid.Float64Range(0, 1e9).Draw(t, "width")
		tag += fmt.Sprint(",min=", least, ",max=", most)
	}
	typ, v := tagged(reflect.TypeFor[T](), tag), T(anyFloat().Draw(t, "value"))
	table, got := compile(t, typ, schema.Plain), v
	table.Round(unsafe.Pointer(&got))
	again := got
	table.Round(unsafe.Pointer(&again))

	// A T's own last place may be coarser than the step.
	own := math.Abs(float64(got)) * 2e-14
	if unsafe.Sizeof(v) == 4 {
		own = math.Abs(float64(got)) * 2e-7
	}
	own += step * 2e-9
	inside := float64(v) >= least+step && float64(v) <= most-step && math.Abs(float64(v)) < step*(1<<50)
	switch {
	case again != got:
		t.Fatalf("%v under %q became %v, and then %v", v, tag, got, again)
	case float64(got) < least-own || float64(got) > most+own:
		t.Fatalf("%v under %q became %v, outside its range", v, tag, got)
	case inside && math.Abs(float64(got)-float64(v)) > step/2+own:
		t.Fatalf("%v under %q became %v, which is not the nearest step", v, tag, got)
	}
	requireSendable(t, typ, schema.Request, unsafe.Pointer(&got))
	if err := table.Check(unsafe.Pointer(&v)); err != nil && float64(v) >= least && float64(v) <= most && math.Abs(float64(v)) < step*(1<<50) {
		t.Fatalf("%v is within %q, yet: %v", v, tag, err)
	}
}

func TestASteppedFloatGoesToTheNearestStepInItsRange(t *testing.T) {
	often(t, steppedFloats[float32])
	often(t, steppedFloats[float64])
}

func TestAnAngleWrapsAndStaysPut(t *testing.T) {
	often(t, func(t *rapid.T) {
		bits, v := rapid.IntRange(1, 32).Draw(t, "bits"), rapid.Float64Range(-1000, 1000).Draw(t, "angle")
		typ, got := tagged(reflect.TypeFor[float64](), fmt.Sprint("angle=", bits)), v
		compile(t, typ, schema.Plain).Round(unsafe.Pointer(&got))
		if off := math.Abs(math.Remainder(got-v, 2*math.Pi)); got < -math.Pi || got >= math.Pi || off > math.Pi/math.Exp2(float64(bits))+1e-12 {
			t.Fatalf("%v in %d bits became %v", v, bits, got)
		}
		requireSendable(t, typ, schema.Request, unsafe.Pointer(&got))
	})
}

func TestAReportHoldsAnyExactFloatAndAnyText(t *testing.T) {
	type news struct {
		Wide   float64
		Narrow float32
		Name   components.Text
	}
	often(t, func(t *rapid.T) {
		v := news{anyFloat().Draw(t, "wide"), float32(anyFloat().Draw(t, "narrow")), rapid.Make[components.Text]().Draw(t, "name")}
		requireSendable(t, reflect.TypeFor[news](), schema.Report, unsafe.Pointer(&v))
	})
}

func TestABlendLiesBetweenItsEnds(t *testing.T) {
	often(t, func(t *rapid.T) {
		a, b, fraction := anyFloat().Draw(t, "a"), anyFloat().Draw(t, "b"), rapid.Float64Range(0, 1).Draw(t, "fraction")
		got := a
		compile(t, reflect.TypeFor[float64](), schema.Plain).Blend(unsafe.Pointer(&got), unsafe.Pointer(&a), unsafe.Pointer(&b), fraction)
		between := got >= min(a, b) && got <= max(a, b)
		if kept := math.Float64bits(got) == math.Float64bits(a); !between && !kept {
			t.Fatalf("%v of the way from %v to %v is %v", fraction, a, b, got)
		}
	})
}

type (
	item struct {
		Level  uint8   `net:"min=1,max=9"`
		Weight float64 `net:"step=1/4,min=2,max=50"`
		Serial uint8   `net:"cut"`
	}
	pouch = components.List[item, [4]item]
	bag   struct {
		Loose   components.List[item, [64]item]
		Pouches components.List[pouch, [2]pouch]
		Label   components.Text `net:"min=1"`
	}
)

func anyItem(t *rapid.T) item {
	return item{rapid.Uint8().Draw(t, "level"), rapid.Float64Range(-10, 100).Draw(t, "weight"), 7}
}

func anyBag(t *rapid.T) (b bag) {
	for range rapid.IntRange(0, 64).Draw(t, "items") {
		b.Loose.Add(anyItem(t))
	}
	for slot := range b.Loose.All() {
		if rapid.Bool().Draw(t, "removed") {
			b.Loose.Remove(slot)
		}
	}
	for range rapid.IntRange(0, 2).Draw(t, "pouches") {
		var p pouch
		for range rapid.IntRange(0, 4).Draw(t, "inside") {
			p.Add(anyItem(t))
		}
		b.Pouches.Add(p)
	}
	b.Label = components.NewText(rapid.StringN(0, 8, -1).Draw(t, "label"))
	return b
}

// slots lists every slot of a bag, and whether it is in use.
func (b *bag) slots() (items []item, used []bool) {
	for i, it := range b.Loose.Slots {
		items, used = append(items, it), append(used, b.Loose.At(i) != nil)
	}
	for _, p := range b.Pouches.Slots {
		for i, it := range p.Slots {
			items, used = append(items, it), append(used, p.At(i) != nil)
		}
	}
	return items, used
}

func TestAListsItemsAreBoundedAndItsEmptySlotsStayZero(t *testing.T) {
	rapidLists(t, func(t *rapid.T, table *schema.Type) {
		was := anyBag(t)
		is := was
		table.Round(unsafe.Pointer(&is))
		before, _ := was.slots()
		after, used := is.slots()
		for i, got := range after {
			var want item
			if used[i] {
				want = item{max(1, min(9, before[i].Level)), max(2, min(50, math.Round(before[i].Weight*4)/4)), 7}
			}
			if got != want {
				t.Fatalf("slot %d went from %v to %v; want %v", i, before[i], got, want)
			}
		}
		if is.Loose.Used != was.Loose.Used || is.Label != was.Label {
			t.Fatalf("the list or the text changed: %x, %q", is.Loose.Used, is.Label)
		}
		requireSendable(t, table.Go, schema.Request, unsafe.Pointer(&is))
	})
}

func TestOnlyAnItemThatStaysIsBlendedOrSaidToChange(t *testing.T) {
	rapidLists(t, func(t *rapid.T, table *schema.Type) {
		a, b := anyBag(t), anyBag(t)
		table.Round(unsafe.Pointer(&a))
		table.Round(unsafe.Pointer(&b))
		drawn := b
		table.Blend(unsafe.Pointer(&drawn), unsafe.Pointer(&a), unsafe.Pointer(&b), 0.5)
		from, inA := a.slots()
		to, inB := b.slots()
		got, _ := drawn.slots()
		differing := 0
		for i, want := range to {
			if inA[i] && inB[i] {
				want.Weight = (from[i].Weight + to[i].Weight) / 2
			}
			if got[i] != want {
				t.Fatalf("slot %d, half way from %v to %v, is %v", i, from[i], to[i], got[i])
			}
			if i < 64 && from[i] != to[i] {
				differing++
			}
		}
		for change := range b.Loose.Changes(&a.Loose) {
			differing--
			if change.Old != from[change.Slot] || change.New != to[change.Slot] {
				t.Fatalf("got %+v; want from %v to %v", change, from[change.Slot], to[change.Slot])
			}
		}
		if differing != 0 || table.Equal(unsafe.Pointer(&a), unsafe.Pointer(&b)) != (a == b) {
			t.Fatalf("%d changes were missed, or Equal is wrong", differing)
		}
	})
}

func rapidLists(t *testing.T, property func(*rapid.T, *schema.Type)) {
	t.Helper()
	var table *schema.Type
	forAll(t, func(t *rapid.T) {
		if table == nil {
			table = compile(t, reflect.TypeFor[bag](), schema.Plain)
		}
		property(t, table)
	})
}
