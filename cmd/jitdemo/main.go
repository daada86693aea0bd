// Jitdemo runs Java bytecode on jitvm, and shows what its compiler makes of it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/vm"
)

// A command is one of jitdemo's. Each has a file, which registers it.
type command struct {
	name     string
	operands string // what follows the flags
	summary  string
	example  string
	// likeJava has the command take argument files, options from the environment, and HotSpot's tuning flags.
	likeJava bool
	// setup defines the flags, and returns what runs once they are parsed.
	setup func(flags *flag.FlagSet) func(args []string) error
}

var commands = map[string]command{}

func register(c command) { commands[c.name] = c }

// The exit statuses that are not the program's own.
const (
	statusFailure = 1
	statusUsage   = 2
	statusTimeout = 124
)

// A usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported is a failure of which the user has been told.
var errReported = errors.New("failed")

func main() {
	paceGoCollector(os.Args[1:])
	os.Exit(dispatch(os.Args[1:]))
}

func dispatch(args []string) int {
	if len(args) == 0 {
		printOverview(os.Stderr)
		return statusUsage
	}
	name := args[0]
	args = args[1:]
	switch strings.TrimLeft(name, "-") {
	case "h", "help", "?":
		if len(args) == 0 {
			printOverview(os.Stdout)
			return 0
		}
		name = args[0]
		args = []string{"-h"}
	case "version":
		name = "version"
	}
	c, ok := commands[name]
	if !ok {
		fmt.Fprintf(os.Stderr, "jitdemo: %q is not a command; the commands are %s\n", name, strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
		return statusUsage
	}
	return c.report(c.execute(args))
}

func (c command) execute(args []string) error {
	usedVariables, err := c.attempt(args, c.likeJava)
	if _, failed := errors.AsType[startError](err); failed && usedVariables {
		note("%v; starting again without the options from the environment", err)
		_, err = c.attempt(args, false)
	}
	return err
}

func (c command) attempt(args []string, readVariables bool) (usedVariables bool, err error) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	body := c.setup(flags)
	line := commandLine{flags: flags, likeJava: c.likeJava}
	usedVariables = readVariables && line.readVariables()
	operands, err := line.parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		c.printHelp(os.Stdout, flags)
		return false, nil
	case err != nil:
		return false, err
	}
	line.noteTuning()
	return usedVariables, line.explain(body(operands), operands)
}

// report tells the user of a command's outcome, and returns the exit status.
func (c command) report(err error) int {
	if exit, ok := errors.AsType[*vm.ExitError](err); ok {
		return exit.Status
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return statusFailure
	}
	fmt.Fprintf(os.Stderr, "jitdemo: %s\n", oneLine(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "usage: %s\n\"jitdemo %s -h\" lists the flags.\n", c.synopsis(), c.name)
		return statusUsage
	}
	if errors.Is(err, errTimeout) {
		return statusTimeout
	}
	return statusFailure
}

// oneLine keeps what a file or an argument put into a message from acting on a terminal.
func oneLine(text string) string {
	if strings.Contains(text, "\ngoroutine ") {
		return text // a fault of our own, with its trace
	}
	return strings.Map(func(c rune) rune {
		if c < ' ' || c >= 0x7f && c < 0xa0 {
			return ' '
		}
		return c
	}, text)
}

func (c command) synopsis() string { return strings.TrimSpace("jitdemo " + c.name + " " + c.operands) }

func (c command) printHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "%s.\n\nUsage:\n  %s\n\nExample:\n  %s\n", c.summary, c.synopsis(), c.example)
	var list strings.Builder
	flags.SetOutput(&list)
	flags.PrintDefaults()
	if list.Len() > 0 {
		fmt.Fprintf(w, "\nFlags:\n%s", &list)
	}
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, "jitdemo runs Java bytecode, and compiles it to machine code, in pure Go.\n\nCommands:\n")
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		fmt.Fprintf(w, "  %-8s %s\n", name, commands[name].summary)
	}
	fmt.Fprint(w, "\nExample:\n  jitdemo run -cp classes Main\n\n\"jitdemo COMMAND -h\" lists a command's flags.\n")
}
