package bytecode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Instr is one decoded instruction.
type Instr struct {
	Op       Op
	PC, Next int     // where it starts, and where the following instruction does
	Index    int     // a local or a constant pool index
	Value    int32   // a constant, iinc's delta, newarray's type or multianewarray's dimensions
	Target   int     // where a branch goes; a switch's default
	Switch   *Switch // the cases of a Lookupswitch
}

// Switch holds the cases of a switch, sorted by key.
type Switch struct {
	Keys    []int32
	Targets []int
}

// Handler is an entry of a method's exception table. It covers the positions from Start up to but excluding End.
// CatchType is a constant pool index, or 0 for any exception.
type Handler struct{ Start, End, Target, CatchType int }

// The codes that newarray accepts run from boolean to long.
const firstArrayType, lastArrayType = 4, 11

var errTruncated = errors.New("the code ends inside the instruction")

// A DecodeError is the error of Decode. It names the instruction at fault.
type DecodeError struct {
	Op  Op
	PC  int
	Err error
}

func (e *DecodeError) Error() string { return fmt.Sprintf("%v at %d: %v", e.Op, e.PC, e.Err) }

func (e *DecodeError) Unwrap() error { return e.Err }

// Decode returns the instructions of a method, after checking that each is whole and that every branch lands on one.
//
// Encodings of the same operation come back as one: xload_n, xstore_n and the wide forms as Iload, Istore and so on
// with an Index; iconst_n and bipush as Sipush with a Value; ldc_w as Ldc; goto_w and jsr_w as Goto and Jsr; and
// tableswitch as Lookupswitch.
func Decode(code []byte) ([]Instr, error) { return DecodeInto(nil, code) }

// DecodeInto is Decode, but overwrites buffer if that is large enough.
func DecodeInto(buffer []Instr, code []byte) ([]Instr, error) {
	instrs := slices.Grow(buffer[:0], len(code)*2/3+1)
	branches := false
	for r := (reader{code: code}); r.pos < len(code); {
		instrs = append(instrs, Instr{})
		in := &instrs[len(instrs)-1]
		in.PC, in.Op = r.pos, Op(code[r.pos])
		r.pos++
		err := r.operands(in)
		if r.truncated {
			err = errTruncated
		}
		if err != nil {
			return nil, &DecodeError{Op(code[in.PC]), in.PC, err}
		}
		in.Next = r.pos
		branches = branches || in.Op.IsBranch()
	}
	if branches {
		if err := checkTargets(instrs, len(code)); err != nil {
			return nil, err
		}
	}
	return instrs, nil
}

// shortCode is the size up to which the tables about a method stay off Go's heap.
const shortCode = 256

func checkTargets(instrs []Instr, size int) error {
	starts := append(make([]bool, 0, shortCode), make([]bool, size)...)
	for i := range instrs {
		starts[instrs[i].PC] = true
	}
	for i := range instrs {
		if !instrs[i].Op.IsBranch() {
			continue
		}
		for target := range instrs[i].targets {
			if target < 0 || target >= size || !starts[target] {
				return &DecodeError{instrs[i].Op, instrs[i].PC, fmt.Errorf("target %d is not an instruction", target)}
			}
		}
	}
	return nil
}

// targets yields every position that the instruction names.
func (in *Instr) targets(yield func(pc int) bool) {
	if !in.Op.IsBranch() || !yield(in.Target) || in.Switch == nil {
		return
	}
	for _, target := range in.Switch.Targets {
		if !yield(target) {
			return
		}
	}
}

// reader reads big-endian operands, and zeros past the end.
type reader struct {
	code      []byte
	pos       int
	truncated bool
}

func (r *reader) unsigned(size int) int {
	if r.pos+size > len(r.code) {
		r.truncated = true
		return 0
	}
	v := 0
	for _, b := range r.code[r.pos : r.pos+size] {
		v = v<<8 | int(b)
	}
	r.pos += size
	return v
}

func (r *reader) signed(size int) int32 {
	shift := 32 - 8*size
	return int32(r.unsigned(size)) << shift >> shift
}

func (op Op) hasWideForm() bool {
	return int(op) < len(ops) && (ops[op].format == local || ops[op].format == increment)
}

// operands reads what follows an opcode, and gives the instruction the one form that Decode returns.
func (r *reader) operands(in *Instr) error {
	width := 1
	if in.Op == Wide {
		in.Op = Op(r.unsigned(1))
		width = 2
		if !in.Op.hasWideForm() {
			return fmt.Errorf("%v has no wide form", in.Op)
		}
	}
	if int(in.Op) >= len(ops) {
		return errors.New("no such instruction")
	}
	switch ops[in.Op].format {
	case smallInt:
		in.Value = int32(in.Op) - int32(Iconst0)
		in.Op = Sipush
	case fixedLoad:
		in.Index = int(in.Op-Iload0) % 4
		in.Op = Iload + (in.Op-Iload0)/4
	case fixedStore:
		in.Index = int(in.Op-Istore0) % 4
		in.Op = Istore + (in.Op-Istore0)/4
	case byteValue:
		in.Value = r.signed(1)
		in.Op = Sipush
	case shortValue:
		in.Value = r.signed(2)
	case arrayType:
		in.Value = int32(r.unsigned(1))
		if in.Value < firstArrayType || in.Value > lastArrayType {
			return fmt.Errorf("no element type has the code %d", in.Value)
		}
	case local, bytePool:
		in.Index = r.unsigned(width)
	case increment:
		in.Index = r.unsigned(width)
		in.Value = r.signed(width)
	case pool:
		in.Index = r.unsigned(2)
		if in.Op == LdcW {
			in.Op = Ldc
		}
	case paddedPool:
		in.Index = r.unsigned(2)
		r.unsigned(2)
	case dimensions:
		in.Index = r.unsigned(2)
		in.Value = int32(r.unsigned(1))
		if in.Value == 0 {
			return errors.New("no dimensions")
		}
	case branch:
		in.Target = in.PC + int(r.signed(2))
	case farBranch:
		in.Target = in.PC + int(r.signed(4))
		in.Op = Goto + (in.Op - GotoW)
	case tableSwitch, lookupSwitch:
		return r.cases(in)
	}
	return nil
}

func (r *reader) cases(in *Instr) error {
	r.unsigned(-r.pos & 3) // the padding up to a multiple of four
	in.Target = in.PC + int(r.signed(4))
	dense := in.Op == Tableswitch
	first := r.signed(4) // a tableswitch's lowest key, or a lookupswitch's number of cases
	count, caseSize := int64(first), int64(8)
	if dense {
		count = int64(r.signed(4)) - int64(first) + 1
		caseSize = 4
	}
	if count < 0 || dense && count == 0 {
		return fmt.Errorf("%d cases", count)
	}
	if count*caseSize > int64(len(r.code)-r.pos) {
		return errTruncated
	}
	s := &Switch{Keys: make([]int32, count), Targets: make([]int, count)}
	for i := range s.Keys {
		if dense {
			s.Keys[i] = first + int32(i)
		} else {
			s.Keys[i] = r.signed(4)
		}
		if i > 0 && s.Keys[i] <= s.Keys[i-1] {
			return fmt.Errorf("key %d is out of order", s.Keys[i])
		}
		s.Targets[i] = in.PC + int(r.signed(4))
	}
	in.Op, in.Switch = Lookupswitch, s
	return nil
}

// String returns the mnemonic and the operands, with pool indexes marked by '#'.
func (in Instr) String() string {
	if int(in.Op) >= len(ops) {
		return in.Op.String()
	}
	switch ops[in.Op].format {
	case byteValue, shortValue:
		return fmt.Sprintf("%v %d", in.Op, in.Value)
	case arrayType:
		names := [...]string{"boolean", "char", "float", "double", "byte", "short", "int", "long"}
		if in.Value >= firstArrayType && in.Value <= lastArrayType {
			return fmt.Sprintf("%v %s", in.Op, names[in.Value-firstArrayType])
		}
	case local:
		return fmt.Sprintf("%v %d", in.Op, in.Index)
	case increment:
		return fmt.Sprintf("%v %d, %d", in.Op, in.Index, in.Value)
	case bytePool, pool, paddedPool:
		return fmt.Sprintf("%v #%d", in.Op, in.Index)
	case dimensions:
		return fmt.Sprintf("%v #%d, %d", in.Op, in.Index, in.Value)
	case branch, farBranch:
		return fmt.Sprintf("%v %d", in.Op, in.Target)
	case tableSwitch, lookupSwitch:
		var cases strings.Builder
		if in.Switch != nil {
			for i, key := range in.Switch.Keys {
				fmt.Fprintf(&cases, "%d: %d, ", key, in.Switch.Targets[i])
			}
		}
		return fmt.Sprintf("%v {%sdefault: %d}", in.Op, cases.String(), in.Target)
	}
	return in.Op.String()
}
