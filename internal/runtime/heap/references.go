package heap

import (
	"time"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
)

// settleReferences runs when marking has ended. Soft and weak references are cleared before finalizable referents come back
// to life, and phantom ones after that (JLS 12.6, and java.lang.ref).
func (h *Heap) settleReferences() {
	m := &h.marker
	// What comes back to life may have references of its own.
	for done := 0; done < len(m.references); {
		found := m.references[done:]
		done = len(m.references)
		h.eachDeadReferent(found, func(referent *mem.Addr, strength view.Strength) bool {
			switch strength {
			case view.Finalizable:
				m.Mark(*referent) // which only queues it, so that the others still look dead
			case view.Soft, view.Weak:
				*referent = 0
			}
			return strength != view.Phantom
		})
		h.crew.drain(time.Now(), unlimited())
	}
	h.eachDeadReferent(m.references, func(referent *mem.Addr, _ view.Strength) bool {
		*referent = 0
		return true
	})
	m.references = m.references[:0]
}

// eachDeadReferent calls settle for the references whose referent is not marked, and tells the owner if it reports true.
func (h *Heap) eachDeadReferent(references []mem.Addr, settle func(referent *mem.Addr, strength view.Strength) bool) {
	for _, ref := range references {
		class := h.marker.classOf(ref)
		referent := mem.At[mem.Addr](ref.Add(int(class.Referent)))
		if *referent == 0 || h.marker.Alive(*referent) {
			continue
		}
		if settle(referent, class.Strength) && h.config.Cleared != nil {
			h.config.Cleared(ref)
		}
	}
}
