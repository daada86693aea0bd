package mem

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestContainerLimits(t *testing.T) {
	const (
		groups, mounts = "proc/self/cgroup", "proc/self/mountinfo"
		other          = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
		v2             = other + "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n"
		v1             = other + "31 22 0:27 /docker/abc /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu\n" +
			"32 22 0:28 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
	)
	for name, c := range map[string]struct {
		files       map[string]string
		limit, used int
	}{
		"no files": {nil, math.MaxInt, 0},
		"v2 in a namespace": {map[string]string{
			groups: "0::/\n", mounts: v2, "sys/fs/cgroup/memory.max": "1000\n", "sys/fs/cgroup/memory.current": "300\n",
		}, 1000, 300},
		"v2 without a limit": {map[string]string{groups: "0::/\n", mounts: v2, "sys/fs/cgroup/memory.max": "max\n"}, math.MaxInt, 0},
		"v2 under a tighter parent": {map[string]string{
			groups: "0::/pod/app:1\n", mounts: v2,
			"sys/fs/cgroup/pod/app:1/memory.max": "900\n", "sys/fs/cgroup/pod/app:1/memory.current": "1\n",
			"sys/fs/cgroup/pod/memory.max": "500\n", "sys/fs/cgroup/pod/memory.current": "2\n",
		}, 500, 2},
		"v2 outside the namespace": {map[string]string{groups: "0::/../b\n", mounts: v2, "sys/fs/cgroup/memory.max": "5\n"}, math.MaxInt, 0},
		"v1 beside v2": {map[string]string{
			groups: "3:cpu:/docker/abc\n2:memory:/docker/abc\n0::/\n", mounts: v1 + v2, "sys/fs/cgroup/cpu/memory.limit_in_bytes": "1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n", "sys/fs/cgroup/memory/memory.usage_in_bytes": "700\n",
		}, 2000, 700},
		"v1 without a limit": {map[string]string{
			groups: "2:memory:/docker/abc\n", mounts: v1, "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, math.MaxInt, 0},
		"v1 mount of another group": {map[string]string{
			groups: "2:memory:/docker/abcd\n", mounts: v1, "sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n",
		}, math.MaxInt, 0},
		"space in the mount point": {map[string]string{
			groups: "0::/\n", mounts: `30 22 0:26 / /my\040groups rw - cgroup2 none rw`, "my groups/memory.max": "64\n",
		}, 64, 0},
		"damaged": {map[string]string{groups: "0:\n\n0::/\n", mounts: " - \n1 2\n" + v2, "sys/fs/cgroup/memory.max": "-1"}, math.MaxInt, 0},
	} {
		root := fstest.MapFS{}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		limit, used := cgroupsIn(root).read()
		assert.Equal(t, []int{c.limit, c.used}, []int{limit, used}, name)
	}
}
