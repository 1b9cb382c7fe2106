package element

import (
	"math/rand/v2"
	"testing"
)

func TestOpenTagsIsAStack(t *testing.T) {
	const steps = 300_000
	random := rand.New(rand.NewPCG(1, 2))
	stack, want, next := openTags{top: -1}, []int32{-1}, int32(0)
	for step := 0; step < steps || len(want) > 1; step++ {
		if step < steps && (len(want) == 1 || random.IntN(4) > 0) {
			stack.push(next, steps)
			want, next = append(want, next), next+1+random.Int32N(300)
			continue
		}
		if got := stack.pop(); got != want[len(want)-1] || stack.top != want[len(want)-2] {
			t.Fatalf("step %d: popped %d from above %d, want the last two of %v", step, got, stack.top, want[len(want)-2:])
		}
		want = want[:len(want)-1]
	}
}
