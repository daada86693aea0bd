//go:build linux && (amd64 || arm64)

package jni_test

import (
	"fmt"
	"log"

	"github.com/jitvm/jitvm/jni"
	"github.com/jitvm/jitvm/vm"
)

// This calls the C implementation of snappy through its Java binding. It needs a JDK and Debian's libsnappy-java.
func ExampleEnable() {
	home, err := vm.FindJDK()
	if err != nil {
		log.Fatal(err)
	}
	v, err := vm.New(vm.WithJDK(home), vm.WithFiles(), vm.WithClassPath("/usr/share/java/snappy-java.jar"), jni.Enable())
	if err != nil {
		log.Fatal(err)
	}
	defer v.Close()
	compress, err := vm.Func[func([]byte) ([]byte, error)](v, "org.xerial.snappy.Snappy.compress")
	if err != nil {
		log.Fatal(err)
	}
	packed, err := compress(make([]byte, 1000))
	fmt.Println(len(packed) < 100, err)
}
