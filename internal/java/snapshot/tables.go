package snapshot

import (
	"slices"

	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

const setClass = "java/util/ImmutableCollections$SetN"

// A tableKind is one of the library's hash tables.
type tableKind struct {
	array string // the field that has the slots
	// A slot of an open table holds a key, or every second one does. That of a chained table holds a list of nodes, each with
	// a key in the given field.
	stride int
	key    string
	// spread turns a key's hash code into the hash that its node keeps, whose low bits choose the slot. It may be nil.
	spread func(uint32) uint32
}

func kindOf(c *vmiface.Class) (kind tableKind, ok bool) {
	switch c.Name() {
	case "java/util/HashMap", "java/util/LinkedHashMap", "java/util/concurrent/ConcurrentHashMap":
		return tableKind{array: "table", stride: 1, key: "key", spread: func(h uint32) uint32 { return h ^ h>>16 }}, true
	case "java/util/Hashtable":
		return tableKind{array: "table", stride: 1, key: "key"}, true
	case "java/util/WeakHashMap":
		return tableKind{array: "table", stride: 1, key: "referent", spread: spreadWeak}, true
	case setClass:
		return tableKind{array: "elements", stride: 1}, true
	case "java/util/ImmutableCollections$MapN":
		return tableKind{array: "table", stride: 2}, true
	}
	return tableKind{}, false
}

// isHashedByText reports whether an object's hash code depends on strings alone.
func isHashedByText(env bind.Env, key bind.Object) bool {
	switch env.ClassOf(key).Name() {
	case "java/lang/String", "java/lang/module/ModuleDescriptor$Provides", "java/security/SecureClassLoader$CodeSourceKey":
		return true
	case "java/lang/module/ModuleDescriptor$Exports": // whose modifiers, if it has any, go by identity in early releases
		modifiers := bind.Get[bind.Object](env, key, "mods")
		return env.ClassOf(modifiers).Name() == setClass && bind.Get[int32](env, modifiers, "size") == 0
	}
	return false
}

func spreadWeak(h uint32) uint32 {
	h ^= h>>20 ^ h>>12
	return h ^ h>>7 ^ h>>4
}

func (c *capturer) findTables() {
	classes := c.env.Classes()
	mayMove := func(key bind.Object) bool {
		return key.IsNull() || !isHashedByText(c.env, key) // a node with no key of its own is a tree of others
	}
	for i, f := range c.found {
		kind, ok := kindOf(classes.Runtime().ClassOf(f.ref))
		switch table := c.env.Root(f.ref); {
		case !ok || !slices.ContainsFunc(kind.keys(c.env, table), mayMove):
		case kind.goesByIdentity(c.env, table):
			c.IdentityTables = append(c.IdentityTables, index(i+1))
		default:
			c.Tables = append(c.Tables, index(i+1))
		}
	}
}

// goesByIdentity reports whether each node of a table has the hash that relink would give it.
func (kind tableKind) goesByIdentity(env bind.Env, table bind.Object) bool {
	if kind.spread == nil {
		return false
	}
	differs := func(node bind.Object) bool {
		key := bind.Get[bind.Object](env, node, kind.key)
		return key.IsNull() || bind.Get[int32](env, node, "hash") != kind.hashOf(key)
	}
	return !slices.ContainsFunc(kind.nodes(env, table), differs)
}

func (kind tableKind) hashOf(key bind.Object) int32 {
	return int32(kind.spread(uint32(key.Ref().IdentityHash())))
}

// relink moves the nodes of a table that goes by identity to the slots of their keys' new hashes.
func relink(env bind.Env, table bind.Object) {
	kind, _ := kindOf(env.ClassOf(table))
	nodes := kind.nodes(env, table)
	slots := bind.ObjectsOf(bind.Get[bind.Object](env, table, kind.array))
	for i := range slots.Len() {
		slots.Set(env, i, bind.Null)
	}
	for _, node := range nodes {
		hash := kind.hashOf(bind.Get[bind.Object](env, node, kind.key))
		slot := int(hash) & (slots.Len() - 1)
		bind.Set(env, node, "hash", hash)
		bind.Set(env, node, "next", slots.At(env, slot))
		slots.Set(env, slot, node)
	}
}

// nodes returns those of a chained table, or what is in the slots of an open one.
func (kind tableKind) nodes(env bind.Env, table bind.Object) (nodes []bind.Object) {
	slots := bind.ObjectsOf(bind.Get[bind.Object](env, table, kind.array))
	if slots.IsNull() {
		return nil
	}
	for i := 0; i < slots.Len(); i += kind.stride {
		for node := slots.At(env, i); !node.IsNull(); node = bind.Get[bind.Object](env, node, "next") {
			nodes = append(nodes, node)
			if kind.key == "" {
				break
			}
		}
	}
	return nodes
}

func (kind tableKind) keys(env bind.Env, table bind.Object) []bind.Object {
	keys := kind.nodes(env, table)
	if kind.key != "" {
		for i, node := range keys {
			keys[i] = bind.Get[bind.Object](env, node, kind.key)
		}
	}
	return keys
}

// rehash has the library build a table with the same contents, whose fields the old one then takes.
func rehash(env bind.Env, table bind.Object) error {
	class := env.ClassOf(table)
	kind, _ := kindOf(class)
	contents, constructor := table, "(Ljava/util/Map;)V"
	if kind.key == "" {
		slots := bind.ObjectsOf(bind.Get[bind.Object](env, table, kind.array))
		var items []bind.Object
		for i := range slots.Len() {
			if item := slots.At(env, i); !item.IsNull() {
				items = append(items, item)
			}
		}
		array, err := bind.NewObjects(env, "java/lang/Object", items, func(item bind.Object) (bind.Object, error) { return item, nil })
		if err != nil {
			return err
		}
		contents, constructor = array.Object, "([Ljava/lang/Object;)V"
	}
	fresh, err := env.New(class.Name(), constructor, contents)
	if err != nil {
		return err
	}
	for _, f := range instanceFields(class) {
		f.Set(env.Thread(), table.Ref(), f.Get(fresh.Ref()))
	}
	return nil
}
