package zip

import (
	"hash/crc32"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUpdateAgreesWithPackageCRC32(t *testing.T) {
	data := make([]byte, 3000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for n := range len(data) - 7 {
		p, sum := data[n%7:][:n], uint32(n)*0x9e3779b9
		assert.Equal(t, crc32.Update(sum, crc32.IEEETable, p), ieee.update(sum, p), "%d bytes", n)
		assert.Equal(t, crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), p), castagnoli.update(sum, p), "%d bytes", n)
	}
}
