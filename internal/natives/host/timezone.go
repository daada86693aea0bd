package host

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jitvm/jitvm/vmiface"
)

var timeZoneNatives = table{
	"getSystemTimeZoneID": func(c *call) (vmiface.Value, error) {
		if id := c.zoneID(); id != "" {
			return c.newString(id)
		}
		return 0, nil
	},
	"getSystemGMTOffsetID": func(c *call) (vmiface.Value, error) {
		return c.newString(strings.TrimSuffix(time.Now().In(c.zone()).Format("GMTZ07:00"), "Z"))
	},
}

func (n *Natives) getenv(name string) string {
	for _, variable := range slices.Backward(n.env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// zoneID names the zone that TZ or else the host's files give, as far as the VM is granted them.
func (n *Natives) zoneID() string {
	id := strings.TrimPrefix(n.getenv("TZ"), ":")
	switch {
	case id == "" && !n.files.Granted():
		return "UTC"
	case id == "":
		id = hostZoneID()
	}
	return strings.TrimPrefix(id, "posix/")
}

func hostZoneID() string {
	if link, err := os.Readlink("/etc/localtime"); err == nil {
		if _, id, ok := strings.Cut(link, "zoneinfo/"); ok {
			return id
		}
	}
	text, _ := os.ReadFile("/etc/timezone") // without it, the zone has only an offset
	id, _, _ := strings.Cut(string(text), "\n")
	return strings.TrimSpace(id)
}

// zone serves where Java does not know the zone's name. Of a POSIX rule such as "JST-9" it takes the standard time.
func (n *Natives) zone() *time.Location {
	rule := strings.TrimPrefix(n.getenv("TZ"), ":")
	if rule == "" {
		return time.Local
	}
	if _, offset, quoted := strings.Cut(rule, ">"); quoted {
		rule = offset
	}
	rule = strings.TrimLeftFunc(rule, func(c rune) bool { return c >= 'A' })
	offset := rule[:len(rule)-len(strings.TrimLeft(rule, "+-0123456789:"))]
	hours, minutes, _ := strings.Cut(strings.TrimLeft(offset, "+-"), ":")
	h, _ := strconv.Atoi(hours)
	m, _ := strconv.Atoi(minutes)
	east := (h*60 + m) * 60
	if !strings.HasPrefix(offset, "-") {
		east = -east
	}
	return time.FixedZone("", east)
}
