// Package seldom sorts what is sorted too seldom to be worth a sort of its own. Each type that is
// given to slices.SortFunc adds some 5 KB to a page's download.
package seldom

import "sort"

// Sort is slices.SortStableFunc, but it allocates.
func Sort[T any](list []T, compare func(a, b T) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}
