// Package irtext reads the text form of the IR, which ssa.Func.String writes and jitdemo disasm -ssa shows. With it, a test
// of the compiler is a few lines of text, and needs no language and no program. Only tests import it.
//
// # Functions
//
// A text has declarations, and then the blocks of one function, the entry first. A comment starts with //.
//
//	class Cell
//	field Cell.value int
//
//	entry:
//	  cell ref = param #0
//	  guard (exception) cell != null [get@1 0:cell]
//	  x int = loadfield Cell.value cell
//	  if x < 0 -> negative 10% done 90%
//	negative:
//	  deopt (unreached) [get@9 0:cell]
//	done:
//	  return x
//
// A block starts with its name and a colon. Its predecessors may follow, as in "loop: <- entry body". Their order is that of
// the arguments of its phis; without the list, it is the order in which the text leads to the block. The last line of a block
// names its successors after "->", each with its chance or all without.
//
// A value has one line, in which all but the operation may be missing:
//
//	name type:Class = operation detail arguments (attributes) [states] {objects} -> successors
//
// The table in ssa/op.go has each operation's name, and says which detail it has:
//
//	param #0                   a number
//	loadelem char+2 a i        a kind, and a displacement unless it is 0
//	loadfield Cell.value c     a field, or else a kind and a displacement
//	box Cell.value null c 5    a field, and the array of shared boxes
//	new Cell                   a class
//	call Main.area s           a method, or "unknown"
//	callroutine MonitorEnter   a routine of package routine
//	fence release              acquire, release, storestore or full
//	guard (class check)        a vmiface.Trap, unless there is none
//
// A condition stands between the first two arguments, as in "select x <u y a b"; ssa/cond.go has the names. An argument is the
// name of a value, which may be defined further down, or a constant:
//
//	5  5L  0.5f  0.5d    an int, a long, a float and a double
//	Cell  &Cell          a class's id, and the address of its descriptor
//	null  <Cell>         no object, and an instance; <Cell#2> is another, and so is <Cell#spare>
//	<mirror:Cell>        the object that stands for a class, and holds its static fields
//	word:5  2T           a tagged word, by the constant that it holds, or else by its bits
//
// The attributes are the flags of ssa.FlagNames, "kind=char" where the detail does not say, and a switch's "table=0,1,1",
// which gives the successor for each index. "operand=int+16 shift=2" is an ssa.Operand.
//
// A state, such as "[get@9 monitors=1 0:x 2:null]", has a method's name, a position in it, the number of monitors held unless
// it is 0, and each live slot with its value; "0:tag:x" has deoptimization put x into a tagged word. The states of inlining
// callers follow it.
//
// An object that was not allocated, such as "{c Cell Cell.value:x}" or "{a ints length=2 1:x}", has a name for states to use,
// its class and its content. It may also have "shared=<boxes>" and then "locks=0,2", which are fields of vmiface.Object.
// The places "existing" and "absent" are vmiface.OffsetExisting and vmiface.OffsetAbsent.
//
// The lines after a vector that start with "|" are its kernel. Registers are r0, r1 and so on, and #2 is the vector's third
// argument:
//
//	| lanes 4                        then "down" if the index falls, and "copies 4" if the steps are unrolled
//	| r1 = fill int32 31             or "#3" for an argument
//	| r3 = ramp int32 2              0, 2, 4 and so on
//	| r2 = load int32 i16 #2 +16     the lane, the type in memory, the array and an offset in bytes
//	| r2 = mul int32 r2 r1           a shift has a number or an argument for its last operand
//	| r3 = compare int32 r2 < r1
//	| r2 = blend r3 r2 r1            by the mask r3
//	| r2 = convert int32 float32 r2
//	| r2 = muladd float32 r2 r2 r2
//	| store int32 i32 #2 +16 r2
//	| stop r2
//	| fold add 4 int32 r0 *31 #3     the lanes and the register of the sum, its factor and its first value
//
// # Declarations
//
// The classes and objects are made on a vmiface.Runtime of the text's own, on which nothing ever runs. A class comes after
// those that it names.
//
//	class Shape interface
//	class Square final extends Figure implements Shape implements Named
//	class ints array int                     of a kind, or of a class
//	class Late uninitialized
//	class Type mirrors                       that of all mirrors; without one, the parser makes its own
//	field Square.side int                    then any of: static constant stable weak
//	method Main.area reference -> int        the kinds of the parameters, and of the result if there is one
//	object <ints> length=3 1:20              what is not given is zero
//	object <mirror:Main> Main.table:<ints>
//
// An object that is all zeros needs no declaration, and nor does a method that only states name. The function is for arm64,
// whose packed registers are the same on every host, and its words are those of vmiface.NaNBoxing.
//
// # Files of cases
//
// [RunCases] reads a file that has declarations and then cases. A case has a title that says what it shows, the text of a
// function, and what is to become of it:
//
//	== A sum is computed once.
//	entry:
//	  ...
//	-- becomes
//	entry:
//	  ...
//
//	== A sum is not taken from a branch that may not have run.
//	entry:
//	  ...
//	-- unchanged
//
// The flag -update rewrites what follows "-- becomes", but never turns one sort of case into the other.
package irtext
