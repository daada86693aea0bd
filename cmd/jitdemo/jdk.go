package main

import (
	"errors"
	"fmt"

	"github.com/jitvm/jitvm/vm"
)

// findJDK returns the home directory that -jdk asks for, which is empty for the embedded core.
func findJDK(choice string) (string, error) {
	switch choice {
	case "none":
		return "", nil
	case "auto":
		home, err := vm.FindJDK()
		if err != nil && !errors.Is(err, vm.ErrNoJDK) {
			return "", fmt.Errorf("%w (-jdk DIR or -jdk none)", err)
		}
		return home, nil
	}
	return choice, nil
}
