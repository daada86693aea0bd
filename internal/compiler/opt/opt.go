// Package opt holds the optimizer's passes, each of which rewrites a function in SSA form (package ssa) into a faster one.
//
// Start with the table of passes below, and read each pass beside its cases in testdata, which show a few lines of IR
// before and after it. Passes share nothing but the function: all that one tells another is in the IR, and so in its text.
//
// # Adding a pass
//
//  1. Write a function from *ssa.Func to bool, in a file that opens with its idea and its invariants.
//  2. Give it a line in the table passes, and one in the table order for each pass that it must follow or precede.
//  3. Write testdata/NAME.txt, with at least one case that the pass changes and one that it must leave alone. Package
//     irtext describes the IR's text and the layout of the file.
//  4. Run go test ./internal/compiler/opt -update, which fills in the results, and read them.
//  5. Run go run ./internal/dev/difftest, which compares compiled code with the interpreter on random programs.
package opt

import "github.com/jitvm/jitvm/internal/compiler/ssa"

// A pass gets a function that is settled: analyzed and tidy. It reports whether it may have left it otherwise.
type pass struct {
	name string
	run  func(*ssa.Func) (changed bool)
}

var passes = [...]pass{
	{"simplify", simplify},        // cleans up control flow
	{"polls", dropPolls},          // drops the sync points that no loop or recursion needs
	{"number", number},            // drops computations, checks and loads whose results are known
	{"flatten", flatten},          // replaces a loop of a few iterations by copies of its body
	{"untag", untagPhis},          // keeps values out of their tagged words where paths meet
	{"escape", removeAllocations}, // keeps short-lived objects in values
	{"coarsen", coarsenLocks},     // drops nested locks, and merges neighbouring ones
	{"initialize", initialize},    // drops the stores and fences that a new object does not need
	{"untag again", untagPhis},    // does so for what were fields
	{"simplify again", simplify},  // cleans up after that
	{"hoist", hoist},              // moves what does not change out of loops
	{"unswitch", unswitch},        // copies a loop for each way of a branch that does not change
	{"stores", mergeStores},       // makes one store of those that end all ways of a branch
	{"count", count},              // gives more loops an int counter with an ordered test
	{"predicate", predicate},      // checks a counted loop's whole range in front of it
	{"idle", removeIdleLoops},     // removes the loops that do nothing but count
	{"stripmine", stripMine},      // moves a counted loop's sync point to a loop around it
	{"vectorize", vectorize},      // does several iterations at once, in packed registers
	{"unroll", unroll},            // copies a small body, to test the counter less often
	{"unshare", unshare},          // gives an unpredictable branch a way of its own
	{"renumber", renumber},        // cleans up after the loop passes
	{"divisions", shareDivisions}, // finds a remainder from the quotient
	{"select", convertBranches},   // computes both ways of an unpredictable branch
	{"expand", expandTags},        // turns tests of tagged words into comparisons
	{"lower", lower},              // picks the forms that processors do best
	{"barriers", dropBarriers},    // finds the stores that the collector need not hear of
	{"sink", sink},                // computes what only deoptimization needs once a guard has failed
	{"operands", foldOperands},    // has operations work on memory
}

// order says why the passes stand as they do. A test checks the table above against it.
var order = [...]struct{ first, then, why string }{
	{"simplify", "polls", "a call on a dead path would keep the entry's sync point"},
	{"polls", "unroll", "a body with a stray sync point is not copied"},
	{"polls", "barriers", "an object is fresh only until the next sync point"},
	{"number", "escape", "an object that is read back out of another escapes, until the load is replaced by what was stored"},
	{"number", "untag", "what a word holds is plain only once a load is replaced by what was stored"},
	{"untag", "escape", "an object escapes through a phi of words, unless that turns out to merge nothing"},
	{"escape", "coarsen", "a local object's locks go altogether, and a checkpoint's state does not hold a merged one"},
	{"escape", "initialize", "a materialized object is given all its cells, zero or not"},
	{"initialize", "hoist", "no load moves out of a loop with a full fence"},
	{"escape", "untag again", "the fields of a removed object become phis"},
	{"untag again", "hoist", "an untag proves what its word holds only while it stands behind its test"},
	{"untag again", "predicate", "a tagged counter is not counted"},
	{"hoist", "expand", "an object is untagged in front of a loop only if its test is seen to move"},
	{"expand", "lower", "expanding numbers the values again"},
	{"escape", "simplify again", "removed allocations leave branches with nothing in them"},
	{"escape", "lower", "lowering moves part of an index into the access, and forgets which object a fence is for"},
	{"escape", "barriers", "an object is fresh only until the next allocation"},
	{"simplify again", "unroll", "only a body with no branch is copied"},
	{"hoist", "predicate", "a range check goes only if its length is outside the loop, and a load moves only with its check"},
	{"hoist", "unswitch", "a condition is seen not to change once its operands are outside the loop"},
	{"unswitch", "predicate", "a range check goes only if every iteration makes it"},
	{"number", "flatten", "a limit is a constant once the loads of it are gone"},
	{"flatten", "escape", "an array can live in values only if its indices are constants"},
	{"stores", "vectorize", "a store that only some iterations make is not vectorized"},
	{"hoist", "count", "a limit must be outside the loop"},
	{"count", "predicate", "the inner loop of a nest keeps its sync point until predication has used the state"},
	{"predicate", "idle", "predication proves that a loop ends"},
	{"idle", "stripmine", "the loop around a strip is not counted"},
	{"lower", "operands", "an operand has the displacement and the extension that lowering gave its load"},
	{"sink", "operands", "no other pass knows of operands"},
	{"predicate", "stripmine", "predication proves that the counter does not wrap around, and needs the sync point's state"},
	{"stripmine", "vectorize", "a loop that still has its sync point is left alone"},
	{"stripmine", "unroll", "a loop that still has its sync point is left alone"},
	{"vectorize", "unroll", "vectors gain more, and what they leave is too short to unroll"},
	{"unshare", "renumber", "a copy repeats checks and loads, and those keep its branch from becoming a select"},
	{"unroll", "renumber", "the loop passes repeat computations, in front of the loop and in the copies"},
	{"vectorize", "lower", "a kernel knows no displacement in an access"},
	{"renumber", "lower", "numbering would confuse loads that differ only in their sign or displacement"},
	{"number", "divisions", "the operands of a quotient and a remainder must be the same values"},
	{"barriers", "sink", "an object is fresh only within a block, and sinking cuts blocks"},
	{"select", "lower", "a branch on a test of bits is not converted"},
}

// maxRounds bounds the passes that repeat while they find work.
const maxRounds = 4

// Optimize runs all passes. observe, if it is not nil, sees the function as the front end built it and after each pass,
// and may end the work with an error.
func Optimize(f *ssa.Func, observe func(pass string) error) error {
	if observe == nil {
		observe = func(string) error { return nil }
	}
	settle(f)
	if err := observe("frontend"); err != nil {
		return err
	}
	for _, p := range passes {
		p.apply(f)
		if err := observe(p.name); err != nil {
			return err
		}
	}
	return nil
}

// apply takes a settled function to a settled function.
func (p pass) apply(f *ssa.Func) {
	if p.run(f) {
		settle(f)
	}
}

func settle(f *ssa.Func) {
	f.Analyze()
	f.Tidy()
}
