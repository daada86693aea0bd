package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/jit"
	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func init() {
	register(command{
		name: "disasm", operands: "[flags] Class.method [args]",
		summary: "Show a method's bytecode beside its machine code; with arguments, call it first for a profile",
		example: "jitdemo disasm -arch arm64 java.lang.String.hashCode", setup: setupDisasm,
	})
}

// archFlag defines -arch.
func archFlag(flags *flag.FlagSet) *asm.Arch {
	arch, _ := asm.Host()
	flags.Func("arch", "`target`: amd64 or arm64 (default this machine's)", func(text string) error {
		switch strings.ToLower(text) {
		case "amd64", "x86_64", "x86-64":
			arch = asm.AMD64
		case "arm64", "aarch64":
			arch = asm.ARM64
		default:
			return errors.New("the targets are amd64 and arm64")
		}
		return nil
	})
	return &arch
}

var errNoCompiler = errors.New("this platform has no compiler")

func setupDisasm(flags *flag.FlagSet) func([]string) error {
	m, arch := newMachine(flags), archFlag(flags)
	passes := flags.Bool("ssa", false, "also show the compiler's form after each pass that changes it")
	return func(args []string) error {
		if len(args) == 0 {
			return usagef("no method to show")
		}
		return m.run(func(ctx context.Context, v *vm.VM) error {
			methods, err := methodsToShow(ctx, v, args[0], args[1:])
			if err != nil {
				return err
			}
			out := bufio.NewWriter(os.Stdout)
			compiler := v.Compiler()
			if *passes {
				compiler = explainer{out}
			}
			for _, method := range methods {
				c, err := v.Runtime().Translate(compiler, vmiface.Request{Method: method, Arch: *arch, Positions: true})
				if err != nil {
					return errors.Join(out.Flush(), err)
				}
				printListing(out, method, c)
			}
			return out.Flush()
		})
	}
}

// An explainer is the built-in compiler, printing its passes.
type explainer struct{ io.Writer }

func (e explainer) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	return jit.Explain(req, e)
}

// methodsToShow returns the linked methods that have a name and bytecode.
func methodsToShow(ctx context.Context, v *vm.VM, name string, args []string) ([]*vmiface.Method, error) {
	if v.Compiler() == nil {
		return nil, errNoCompiler
	}
	methods, err := v.Methods(ctx, name)
	if err != nil {
		return nil, err
	}
	methods = slices.DeleteFunc(slices.Clone(methods), func(m *vmiface.Method) bool { return m.Bytecode() == nil })
	if len(methods) == 0 {
		return nil, fmt.Errorf("%s has no bytecode: it is native or abstract", name)
	}
	if len(args) > 0 {
		if _, err := v.Eval(ctx, name, args...); err != nil {
			return nil, printException(err)
		}
	}
	for _, m := range methods {
		if err := v.Link(ctx, m); err != nil {
			return nil, err
		}
	}
	return methods, nil
}

const bytecodeColumn = 48

// printListing prints the bytecode, and then the machine code with the instruction that each stretch came from.
func printListing(w io.Writer, m *vmiface.Method, c *vmiface.Compilation) {
	fmt.Fprintf(w, "%s: %d bytes of bytecode, %d of %v code\n\n", methodName(m)+m.Descriptor(), len(m.Bytecode()), len(c.Code.Bytes), c.Code.Arch)
	texts := map[vmiface.Position]string{}
	for _, in := range describeBytecode(m, texts) {
		fmt.Fprintf(w, "  %s\n", texts[vmiface.Position{Method: m, PC: in.PC}])
	}
	fmt.Fprintln(w)
	routines, positions := routineNames(m.Class().Runtime()), c.Positions
	var shown vmiface.Position
	for _, line := range c.Code.Disassemble(0) {
		at, source := shown, ""
		for ; len(positions) > 0 && positions[0].Offset <= line.Offset; positions = positions[1:] {
			at = positions[0].Position
		}
		if at != shown && at.Method != nil {
			if texts[at] == "" {
				describeBytecode(at.Method, texts)
			}
			if shown, source = at, texts[at]; at.Method != m {
				source = "     " + methodName(at.Method) + " " + strings.TrimSpace(source)
			}
		}
		if len([]rune(source)) > bytecodeColumn {
			fmt.Fprintf(w, "  %s\n", source)
			source = ""
		}
		fmt.Fprintf(w, "  %-*s +0x%04x  %s\n", bytecodeColumn, source, line.Offset, routines.Replace(line.Text))
	}
	fmt.Fprintln(w)
}

func methodName(m *vmiface.Method) string { return oneLine(loader.Name(m.Class()) + "." + m.Name()) }

// describeBytecode adds the text of each of a method's instructions, and returns them.
func describeBytecode(m *vmiface.Method, texts map[vmiface.Position]string) []bytecode.Instr {
	instrs, _ := bytecode.Decode(m.Bytecode()) // it has been compiled
	for _, in := range instrs {
		texts[vmiface.Position{Method: m, PC: in.PC}] = oneLine(fmt.Sprintf("%4d %s", in.PC, describeInstr(m, in)))
	}
	return instrs
}

func describeInstr(m *vmiface.Method, in bytecode.Instr) string {
	if !strings.Contains(in.String(), "#") {
		return in.String()
	}
	entry, pool := m.Class().Pool().Entry(in.Index), loader.Of(m.Class()).File.Pool
	operand := entry.Text
	switch entry.Tag {
	case vmiface.TagField, vmiface.TagMethod, vmiface.TagInterfaceMethod:
		ref := pool.Ref(in.Index)
		operand = ref.Class[strings.LastIndexByte(ref.Class, '/')+1:] + "." + ref.Name
	case vmiface.TagInvokeDynamic, vmiface.TagDynamic:
		operand = pool.Dynamic(in.Index).Name
	case vmiface.TagString:
		operand = fmt.Sprintf("%.40q", entry.Text)
	case vmiface.TagInteger:
		operand = fmt.Sprint(entry.Value.Int())
	case vmiface.TagLong:
		operand = fmt.Sprint(entry.Value.Long())
	case vmiface.TagFloat:
		operand = fmt.Sprint(entry.Value.Float())
	case vmiface.TagDouble:
		operand = fmt.Sprint(entry.Value.Double())
	}
	return in.Op.String() + " " + operand
}

// routineNames replaces the routines' addresses with their names.
func routineNames(rt *vmiface.Runtime) *strings.Replacer {
	var pairs []string
	for id := range routine.Count {
		if at := rt.Routine(id); at != 0 {
			pairs = append(pairs, "0x"+strconv.FormatUint(uint64(at), 16), id.String())
		}
	}
	return strings.NewReplacer(pairs...)
}
