// Package fusing has one case in each exported function, for vet and the arm64 compiler to judge.
package fusing

type (
	vec    struct{ X, Y float64 }
	metres float64
)

func mul(x, y float64) float64              { return x * y }
func rounded(x, y float64) float64          { return float64(x * y) }
func add(x, y float64) float64              { return x + y }
func both(x, y float64) (a, b float64)      { return x, x * y }
func (v vec) scale(k float64) vec           { return vec{v.X * k, v.Y * k} }
func (v vec) plus(w vec) vec                { return vec{v.X + w.X, v.Y + w.Y} }
func (v *vec) shrink(k float64)             { v.X *= k }
func times[T ~float32 | ~float64](x, y T) T { return x * y }

//go:noinline
func apart(x, y float64) float64 { return x * y }

func Sum(x, y, z float64) float64           { return x*y + z }
func Difference(x, y, z float64) float64    { return z - x*y }
func Negated(x, y, z float64) float64       { return -(x * y) + z }
func Single(x, y, z float32) float32        { return x*y + z }
func Named(x, y, z metres) metres           { return x*y + z }
func Constant(x, z float64) float64         { return x*0.3 + z }
func Half(x, z float64) float64             { return x*0.5 + z }
func Compound(x, y, z float64) float64      { z += x * y; return z }
func Increment(x, y float64) float64        { x *= y; x++; return x }
func Variable(x, y, z float64) float64      { p := x * y; return p + z }
func Declared(x, y, z float64) float64      { var p = x * y; return p + z }
func Field(x, y, z float64) float64         { v := vec{Y: x * y}; return v.Y + z }
func Element(x, y, z float64) float64       { a := [1]float64{x * y}; return a[0] + z }
func Pointer(v *vec, k float64)             { v.X *= k; v.Y += v.X }
func Returned(x, y, z float64) float64      { return mul(x, y) + z }
func Passed(x, y, z float64) float64        { return add(x*y, z) }
func Second(x, y, z float64) float64        { _, p := both(x, y); return p + z }
func Methods(v, w vec, k float64) vec       { return v.plus(w.scale(k)) }
func Mutated(v *vec, k float64) float64     { v.shrink(k); return v.X + k }
func Generic(x, y, z float64) float64       { return times(x, y) + z }
func Closure(x, y, z float64) float64       { f := func() float64 { return x * y }; return f() + z }
func Complex(x, y complex128) complex128    { return x * y }
func OneOfTwo(x, y, z float64) float64      { return float64(x*y) + y*z }
func WholeSum(x, y, z float64) float64      { return float64(x*y + z) }
func Converted(x, y, z float64) float64     { return float64(x*y) + z }
func ToNamed(x, y float64, z metres) metres { return metres(x*y) + z }
func Later(x, y, z float64) float64         { p := x * y; return float64(p) + z }
func Rounded(x, y, z float64) float64       { return rounded(x, y) + z }
func NotInlined(x, y, z float64) float64    { return apart(x, y) + z }
func Overwritten(x, y, z float64) float64   { p := x * y; p = p / z; return p + z }
func OtherField(x, y, z float64) float64    { v := vec{x, x * y}; return v.X + z }
func First(x, y, z float64) float64         { p, _ := both(x, y); return p + z }
func Quotient(x, y, z float64) float64      { return x*y/z + z }
func SumFirst(x, y, z float64) float64      { return (x + y) * z }
func Doubled(x, z float64) float64          { return 2*x + z }
func Folded(z float64) float64              { return 0.3*7 + z }
func Integers(x, y, z int) int              { return x*y + z }
func Smaller(x, y, z float64) float64       { return min(x*y, z) + z }

// Halved fuses, as a product with 0.5. That product is exact, so vet lets a division pass.
func Halved(x, z float64) float64 { return x/2 + z }
