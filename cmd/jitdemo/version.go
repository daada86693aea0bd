package main

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
)

func init() {
	register(command{name: "version", summary: "Print the version", example: "jitdemo version", setup: setupVersion})
}

func setupVersion(*flag.FlagSet) func([]string) error {
	return func(args []string) error {
		if len(args) > 0 {
			return usagef("version takes no arguments")
		}
		version := "(unknown)"
		if info, ok := debug.ReadBuildInfo(); ok {
			version = info.Main.Version
		}
		_, err := fmt.Printf("jitdemo %s %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return err
	}
}
