// Embed calls a Java library that is built into the program, and lets it call back.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/jitvm/jitvm/vm"
)

//go:embed pricing.jar
var jars embed.FS

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	v, err := vm.New(vm.WithClassPathFS(jars, "pricing.jar"), vm.WithMaxHeap(64<<20))
	if err != nil {
		return err
	}
	defer v.Close()
	if err := shop(v); err != nil {
		return err
	}
	return countWays(v)
}

var errNotSold = errors.New("not sold here")

func price(item string) (int64, error) {
	if cents, ok := map[string]int64{"tea": 350, "scone": 275}[item]; ok {
		return cents, nil
	}
	return 0, fmt.Errorf("%s: %w", item, errNotSold)
}

// shop uses a constructor, instance methods, a callback and errors in both directions.
func shop(v *vm.VM) error {
	newCart, err1 := vm.Func[func(func(string) (int64, error)) (*vm.Object, error)](v, "Cart.new")
	add, err2 := vm.Func[func(*vm.Object, string, int) error](v, "Cart.add")
	total, err3 := vm.Func[func(*vm.Object) (int64, error)](v, "Cart.total")
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	cart, err := newCart(price)
	if err != nil {
		return err
	}
	if err := errors.Join(add(cart, "tea", 2), add(cart, "scone", 1)); err != nil {
		return err
	}
	if e, ok := errors.AsType[*vm.Exception](add(cart, "tea", -1)); ok {
		fmt.Printf("Java threw %v, at %s\n", e, e.Stack[0])
	}
	if err := add(cart, "coffee", 1); errors.Is(err, errNotSold) {
		fmt.Println("Go's error came back through Java:", errors.Unwrap(err))
	}
	cents, err := total(cart)
	fmt.Println("The total is", cents)
	return err
}

// countWays passes a slice, and stops a call that would take hours.
func countWays(v *vm.VM) error {
	ways, err := vm.Func[func(context.Context, int, []int32) (int64, error)](v, "Cart.ways")
	if err != nil {
		return err
	}
	coins := []int32{100, 50, 20, 10, 5, 2, 1}
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	_, err = ways(ctx, 5000, coins)
	fmt.Println("Ways to pay 5000:", err)

	n, err := ways(context.Background(), 100, coins)
	fmt.Println("Ways to pay 100:", n)
	return err
}
