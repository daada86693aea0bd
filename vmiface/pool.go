package vmiface

// A Pool gives meaning to the indices in a class's bytecode. The Host implements it. Methods without a Thread are
// called from a compiler's goroutine: they load nothing, allocate no object and run no hosted code.
type Pool interface {
	// Entry returns an entry as it is stored, or the zero PoolEntry for a bad index.
	Entry(index int) PoolEntry
	// Resolve resolves a class, member or constant entry. The Pool keeps an object in the result alive.
	Resolve(t *Thread, index int) (Link, error)
	// Resolved is Resolve where that needs no work.
	Resolved(index int) (Link, bool)
	// LinkSite resolves what the instruction at pc of m refers to, with all the checks that the instruction needs. It
	// initialises no class.
	LinkSite(t *Thread, m *Method, pc int) (Link, error)
	// LinkedSite is LinkSite where that needs no work.
	LinkedSite(m *Method, pc int) (Link, bool)
}

// A Tag is the sort of a pool entry, with the JVM specification's values.
type Tag uint8

// The tags.
const (
	TagUtf8            Tag = 1
	TagInteger         Tag = 3
	TagFloat           Tag = 4
	TagLong            Tag = 5
	TagDouble          Tag = 6
	TagClass           Tag = 7
	TagString          Tag = 8
	TagField           Tag = 9
	TagMethod          Tag = 10
	TagInterfaceMethod Tag = 11
	TagNameAndType     Tag = 12
	TagMethodHandle    Tag = 15
	TagMethodType      Tag = 16
	TagDynamic         Tag = 17
	TagInvokeDynamic   Tag = 18
	TagModule          Tag = 19
	TagPackage         Tag = 20
)

// A PoolEntry is an entry before resolution.
type PoolEntry struct {
	Tag Tag
	// Value is the number of a numeric entry.
	Value Value
	// Text is the text of a Utf8 or String entry, the name of a class, or the descriptor of a member, a dynamic
	// constant or a call site.
	Text string
}

// A Link is what an entry or an instruction refers to.
type Link struct {
	// Class is the class to test against or to instantiate; for an instruction that makes an array, the array's class;
	// for a call, the class that the reference names.
	Class *Class
	// Field is the field to access.
	Field *Field
	// Method is the method to call, and Dispatch says how. A linked dynamic call site is a call of a static method.
	Method   *Method
	Dispatch Dispatch
	// Kind and Value are a constant to load.
	Kind  Kind
	Value Value
}

// A Dispatch says how a call finds its target.
type Dispatch uint8

const (
	// Direct calls the method itself. A static method's class is initialised first; a receiver must not be null.
	Direct Dispatch = iota
	// Virtual calls what the receiver's class has in the method's slot.
	Virtual
	// ByInterface calls what the receiver's class has in the method's slot of the table for the method's interface.
	ByInterface
)
