//go:build !amd64

package zip

import "hash/crc32"

func updateIEEE(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) }
