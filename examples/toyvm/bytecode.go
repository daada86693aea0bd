package main

// An op is the first of an instruction's four bytes. The others, a, b and c, name registers unless a comment says
// otherwise. A register holds a 64-bit integer or an array of them; programs are trusted not to mix the two up.
type op = byte

const (
	opConst  op = iota // a = the number b
	opAdd              // a = b + c
	opSub              // a = b - c
	opMul              // a = b * c
	opDiv              // a = b / c
	opLess             // if a < b, go to instruction number c
	opNew              // a = an array of b zeros
	opLoad             // a = b[c]
	opStore            // b[c] = a
	opCall             // a = function number b, called with the registers from c up
	opReturn           // return a
)

const instructionSize = 4

// A function gets its arguments in the first registers. The others start as zero.
type function struct {
	name              string
	params, registers int
	code              []byte
}

// demo has the functions that the command runs.
var demo = []function{
	{name: "fib", params: 1, registers: 4, code: []byte{
		opConst, 1, 2, 0,
		opLess, 0, 1, 8,
		opSub, 2, 0, 1,
		opCall, 2, 0, 2,
		opConst, 1, 1, 0,
		opSub, 3, 0, 1,
		opCall, 3, 0, 3,
		opAdd, 0, 2, 3,
		opReturn, 0, 0, 0, // 8
	}},
	// primes counts the primes below r0, which is more than 2: r1 is the sieve, r2 a candidate, r3 its multiple.
	{name: "primes", params: 1, registers: 8, code: []byte{
		opNew, 1, 0, 0,
		opConst, 2, 2, 0,
		opConst, 5, 1, 0,
		opLoad, 6, 1, 2, // 3
		opLess, 7, 6, 11,
		opAdd, 4, 4, 5,
		opMul, 3, 2, 2,
		opLess, 7, 5, 10,
		opStore, 5, 1, 3, // 8
		opAdd, 3, 3, 2,
		opLess, 3, 0, 8, // 10
		opAdd, 2, 2, 5, // 11
		opLess, 2, 0, 3,
		opReturn, 4, 0, 0,
	}},
	// share divides a hundred by the number of primes below r0, less r1.
	{name: "share", params: 2, registers: 3, code: []byte{
		opCall, 0, 1, 0,
		opSub, 0, 0, 1,
		opConst, 2, 100, 0,
		opDiv, 0, 2, 0,
		opReturn, 0, 0, 0,
	}},
}
