package main

import "github.com/jitvm/jitvm/vmiface"

// Interpret keeps the registers in a frame's slots, where the collector finds the arrays.
func (m *machine) Interpret(t *vmiface.Thread, f *vmiface.Method, args []vmiface.Value) (vmiface.Value, error) {
	frame, err := t.PushFrame(f, args)
	if err != nil {
		return 0, err
	}
	defer t.PopFrame(frame)
	r, code := frame.Slots(), f.Bytecode()
	clear(r[len(args):])

	for pc, err := 0, m.tick(t, f); ; pc += instructionSize {
		if err != nil {
			return 0, err
		}
		switch a, b, c := code[pc+1], code[pc+2], code[pc+3]; code[pc] {
		case opConst:
			r[a] = vmiface.Value(b)
		case opAdd:
			r[a] = r[b] + r[c]
		case opSub:
			r[a] = r[b] - r[c]
		case opMul:
			r[a] = r[b] * r[c]
		case opDiv:
			if r[c] == 0 {
				return 0, t.Raise(vmiface.Fault{Kind: vmiface.DivisionByZero})
			}
			r[a] = vmiface.LongValue(r[b].Long() / r[c].Long())
		case opLess:
			if target := int(c) * instructionSize; r[a].Long() < r[b].Long() {
				if target <= pc {
					err = m.tick(t, f)
				}
				pc = target - instructionSize
			}
		case opNew:
			var array vmiface.Ref
			array, err = t.AllocateArray(m.array, int(r[b].Int()))
			r[a] = array.Value()
		case opLoad:
			if err = t.CheckIndex(r[b].Ref(), r[c].Int()); err == nil {
				r[a] = vmiface.Elements[vmiface.Value](r[b].Ref())[r[c].Int()]
			}
		case opStore:
			if err = t.CheckIndex(r[b].Ref(), r[c].Int()); err == nil {
				vmiface.Elements[vmiface.Value](r[b].Ref())[r[c].Int()] = r[a]
			}
		case opCall:
			callee := m.program.Methods()[b]
			r[a], err = t.Call(callee, r[c:][:callee.ArgSlots()])
		case opReturn:
			return r[a], nil
		}
	}
}

// tick comes at each call and each turn of a loop. Its sync point is where a cancellation arrives.
func (m *machine) tick(t *vmiface.Thread, f *vmiface.Method) error {
	if m.threshold > 0 {
		if err := m.warm(f); err != nil {
			return err
		}
	}
	return t.Poll()
}
