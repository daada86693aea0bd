package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/bundle"
	"github.com/jitvm/jitvm/internal/java/bundle/warm"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/vm"
)

func init() {
	register(command{
		name: "bundle", operands: "-o FILE [flags] [Main [args]]",
		summary: "Make one file of a class path and the class library that it needs",
		example: "jitdemo bundle -o app.jitvm -cp 'classes:lib/*' com.example.Main typical-input.txt",
		setup:   setupBundle,
	})
}

func setupBundle(flags *flag.FlagSet) func([]string) error {
	m := newMachine(flags)
	output := flags.String("o", "", "the `file` to write")
	noCache := flags.Bool("no-cache", false, "leave out the start-up cache, so that equal inputs give equal files")
	var recipe bundle.Recipe
	flags.Func("modules", "`list` of modules to add to those that the class path is seen to need", appendList(&recipe.Modules))
	flags.Func("exclude", "`list` of modules, and of the file names of jars, to leave out", appendList(&recipe.Exclude))
	return func(args []string) error {
		switch {
		case *output == "":
			return usagef("name the file to write with -o")
		case m.bundle != "":
			return usagef("a bundle is made from a JDK, and not from another bundle")
		case *noCache && len(args) > 0:
			return usagef("a training run of %s would fill the cache, which -no-cache leaves out", args[0])
		}
		return writeAtomically(*output, func() ([]byte, error) {
			draft, err := m.draft(recipe)
			if err == nil && !*noCache {
				err = m.fillCache(draft, args)
			}
			if err != nil {
				return nil, err
			}
			data, err := draft.Bytes()
			printParts(*output, len(data), draft.Parts())
			return data, err
		})
	}
}

// appendList reads names that commas or spaces separate.
func appendList(to *[]string) func(string) error {
	return func(text string) error {
		*to = append(*to, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		return nil
	}
}

func (m *machine) draft(recipe bundle.Recipe) (*bundle.Draft, error) {
	home, err := findJDK(m.jdk)
	if err == nil && home == "" && m.jdk != "none" {
		err = fmt.Errorf("%w (-jdk DIR, or -jdk none for the embedded core)", vm.ErrNoJDK)
	}
	if err == nil && home != "" {
		recipe.JDK, err = jdk.Open(home)
	}
	if err != nil {
		return nil, err
	}
	recipe.ClassPath = m.classPath // and not the whole working directory by default
	var packing *progress
	var started sync.Once
	recipe.Progress = func(_, total int) {
		started.Do(func() {
			packing = newProgress(os.Stderr, total, "chunks")
			packing.println(fmt.Sprintf("packing the class library of JDK %d", recipe.JDK.Release))
		})
		packing.advance()
	}
	draft, err := bundle.Make(recipe)
	if packing != nil {
		packing.clear()
	}
	return draft, err
}

// fillCache starts the bundle's library and saves it, and then runs the program, if one is named, or else an empty VM.
func (m *machine) fillCache(draft *bundle.Draft, program []string) error {
	b, err := m.useDraft(draft)
	if err != nil {
		return err
	}
	if b.JDK() == nil {
		return m.train(program, func(*vm.VM) {})
	}
	heap, err := warm.Boot(b)
	if err != nil {
		return fmt.Errorf("no start-up cache can be made, and -no-cache leaves it out: %w", err)
	}
	if err := draft.SetCache(b, heap, ""); err != nil {
		return err
	}
	b, err = m.useDraft(draft)
	if err != nil {
		return err
	}
	var plan ahead.Plan
	if err := m.train(program, func(v *vm.VM) { plan = warm.Learn(v.Runtime(), b) }); err != nil {
		return err
	}
	return draft.SetCache(b, heap, plan)
}

// useDraft has the machine run on a bundle as it stands.
func (m *machine) useDraft(draft *bundle.Draft) (*bundle.Bundle, error) {
	data, err := draft.Bytes()
	if err != nil {
		return nil, err
	}
	m.bundleData, m.classPath = string(data), nil
	return bundle.Open(m.bundleData)
}

func (m *machine) train(program []string, learn func(*vm.VM)) error {
	m.watchers = append(m.watchers, func(v *vm.VM) (finish func() error, err error) {
		return func() error {
			learn(v)
			return nil
		}, nil
	})
	err := m.run(func(ctx context.Context, v *vm.VM) error {
		if len(program) == 0 {
			return nil
		}
		fmt.Fprintf(os.Stderr, "training with %s\n", oneLine(program[0]))
		return v.RunMain(ctx, strings.TrimSuffix(program[0], ".class"), program[1:])
	})
	exit, exited := errors.AsType[*vm.ExitError](err)
	if err == nil || exited && exit.Status == 0 {
		return nil
	}
	return fmt.Errorf("the training run failed, so no bundle is written: %v", err)
}

func printParts(name string, total int, parts []bundle.Part) {
	line := func(size int, what string) {
		fmt.Fprintf(os.Stderr, "%7.2f MB  %s\n", float64(size)/1e6, oneLine(what))
	}
	for _, part := range parts {
		line(part.Size, part.Name)
	}
	line(total, "in all, in "+name)
}

// writeAtomically leaves a file as it was unless all goes well.
func writeAtomically(name string, produce func() ([]byte, error)) error {
	if _, err := os.Stat(filepath.Dir(name)); err != nil { // before the work, and not after it
		return err
	}
	data, err := produce()
	if err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(name), ".*"+bundle.Extension)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := errors.Join(err, temporary.Chmod(0o644), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), name)
}
