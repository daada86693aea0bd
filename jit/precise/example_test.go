package precise_test

import (
	"fmt"
	"math"

	"github.com/jitvm/jitvm/jit/precise"
)

func Example() {
	fmt.Println(precise.Pow(32, 0.2), precise.Exp(1) == math.E, precise.Log(math.E), precise.Log10(1000))
	fmt.Println(precise.Sin(math.Pi), precise.Cos(math.Pi), precise.Tan(1))
	// Output:
	// 2 true 1 3
	// 1.2246467991473532e-16 -1 1.5574077246549023
}
