//go:build long

package elementary

import "testing"

func TestLongResultsAreAlmostCorrectlyRounded(t *testing.T) { eachCase(t, 3000, checkAccuracy) }

func TestLongResultsAreMonotonic(t *testing.T) { eachCase(t, 30_000, checkAllMonotonic) }
