package mem

import (
	"bytes"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Container returns the limit that control groups put on the process's memory, and the bytes that count against it. The limit
// is math.MaxInt if there is none.
func Container() (limit, used int) { return ownGroups().read() }

// ownGroups is found once, since that takes longer than the rest of a runtime's start. Their limits may change.
var ownGroups = sync.OnceValue(func() cgroups { return cgroupsIn(os.DirFS("/")) })

// A cgroupVersion names what differs between the two versions of control groups.
type cgroupVersion struct{ filesystem, controller, limitFile, usageFile string }

// Where both are mounted, version 1 has the memory controller if it lists it.
var cgroupVersions = []cgroupVersion{
	{"cgroup", "memory", "memory.limit_in_bytes", "memory.usage_in_bytes"},
	{"cgroup2", "", "memory.max", "memory.current"},
}

// noLimit is below what version 1 shows for a group that has none, whatever the size of a page.
const noLimit = 1 << 62

// cgroups are a process's control group and those around it, whose limits hold too.
type cgroups struct {
	cgroupVersion
	root fs.FS
	dirs []string
}

func cgroupsIn(root fs.FS) cgroups {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // what cannot be read sets no limit
	mounts, _ := fs.ReadFile(root, "proc/self/mountinfo")
	for _, v := range cgroupVersions {
		if group, ok := v.group(groups); ok {
			return cgroups{v, root, v.directories(mounts, group)}
		}
	}
	return cgroups{}
}

func (g cgroups) read() (limit, used int) {
	limit = math.MaxInt
	for _, dir := range g.dirs {
		if own, ok := readNumber(g.root, dir, g.limitFile); ok && own < min(limit, noLimit) {
			limit = own
			used, _ = readNumber(g.root, dir, g.usageFile)
		}
	}
	return limit, used
}

// group finds the process's group among lines such as "4:cpu,memory:/path".
func (v cgroupVersion) group(groups []byte) (group string, ok bool) {
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3)
		if len(fields) == 3 && v.listedIn(fields[1]) {
			return fields[2], true
		}
	}
	return "", false
}

func (v cgroupVersion) listedIn(controllers string) bool {
	return slices.Contains(strings.Split(controllers, ","), v.controller)
}

// directories returns those of a group and of the groups around it, as far as a mount shows them.
func (v cgroupVersion) directories(mounts []byte, group string) (dirs []string) {
	for line := range strings.Lines(string(mounts)) {
		// The group at the top of the mount and the mount point come before the dash, and its type and options after it.
		before, after, _ := strings.Cut(line, " - ")
		mount, kind := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(kind) < 3 || kind[0] != v.filesystem || v.controller != "" && !v.listedIn(kind[2]) {
			continue
		}
		top, point := unescape.Replace(mount[3]), unescape.Replace(mount[4])
		below, within := strings.CutPrefix(group+"/", strings.TrimSuffix(top, "/")+"/")
		if !within || strings.HasPrefix(below, "../") {
			continue
		}
		for below = path.Clean(below); below != "." && below != "/"; below = path.Dir(below) {
			dirs = append(dirs, path.Join(point, below))
		}
		dirs = append(dirs, point)
	}
	return dirs
}

// unescape undoes what the kernel does to a path in mountinfo.
var unescape = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)

func readNumber(root fs.FS, dir, file string) (n int, ok bool) {
	text, err := fs.ReadFile(root, path.Join(".", dir, file))
	if err != nil {
		return 0, false
	}
	n, err = strconv.Atoi(string(bytes.TrimSpace(text)))
	return n, err == nil && n >= 0
}
