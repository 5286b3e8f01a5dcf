// Package parallel takes items and a function, runs it on all cores, and gives the results in the order of the items.
package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// Map returns the result of work on each item.
func Map[In, Out any](items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(items); i = int(taken.Add(1)) - 1 {
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	return results
}

// Collect joins the results of work that also reports. Each item reports to an empty list of its own.
func Collect[In, Out any](items []In, diags *diag.List, work func(In, *diag.List) []Out) []Out {
	type outcome struct {
		results []Out
		found   diag.List
	}
	var results [][]Out
	for _, done := range Map(items, func(item In) (o outcome) {
		o.results = work(item, &o.found)
		return o
	}) {
		diags.Merge(&done.found)
		results = append(results, done.results)
	}
	return slices.Concat(results...)
}
