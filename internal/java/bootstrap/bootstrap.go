// Package bootstrap links the invokedynamic sites that javac emits, without running their bootstrap methods.
//
// javac compiles a lambda, a string concatenation, a record's methods and a pattern switch to invokedynamic. The first time
// that it runs, the JVM is to call a bootstrap method in the class library, which builds the site's target out of method
// handles. That loads and runs much of java.lang.invoke before a program has done anything. So for each such site this
// package spins (generates) a class with a static method that does what the target would. The cost is that it must know
// each of those bootstrap methods. A site that it refuses goes to the real one, where the class library has it.
//
// A spun class must be defined as a hidden class that has its caller's access rights, and in which the caller's name
// means the caller.
package bootstrap

import (
	"errors"
	"fmt"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// Target is the name of the static method of a spun class that stands for the site. It has the site's descriptor.
const Target = "site$"

// ErrUnknown reports a bootstrap method that is not one of javac's.
var ErrUnknown = errors.New("only the bootstrap methods that javac uses are supported")

const (
	object         = "java/lang/Object"
	objectType     = "Ljava/lang/Object;"
	stringClass    = "java/lang/String"
	stringType     = "Ljava/lang/String;"
	lambdaKind     = "Lambda"
	concatKind     = "Concat"
	spunClassFlags = classfile.Final | classfile.Super | classfile.Synthetic
)

// A Resolver answers questions about the classes that a call site names, by their descriptors. It keeps its own errors,
// after which its answers mean nothing.
type Resolver interface {
	// Strict reports whether the site's types are to be checked, which loads them.
	Strict() bool
	// HasConcatHelper reports whether the class library has [ConcatHelper].
	HasConcatHelper() bool
	IsInterface(descriptor string) bool
	IsSubtype(descriptor, super string) bool
	// Reveal returns the kind and the declaring class that MethodHandleInfo gives for a constant. They are those of
	// the member that it resolves to. The kind is 0 if it does not fit the member.
	Reveal(classfile.Handle) (kind classfile.RefKind, class string)
}

// site is a call site, and the class that is being spun for it. Its first error is sticky.
type site struct {
	classfile.Dynamic
	caller   *classfile.Class
	resolver Resolver
	params   []string
	result   string
	args     []int // the static arguments that are yet to be read
	class    string
	*classfile.Builder
	err error
}

// Spin returns the class file for the call site at index in caller's pool. The class is named after the caller, the
// kind of site and serial.
func Spin(caller *classfile.Class, index, serial int, resolver Resolver) ([]byte, error) {
	if caller.Pool.Tag(index) != classfile.TagInvokeDynamic {
		return nil, fmt.Errorf("constant %d is not a call site", index)
	}
	s := &site{Dynamic: caller.Pool.Dynamic(index), caller: caller, resolver: resolver}
	bootstrap := caller.Bootstraps[s.Bootstrap]
	s.args = bootstrap.Args
	s.params, s.result = s.parse(s.Descriptor)
	kind, spin := spinner(bootstrap.Method)
	if spin == nil {
		return nil, fmt.Errorf("%s.%s: %w", bootstrap.Method.Class, bootstrap.Method.Name, ErrUnknown)
	}
	s.class = fmt.Sprintf("%s$$%s$%d", caller.Name, kind, serial)
	spin(s)
	if len(s.args) > 0 {
		s.fail("%d static arguments too many", len(s.args))
	}
	var data []byte
	if s.err == nil {
		data, s.err = s.Bytes()
	}
	if s.err != nil {
		return nil, fmt.Errorf("%s.%s: %w", bootstrap.Method.Class, bootstrap.Method.Name, s.err)
	}
	return data, nil
}

// Knows reports whether the call site at index has one of javac's bootstrap methods.
func Knows(caller *classfile.Class, index int) bool { return kindAt(caller, index) != "" }

// Shareable reports whether all instructions that name the call site at index can use one class. A lambda's cannot,
// because its class and its identity show; nor can those of an unknown bootstrap method, which runs once for each.
func Shareable(caller *classfile.Class, index int) bool {
	return Knows(caller, index) && kindAt(caller, index) != lambdaKind
}

// Concatenates reports whether the call site at index joins strings.
func Concatenates(caller *classfile.Class, index int) bool {
	return kindAt(caller, index) == concatKind
}

func kindAt(caller *classfile.Class, index int) string {
	kind, _ := spinner(caller.Bootstraps[caller.Pool.Dynamic(index).Bootstrap].Method)
	return kind
}

func spinner(method classfile.Handle) (kind string, spin func(*site)) {
	switch method.Class + "." + method.Name {
	case "java/lang/invoke/LambdaMetafactory.metafactory":
		return lambdaKind, (*site).metafactory
	case "java/lang/invoke/LambdaMetafactory.altMetafactory":
		return lambdaKind, (*site).altMetafactory
	case "java/lang/invoke/StringConcatFactory.makeConcat":
		return concatKind, (*site).makeConcat
	case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants":
		return concatKind, (*site).makeConcatWithConstants
	case "java/lang/runtime/ObjectMethods.bootstrap":
		return "Record", (*site).objectMethod
	case "java/lang/runtime/SwitchBootstraps.typeSwitch":
		return "Switch", (*site).typeSwitch
	case "java/lang/runtime/SwitchBootstraps.enumSwitch":
		return "Switch", (*site).enumSwitch
	}
	return "", nil
}

func (s *site) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

func (s *site) parse(descriptor string) (params []string, result string) {
	params, result, err := bytecode.ParseMethod(descriptor)
	if err != nil {
		s.fail("%w", err)
		return nil, "V"
	}
	return params, result
}

// begin starts the class and its Target.
func (s *site) begin(interfaces ...string) *classfile.CodeBuilder {
	s.Builder = classfile.NewBuilder(spunClassFlags, s.class, object, interfaces...)
	return s.Method(classfile.Private|classfile.Static, Target, s.Descriptor)
}

// anyArg takes the next static argument and returns its index in the caller's pool.
func (s *site) anyArg() int {
	if len(s.args) == 0 {
		s.fail("too few static arguments")
		return 0
	}
	index := s.args[0]
	s.args = s.args[1:]
	return index
}

func (s *site) arg(tag classfile.Tag) int {
	index := s.anyArg()
	if got := s.caller.Pool.Tag(index); got != tag {
		s.fail("a static argument is of kind %v, not %v", got, tag)
		return 0
	}
	return index
}

func (s *site) textArg(tag classfile.Tag) string { return s.caller.Pool.Text(s.arg(tag)) }

func (s *site) intArg() int32 { return int32(s.caller.Pool.Bits(s.arg(classfile.TagInteger))) }

func (s *site) handleArg() classfile.Handle {
	h := s.caller.Pool.Handle(s.arg(classfile.TagMethodHandle))
	if s.err != nil || !h.Kind.IsField() {
		return h
	}
	if kind, _ := s.resolver.Reveal(h); kind != h.Kind {
		s.fail("the kind of a handle does not fit the field %s", h.Name)
	}
	return h
}

// typeOf returns what a method handle takes and gives.
func (s *site) typeOf(h classfile.Handle) (params []string, result string) {
	owner := classfile.Descriptor(h.Class)
	switch h.Kind {
	case classfile.RefGetField:
		return []string{owner}, h.Descriptor
	case classfile.RefGetStatic:
		return nil, h.Descriptor
	case classfile.RefPutField:
		return []string{owner, h.Descriptor}, "V"
	case classfile.RefPutStatic:
		return []string{h.Descriptor}, "V"
	}
	params, result = s.parse(h.Descriptor)
	switch h.Kind {
	case classfile.RefInvokeStatic:
		return params, result
	case classfile.RefNewInvokeSpecial:
		return params, owner
	}
	return append([]string{owner}, params...), result
}

// invoke does what a method handle does, to the operands that pushArgs pushes.
func (s *site) invoke(c *classfile.CodeBuilder, h classfile.Handle, pushArgs func()) {
	if h.Kind == classfile.RefNewInvokeSpecial {
		c.Type(bytecode.New, h.Class).Op(bytecode.Dup)
	}
	pushArgs()
	c.Indexed(h.Kind.Op(), s.Ref(h.Ref))
}

// locals returns the local that holds each parameter, given the first.
func locals(params []string, first int) []int {
	slots := make([]int, len(params))
	for i, param := range params {
		slots[i] = first
		first += bytecode.Slots(param)
	}
	return slots
}
