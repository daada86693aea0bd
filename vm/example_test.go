package vm_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/jitvm/jitvm/vm"
)

func Example() {
	v, err := vm.New()
	if err != nil {
		log.Fatal(err)
	}
	defer v.Close()
	parse, err := vm.Func[func(string, int) (int64, error)](v, "java.lang.Long.parseLong")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parse("ff", 16))
	_, err = parse("ff", 10)
	if e, ok := errors.AsType[*vm.Exception](err); ok {
		fmt.Println(e.Class)
	}
	// Output:
	// 255 <nil>
	// java.lang.NumberFormatException
}

// A Go function serves as a Java interface, here a Comparator.
func ExampleFunc_callback() {
	v, err := vm.New()
	if err != nil {
		log.Fatal(err)
	}
	defer v.Close()
	sort, err := vm.Func[func([]string, func(a, b string) int) error](v, "java.util.Arrays.sort")
	if err != nil {
		log.Fatal(err)
	}
	words := []string{"three", "one", "four"}
	err = sort(words, func(a, b string) int { return len(a) - len(b) })
	fmt.Println(words, err)
	// Output: [one four three] <nil>
}
