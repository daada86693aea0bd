package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/internal/java/jimage"
	"github.com/jitvm/jitvm/internal/java/snapshot"
	"github.com/jitvm/jitvm/vmiface"
)

// cacheVersion must grow with each change of what the cache holds, or of what a library's start leaves in its heap.
const cacheVersion = 6

const (
	cacheKeyName     = cachePrefix + "key"
	cacheHeapName    = cachePrefix + "heap"
	cacheClassesName = cachePrefix + "classes" // an image with the library's classes of the plan, which lie all over its own
	cachePlanName    = cachePrefix + "plan"
)

// A cacheKey tells the builds and bundles that a cache fits.
type cacheKey struct {
	Version  int
	Platform string
	// Build is the checksum of jitvm's module. A build from a working copy has none, and goes by Version alone.
	Build string
	// Contents is the checksum of the bundle's checksums.
	Contents uint32
}

func currentKey(checksums []byte) cacheKey {
	platform := fmt.Sprintf("%s/%s with pages of %d KB", runtime.GOOS, runtime.GOARCH, os.Getpagesize()>>10)
	return cacheKey{Version: cacheVersion, Platform: platform, Build: moduleChecksum(), Contents: checksum(checksums)}
}

func moduleChecksum() string {
	const module = "github.com/jitvm/jitvm"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Replace == nil {
				return m.Sum
			}
		}
	}
	return ""
}

func (made cacheKey) fit(now cacheKey) error {
	switch {
	case made.Version != now.Version, made.Build != now.Build && made.Build != "" && now.Build != "":
		return errors.New("another build of jitvm made it")
	case made.Platform != now.Platform:
		return fmt.Errorf("it is for %s, and this is %s", made.Platform, now.Platform)
	case made.Contents != now.Contents:
		return errors.New("it is of another bundle")
	}
	return nil
}

// openCache starts the work of the training run on another core, ahead of the first VM.
func (b *Bundle) openCache() {
	plan, unfit := b.readPlan()
	if unfit != nil {
		plan = ahead.BootPlan(b.manifest.Release)
	}
	b.heap = sync.OnceValues(func() (*snapshot.Snapshot, error) {
		if unfit != nil {
			return nil, unfit
		}
		data, err := b.readCached(cacheHeapName)
		if err != nil {
			return nil, err
		}
		return snapshot.Decode(data)
	})
	b.planned = sync.OnceValue(func() *jimage.Image {
		if unfit != nil {
			return nil
		}
		return b.openPlanned()
	})
	b.shelf = ahead.NewShelf(plan, b.read)
	b.shelf.Start(func() { _, _ = b.heap() }) // the VM gets the error
}

func (b *Bundle) readPlan() (ahead.Plan, error) {
	text, err := b.readCached(cacheKeyName)
	if err != nil {
		return "", err
	}
	var key cacheKey
	_ = json.Unmarshal(readOnly(text), &key)   // one in another form has no version
	checksums, _ := b.readWhole(checksumsName) // as Open has
	if err := key.fit(currentKey(checksums)); err != nil {
		return "", err
	}
	text, err = b.readCached(cachePlanName)
	return ahead.Plan(text), err
}

// openPlanned returns nil if the cache's copies of classes are damaged, since the library has them too.
func (b *Bundle) openPlanned() *jimage.Image {
	data, err := b.readWhole(cacheClassesName)
	if err != nil {
		return nil
	}
	image, err := jimage.Parse(data)
	if err != nil {
		return nil
	}
	image.KeepChunks()
	return image
}

func (b *Bundle) readCached(name string) (string, error) {
	data, err := b.readWhole(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("the bundle has none")
	}
	return asText(data), err
}

// Draft is interp.Drafter's.
func (b *Bundle) Draft(m *vmiface.Method) *interp.Draft { return b.shelf.Draft(m) }

// WasHot reports whether the training run compiled a method.
func (b *Bundle) WasHot(m *vmiface.Method) bool { return b.shelf.WasHot(m) }

// Snapshot returns the booted library's heap, or why the cache has none that fits.
func (b *Bundle) Snapshot() (*snapshot.Snapshot, error) { return b.heap() }

// SetCache gives a draft a start-up cache, in place of any that it had. b is the draft as it stands. Of a training run, the plan
// has only names from its classes.
func (d *Draft) SetCache(b *Bundle, heap *snapshot.Snapshot, plan ahead.Plan) error {
	key, keyErr := json.Marshal(currentKey(d.checksums()))
	classes, err := b.image.Extract(plan.Files())
	d.cache = []entry{{cacheKeyName, key}, {cacheHeapName, heap.Encode()}, {cachePlanName, []byte(plan)}, {cacheClassesName, classes}}
	return errors.Join(keyErr, err)
}
