package stubs

// goStackGuard is the offset in Go's goroutine record of the word that goes negative when the scheduler wants the
// goroutine to yield. It is the only thing assumed of Go's runtime; TestSpinningCodeLetsGoCollect fails if it moves.
const goStackGuard = 16
