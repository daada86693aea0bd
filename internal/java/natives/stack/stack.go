// Package stack has the natives that look at a thread's frames: for stack traces, for StackWalker and for the security
// manager.
package stack

import (
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
)

const (
	throwableClass    = "java/lang/Throwable"
	traceElementClass = "java/lang/StackTraceElement"
	walkerClass       = "java/lang/StackStreamFactory$AbstractStackWalker"
)

// Natives holds the state of one VM's natives.
type Natives struct {
	release jdk.Release // 0 for the embedded core

	backtrace, loaderName bind.Field[bind.Object]
	depth                 bind.Field[int32]
	element               elementFields
	frame                 frameFields

	sources memo[source]
	callees memo[callee]
}

// New returns the natives for a release of the JDK, or for the embedded core if that is 0.
func New(release jdk.Release) *Natives {
	n := &Natives{
		release:    release,
		backtrace:  bind.Field[bind.Object]{Class: throwableClass, Name: "backtrace"},
		depth:      bind.Field[int32]{Class: throwableClass, Name: "depth"},
		loaderName: bind.Field[bind.Object]{Class: "java/lang/ClassLoader", Name: "name"},
	}
	n.element.setNames()
	n.frame.setNames()
	return n
}

// Family returns the natives' tables.
func (n *Natives) Family() bind.Family {
	return bind.Family{
		throwableClass:                   func() bind.Table { return bind.Table{"fillInStackTrace": n.fillInStackTrace} },
		"java/lang/NullPointerException": func() bind.Table { return bind.Table{"getExtendedNPEMessage": n.explainNullPointer} },
		traceElementClass:                n.traceElement,
		"java/lang/Thread":               n.thread,
		"java/lang/StackStreamFactory":   func() bind.Table { return bind.Table{"checkStackWalkModes": bind.Constant(true)} },
		walkerClass:                      n.walker,
		"java/lang/Class":                func() bind.Table { return bind.Table{"getProtectionDomain0": protectionDomain} },
		"java/lang/SecurityManager":      func() bind.Table { return bind.Table{"getClassContext": classContext} },
		"java/security/AccessController": accessController,
		"jdk/internal/misc/VM":           func() bind.Table { return bind.Table{"latestUserDefinedLoader0": latestUserDefinedLoader} },
	}
}
