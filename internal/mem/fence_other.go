//go:build !arm64

package mem

// PublishFence keeps the stores before it ahead of the stores after it, as amd64 does by itself.
func PublishFence() {}
