package shrink

import "iter"

// The opcodes that have operands, of those that Go uses.
const (
	block, loop, ifThen     = 0x02, 0x03, 0x04
	branch, branchIf        = 0x0c, 0x0d
	branchTable             = 0x0e
	call, callIndirect      = 0x10, 0x11
	firstVariable           = 0x20
	lastVariable            = 0x24
	firstAccess, lastAccess = 0x28, 0x3e
	memorySize, memoryGrow  = 0x3f, 0x40
	i64Const                = 0x42
	f32Const, f64Const      = 0x43, 0x44
	firstNumeric            = 0x45
	lastNumeric             = 0xc4

	// This one is followed by a second.
	extended               = 0xfc
	lastSaturating         = 7
	memoryCopy, memoryFill = 10, 11
)

// locals is the start of a function's body, which declares them.
func locals(body []byte) []byte {
	rest := body
	skipNumbers(&rest, 2*number(&rest))
	return body[:len(body)-len(rest)]
}

// instructions yields each that follows, with its operands.
func instructions(body []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for code := body[len(locals(body)):]; len(code) > 0; {
			rest := code[1:]
			skipOperands(code[0], &rest)
			if !yield(code[:len(code)-len(rest)]) {
				return
			}
			code = rest
		}
	}
}

// skipNumbers passes over some, signed or not.
func skipNumbers(b *[]byte, n int) {
	for ; n > 0; *b = (*b)[1:] {
		if (*b)[0] < 0x80 {
			n--
		}
	}
}

func skipOperands(op byte, b *[]byte) {
	const unreachable, nop, orElse, ret, drop, choose = 0x00, 0x01, 0x05, 0x0f, 0x1a, 0x1b
	switch op {
	case unreachable, nop, orElse, end, ret, drop, choose:
	case block, loop, ifThen, branch, branchIf, call, memorySize, memoryGrow, i32Const, i64Const:
		skipNumbers(b, 1)
	case branchTable:
		skipNumbers(b, number(b)+1)
	case callIndirect:
		skipNumbers(b, 2)
	case f32Const:
		*b = (*b)[4:]
	case f64Const:
		*b = (*b)[8:]
	case extended:
		skipNumbers(b, extendedOperands(number(b)))
	default:
		skipNumbers(b, rangedOperands(op))
	}
}

func rangedOperands(op byte) int {
	switch {
	case op >= firstVariable && op <= lastVariable:
		return 1
	case op >= firstAccess && op <= lastAccess:
		return 2
	case op >= firstNumeric && op <= lastNumeric:
		return 0
	}
	panic(errUnknown)
}

func extendedOperands(op int) int {
	switch {
	case op <= lastSaturating:
		return 0
	case op == memoryCopy:
		return 2
	case op == memoryFill:
		return 1
	}
	panic(errUnknown)
}
