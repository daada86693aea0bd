// Package kernel lists the methods of the class library that the VM runs by other means than their bytecode. There are two
// means, and a method may have both:
//
//   - A native, a Go function of package natives, takes the place of the bytecode in every tier. That suits work for which Go's
//     library has fast code, and results that must not depend on the tier.
//   - A leaf is machine code that compiled code tries before it calls the method. It costs no more than a call, and is emitted
//     when a compiler first meets the method, if the processor has what it needs.
//
// A leaf takes the method's arguments. It has no frame and no sync point, and raises nothing. Instead it may refuse: the method
// then runs as it would have, and throws what it throws. So a leaf checks all that it touches, and refuses whatever is rare, bad
// or would take long. By then it has written nothing that the method would not write again.
//
// A leaf that refuses returns null for a reference, NaN for a double, and otherwise a negative long. For any other result, or
// none, it returns a long whose low half is the result.
package kernel

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/vmiface"
)

// A kernel is one method's line in the table.
type kernel struct {
	name       string
	descriptor string // "" stands for any
	traits     traits
	leaf       func(*emitter) // or nil
}

// The low bits of traits are the features that a leaf needs.
type traits uint16

const (
	packed     traits = 1 << asm.FeaturePacked
	fused      traits = 1 << asm.FeatureFMulAdd
	carryless  traits = 1 << asm.FeatureCarrylessMul
	castagnoli traits = 1 << asm.FeatureCRC32Castagnoli
	aes        traits = 1 << asm.FeatureAES
	sha        traits = 1 << asm.FeatureSHA

	featureBits        = 12
	native      traits = 1 << featureBits       // a native replaces the bytecode
	writes      traits = 1 << (featureBits + 1) // the leaf writes memory
	multiplies  traits = 1 << (featureBits + 2) // see Leaf.Multiplies
)

func (t traits) fitHost() bool {
	arch, _ := asm.Host()
	for f := range asm.Feature(featureBits) {
		if t>>f&1 != 0 && !arch.Has(f) {
			return false
		}
	}
	return true
}

func find(class, name, descriptor string) *kernel {
	for i := range table {
		if table[i].class != class {
			continue
		}
		for j := range table[i].kernels {
			k := &table[i].kernels[j]
			if k.name == name && (k.descriptor == "" || k.descriptor == descriptor) {
				return k
			}
		}
	}
	return nil
}

// HasClass reports whether any method of a class is in the table. Few are, so a loader asks this before it asks for each method.
func HasClass(class string) bool {
	for i := range table {
		if table[i].class == class {
			return true
		}
	}
	return false
}

// IsNative reports whether a native, if there is one, runs in place of the bytecode of a library's method.
func IsNative(class, name, descriptor string) bool {
	k := find(class, name, descriptor)
	return k != nil && k.traits&native != 0
}

// A Leaf is what a compiler needs to call one.
type Leaf struct {
	Address vmiface.Addr
	// Writes says that it may change fields, elements or memory outside the heap.
	Writes bool
	// Multiplies marks one with the parameters (int[] x, int xLength, int[] y, int yLength, int[] product). The method makes the
	// last array if that is null, and the leaf cannot, so its caller should.
	Multiplies bool
}

// LeafOf returns the leaf of a library's method, if that has one on this processor.
func LeafOf(m *vmiface.Method) (leaf Leaf, ok bool) {
	k := find(m.Class().Name(), m.Name(), m.Descriptor())
	if k == nil || k.leaf == nil || !k.traits.fitHost() {
		return Leaf{}, false
	}
	// An error means that the class lacks a field that the leaf reads, or that the code cache is full.
	at, err := m.Class().Runtime().SharedCode("leaf "+m.String(), func(a *asm.Assembler) { emit(a, m, k) })
	return Leaf{Address: at, Writes: k.traits&writes != 0, Multiplies: k.traits&multiplies != 0}, err == nil
}
