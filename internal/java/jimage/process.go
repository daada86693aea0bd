package jimage

import (
	"os"

	"github.com/jitvm/jitvm/internal/runtime/lock"
)

type sharedImage struct {
	file  os.FileInfo
	image *Image
}

var opened struct {
	lock.Mutex[lock.Table]
	images []sharedImage
}

// Shared is Open for an image that stays mapped for as long as the process lasts, and must not be closed. The names in a parsed
// class lie in its file, so only this image is safe for a caller that lets them go anywhere.
func Shared(path string) (*Image, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	opened.Lock()
	defer opened.Unlock()
	for _, known := range opened.images {
		if os.SameFile(known.file, file) && known.file.Size() == file.Size() && known.file.ModTime().Equal(file.ModTime()) {
			return known.image, nil
		}
	}
	image, err := Open(path)
	if err == nil {
		opened.images = append(opened.images, sharedImage{file, image})
	}
	return image, err
}
