package kernel

// A Line describes one of the table.
type Line struct {
	Class, Name, Descriptor string
	HasLeaf                 bool
	// Fits says that this processor has what the leaf needs.
	Fits bool
}

func Lines() (lines []Line) {
	for _, class := range table {
		for _, k := range class.kernels {
			lines = append(lines, Line{class.class, k.name, k.descriptor, k.leaf != nil, k.traits.fitHost()})
		}
	}
	return lines
}
