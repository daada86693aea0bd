// Package precise has elementary functions that are almost correctly rounded, as those of C's library are, and have the same
// bits on every processor. Those of package math may be off by many units in the last place, which shows in what a language
// prints or compares: 1.05**30, or 32**0.2 == 2. Special values give what package math gives.
//
// The functions need a fused multiply-add. Where the processor has none, Go emulates it, which is many times slower.
package precise

import "github.com/jitvm/jitvm/internal/compiler/elementary"

// Exp returns e**x.
func Exp(x float64) float64 { return elementary.Exp(x) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return elementary.Log(x) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return elementary.Log10(x) }

// Pow returns x**y.
func Pow(x, y float64) float64 { return elementary.Pow(x, y) }

// Sin returns the sine of x.
func Sin(x float64) float64 { return elementary.Sin(x) }

// Cos returns the cosine of x.
func Cos(x float64) float64 { return elementary.Cos(x) }

// Tan returns the tangent of x.
func Tan(x float64) float64 { return elementary.Tan(x) }
