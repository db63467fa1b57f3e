// A Go program with inlined calls, methods, closures and goroutines.
package main

import (
	"os"
	"sort"
	"strconv"
)

type tally struct {
	word  string
	count int
}

func (t *tally) add(n int) { t.count += twice(n) }

func twice(n int) int { return n * 2 }

//go:noinline
func count(words []string) []*tally {
	seen := map[string]*tally{}
	var all []*tally
	for _, word := range words {
		if seen[word] == nil {
			seen[word] = &tally{word: word}
			all = append(all, seen[word])
		}
		seen[word].add(len(word))
	}
	sort.Slice(all, func(i, j int) bool { return all[i].count > all[j].count })
	return all
}

func main() {
	done := make(chan []*tally)
	go func() { done <- count([]string{"ab", "cde", "ab"}) }()
	top := (<-done)[0]
	os.Stdout.WriteString(top.word + " " + strconv.Itoa(top.count) + "\n")
}
