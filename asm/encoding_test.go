package asm

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// variant is a target with a fixed set of extensions, whatever the host has.
type variant struct {
	name     string
	arch     Arch
	features featureSet
}

var variants = []variant{
	{"amd64", AMD64, featureSet{avx: true, avx2: true, fma: true, bmi1: true, bmi2: true, lzcnt: true, clmul: true, aes: true}},
	{"amd64-v2", AMD64, featureSet{clmul: true, aes: true}},
	{"arm64", ARM64, featureSet{clmul: true, aes: true, crc32: true}},
}

func (v variant) new() *Assembler {
	a := New(v.arch)
	a.buf.features = v.features
	return a
}

func listing(code *Code) string {
	var texts []string
	for _, line := range code.Disassemble(0x10000) {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, "; ")
}

var element = Mem{Base: R1, Index: R2, Shift: 2, Disp: 16}

// In each encoding, l is bound to the end.
var encodings = []struct {
	name string
	emit func(a *Assembler, l Label)
}{
	{"reserved registers", func(a *Assembler, _ Label) { a.Mov(W64, Tmp, Thread); a.Mov(W64, G, SP) }},
	{"mov to itself", func(a *Assembler, _ Label) { a.Mov(W64, R1, R1); a.Mov(W32, R1, R1) }},
	{"mov 0", func(a *Assembler, _ Label) { a.Mov(W64, R0, Imm(0)) }},
	{"mov -1", func(a *Assembler, _ Label) { a.Mov(W64, R0, Imm(-1)) }},
	{"mov 2³²-1", func(a *Assembler, _ Label) { a.Mov(W64, R0, Imm(math.MaxUint32)) }},
	{"mov pattern", func(a *Assembler, _ Label) { a.Mov(W32, R0, Imm(0x55555555)) }},
	{"mov 64 bits", func(a *Assembler, _ Label) { a.Mov(W64, R0, Imm(0x1234_0000_5678_9abc)) }},
	{"prefetch", func(a *Assembler, _ Label) { a.Prefetch(At(R1, 256)); a.Prefetch(At(R1, 1<<16)) }},
	{"load i8", func(a *Assembler, _ Label) { a.Load(I8, R0, At(R1, -1)) }},
	{"load i16", func(a *Assembler, _ Label) { a.Load(I16, R0, element) }},
	{"load i32", func(a *Assembler, _ Label) { a.Load(I32, R0, element) }},
	{"load far", func(a *Assembler, _ Label) { a.Load(U64, R0, At(R9, 0x12340)) }},
	{"store byte", func(a *Assembler, _ Label) { a.Store(U8, At(RBP, 0), R4) }},
	{"store 0", func(a *Assembler, _ Label) { a.Store(U64, At(SP, 8), Imm(0)) }},
	{"store 64 bits", func(a *Assembler, _ Label) { a.Store(U64, At(Tmp, 0), Imm(1<<40)) }},
	{"lea", func(a *Assembler, _ Label) { a.Lea(R0, element) }},
	{"extend", func(a *Assembler, _ Label) { a.Extend(I8, R0, R5); a.Extend(I32, R0, R5) }},
	{"add to memory", func(a *Assembler, _ Label) { a.AddMem(W32, At(R1, 4), Imm(1)) }},
	{"add three", func(a *Assembler, _ Label) { a.Add(W32, R0, R1, R2) }},
	{"add 128", func(a *Assembler, _ Label) { a.Add(W64, R1, R1, Imm(128)) }},
	{"add 24 bits", func(a *Assembler, _ Label) { a.Add(W64, R0, R1, Imm(0x123456)) }},
	{"add memory", func(a *Assembler, _ Label) { a.Add(W64, R0, R0, At(R1, 8)) }},
	{"sub into b", func(a *Assembler, _ Label) { a.Sub(W64, R0, R1, R0) }},
	{"and 2³²-1", func(a *Assembler, _ Label) { a.And(W64, R0, R0, Imm(math.MaxUint32)) }},
	{"and 2³¹", func(a *Assembler, _ Label) { a.And(W64, R1, R1, Imm(1<<31)) }},
	{"xor pattern", func(a *Assembler, _ Label) { a.Xor(W64, R0, R0, Imm(0x00ff00ff00ff00ff)) }},
	{"mul", func(a *Assembler, _ Label) {
		a.Mul(W32, R0, R1, Imm(8))
		a.Mul(W32, R0, R1, Imm(9))
		a.Mul(W32, R0, R1, Imm(10))
	}},
	{"shl", func(a *Assembler, _ Label) { a.Shl(W64, R0, R1, R3) }},
	{"sar", func(a *Assembler, _ Label) { a.Sar(W32, R0, R0, Imm(35)) }},
	{"ror", func(a *Assembler, _ Label) { a.Ror(W32, R0, R1, Imm(7)); a.Ror(W64, R0, R0, RCX) }},
	{"popcount", func(a *Assembler, _ Label) { a.PopCount(W64, R0, R1) }},
	{"zeros", func(a *Assembler, _ Label) { a.LeadingZeros(W32, R0, R0); a.TrailingZeros(W64, R1, R1) }},
	{"div", func(a *Assembler, _ Label) { a.Div(W32, R0, R0, R1) }},
	{"rem", func(a *Assembler, _ Label) { a.Rem(W64, R1, R2, R0) }},
	{"mul high", func(a *Assembler, _ Label) { a.MulHigh(R3, R1, R0) }},
	{"branch if 0", func(a *Assembler, l Label) { a.Branch(W64, Eq, R1, Imm(0), l) }},
	{"branch if negative", func(a *Assembler, l Label) { a.Branch(W32, Lt, R1, Imm(0), l) }},
	{"branch on -5", func(a *Assembler, l Label) { a.Branch(W32, Gt, R1, Imm(-5), l) }},
	{"stack check", func(a *Assembler, l Label) { a.Branch(W64, Below, SP, At(Thread, 16), l) }},
	{"branch on byte", func(a *Assembler, l Label) { a.BranchMem(U8, Ne, At(R1, 4), Imm(200), l) }},
	{"branch on bit", func(a *Assembler, l Label) { a.BranchTest(W64, Ne, R4, Imm(4), l) }},
	{"poll", func(a *Assembler, l Label) { a.BranchIfEitherNegative(At(G, 16), At(Thread, 0), l) }},
	{"set", func(a *Assembler, _ Label) { a.Set(W32, Le, R0, R1, R2) }},
	{"select", func(a *Assembler, _ Label) { a.Select(W32, Above, R1, R2, R0, R0, R3) }},
	{"switch", func(a *Assembler, l Label) { a.Switch(R1, []Label{l, l}) }},
	{"call", func(a *Assembler, l Label) { a.Call(R1); a.Call(At(R1, 8)); a.CallLabel(l) }},
	{"jump", func(a *Assembler, l Label) { a.JumpTo(Tmp); a.Jump(l) }},
	{"near", func(a *Assembler, _ Label) { a.CallNear(0x20000); a.JumpNear(0x100) }},
	{"frame", func(a *Assembler, _ Label) { a.Enter(32); a.Leave(32); a.Ret() }},
	{"return address", func(a *Assembler, _ Label) { a.PopReturn(R1); a.PushReturn(R1) }},
	{"align", func(a *Assembler, _ Label) { a.Trap(); a.Align(16) }},
	{"label address", func(a *Assembler, l Label) { a.MovLabel(R6, l) }},
	{"relocated", func(a *Assembler, _ Label) { a.MovBlock(R0, -16); a.MovAddr(R1, 0x1234) }},
	{"compare and swap", func(a *Assembler, l Label) { a.CompareAndSwap(W32, At(R1, 4), R2, l) }},
	{"atomic add", func(a *Assembler, _ Label) { a.AtomicAdd(W64, R0, At(R1, 0), R2) }},
	{"atomic swap", func(a *Assembler, _ Label) { a.AtomicSwap(W32, R0, At(R1, 0), R0) }},
	{"fences", func(a *Assembler, _ Label) { a.Fence(Acquire); a.Fence(Release); a.Fence(StoreStore); a.Fence(Full) }},
	{"fmov", func(a *Assembler, _ Label) { a.FMov(F1, F14) }},
	{"fload", func(a *Assembler, _ Label) { a.FLoad(W32, F1, element); a.FStore(W64, At(SP, 8), F1) }},
	{"fconst", func(a *Assembler, _ Label) { a.FConst(W64, F0, 0); a.FConst(W64, F1, math.Float64bits(2)) }},
	{"shared literal", func(a *Assembler, _ Label) { a.FConst(W32, F0, 0x3dcccccd); a.FConst(W32, F1, 0x3dcccccd) }},
	{"fsub into b", func(a *Assembler, _ Label) { a.FSub(W64, F0, F1, F0) }},
	{"fmul memory", func(a *Assembler, _ Label) { a.FMul(W32, F0, F1, At(R1, 4)) }},
	{"fneg", func(a *Assembler, _ Label) { a.FNeg(W64, F0, F1) }},
	{"fsqrt", func(a *Assembler, _ Label) { a.FSqrt(W64, F0, F1) }},
	{"ffloor", func(a *Assembler, _ Label) { a.FFloor(W64, F0, F1) }},
	{"fbranch", func(a *Assembler, l Label) { a.FBranch(W64, FLt, F0, F1, l); a.FBranch(W32, FEq, F0, F1, l) }},
	{"int to float", func(a *Assembler, _ Label) { a.IntToFloat(W32, W64, F0, R1) }},
	{"float to int", func(a *Assembler, _ Label) { a.FloatToInt(W64, W32, R1, F0) }},
	{"vector", func(a *Assembler, _ Label) { a.VLoad(F0, At(R1, 16)); a.VStore(At(R1, -8), F0) }},
	{"add and branch", func(a *Assembler, l Label) {
		a.AddBranch(W32, Overflow, R0, R0, R1, l)
		a.AddBranch(W64, UOverflow, R0, R1, Imm(-128), l)
	}},
	{"sub and branch", func(a *Assembler, l Label) {
		a.SubBranch(W64, NoOverflow, R0, R0, Imm(1), l)
		a.SubBranch(W32, UOverflow, R0, R1, R0, l)
	}},
	{"mul and branch", func(a *Assembler, l Label) {
		a.MulBranch(W32, Overflow, R0, R1, Imm(10), l)
		a.MulBranch(W64, Overflow, R0, R0, R1, l)
	}},
	{"umul and branch", func(a *Assembler, l Label) {
		a.MulBranch(W32, UOverflow, R0, R0, R1, l)
		a.MulBranch(W64, NoUOverflow, R1, R1, R2, l)
	}},
	{"udiv", func(a *Assembler, _ Label) { a.UDiv(W32, R0, R0, R1); a.URem(W64, R3, R0, R1) }},
	{"umul high", func(a *Assembler, _ Label) { a.UMulHigh(R3, R1, R0) }},
	{"uint to float", func(a *Assembler, _ Label) { a.UintToFloat(W64, W64, F0, R1) }},
	{"float to uint", func(a *Assembler, _ Label) { a.FloatToUint(W64, W64, R1, F0) }},
	{"data", func(a *Assembler, _ Label) { a.MovLabel(R0, a.Data(16, []byte("0123456789"))) }},
	{"packed fill", func(a *Assembler, _ Label) { a.PackedFill(Int16, F0, R1) }},
	{"packed sub", func(a *Assembler, _ Label) { a.Packed(PackedSub, Int32, F0, F1, F0); a.PackedEnd() }},
	{"packed narrow", func(a *Assembler, _ Label) { a.NarrowPacked(); a.Packed(PackedAdd, Int8, F0, F1, F2) }},
	{"packed compare", func(a *Assembler, _ Label) { a.PackedCompare(Int8, AboveEq, F0, F1, F2) }},
	{"packed fcompare", func(a *Assembler, _ Label) { a.PackedFCompare(Float32, FNotGt, F0, F1, F2) }},
	{"packed blend", func(a *Assembler, _ Label) { a.PackedBlend(F0, F1, F2, F0) }},
	{"packed mask", func(a *Assembler, _ Label) { a.PackedMask(Int8, R0, F1); a.PackedMask(Float64, R0, F1) }},
	{"packed shuffle", func(a *Assembler, _ Label) { a.PackedLoadTable(F0, At(R1, 0)); a.PackedShuffle(F0, F0, F1) }},
	{"packed lanes", func(a *Assembler, _ Label) { a.PackedExtract(Int16, R0, F1, 7); a.PackedInsert(Int64, F1, 1, R0) }},
	{"packed sum", func(a *Assembler, _ Label) { a.PackedSum(Int64, F0, F1); a.PackedSum(Float32, F0, F0) }},
	{"carry-less mul", func(a *Assembler, _ Label) { a.CarrylessMul(F0, F0, F1); a.CarrylessMulUpper(F0, F1, F0) }},
	{"crc32", func(a *Assembler, _ Label) { a.CRC32(Castagnoli, U8, R0, R0, R4); a.CRC32(Castagnoli, U64, R0, R1, R2) }},
	{"aes", func(a *Assembler, _ Label) { a.AES(AESEncrypt, F0, F0, F1); a.AES(AESDecryptLast, F0, F1, F0) }},
	{"mul accumulate", func(a *Assembler, _ Label) { a.MulAccumulate([3]Reg{R4, R5, R6}, R0, At(R1, 8)) }},
}

func TestEncodings(t *testing.T) {
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) {
			var got strings.Builder
			for _, e := range encodings {
				a := v.new()
				end := a.NewLabel()
				e.emit(a, end)
				a.Bind(end)
				code, err := a.Finish()
				require.NoError(t, err, e.name)
				fmt.Fprintf(&got, "%-18s | %x | %s\n", e.name, code.Bytes, listing(code))
			}
			path := filepath.Join("testdata", v.name+".txt")
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got.String()), 0o644))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			require.Equal(t, string(want), got.String())
		})
	}
}
