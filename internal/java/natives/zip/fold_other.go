//go:build !amd64

package zip

func canFold() bool { return false }

func fold(*[foldBlock]byte, uint32, []byte, *[2]uint64) { panic("only amd64 folds") }
