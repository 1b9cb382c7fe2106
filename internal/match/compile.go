package match

import (
	"slices"

	"github.com/websift/websift/internal/element"
	"github.com/websift/websift/internal/syntax"
)

type opcode uint8

const (
	opMatch    opcode = iota
	opTag             // consume one element that is the step's tag
	opText            // … its text
	opWhen            // … a text in which its expression finds a match
	opRun             // consume members of the step's set, most first
	opLazyRun         // … fewest first
	opInner           // jump to the end of the tag just consumed
	opDocStart        // fail unless at the start
	opDocEnd          // fail unless at the end
	opSplit           // try next, then alt
	opJoin            // fail if this place has been tried: several paths lead here
	opEnter           // a repetition that could be empty starts
	opLeave           // fail if it was
	opData            // fail unless the step's path leads somewhere, and record it
	opOpen            // record that the step starts
	opClose           // record that it ends
)

type inst struct {
	op        opcode
	next, alt int32
	row       int32 // in the memo
	step      *step
	// first holds the code of every element at which a match can go on from here.
	first element.Codes
}

// A search is a pattern, or segments that are each looked for on their own.
type search struct {
	parts []part
}

type part struct {
	entry   int32
	segment *syntax.Node // nil for a pattern
}

// countSteps returns the size of the steps with their repeats unrolled. Past
// the limit it stops, and names the step that crossed it.
func countSteps(steps []*step, limit int) (total int, culprit *step) {
	for _, s := range steps {
		size, culprit := countSteps(s.body, limit)
		if size > limit {
			return size, culprit
		}
		size++
		if n := s.node; n.Op == syntax.OpRepeated || n.Op == syntax.OpEach && s.path == nil {
			copies := n.Max
			if copies == syntax.Unlimited {
				copies = min(n.Min, limit) + 1
			}
			if copies > limit/size {
				return limit + 1, s
			}
			size *= max(copies, 1)
		}
		if total += size; total > limit {
			return total, s
		}
	}
	return total, nil
}

func (p *Program) compileSearch(steps []*step) *search {
	done := p.emit(inst{op: opMatch})
	if len(steps) == 0 || steps[0].node.Op != syntax.OpSegment {
		return &search{parts: []part{{entry: p.sequence(steps, done)}}}
	}
	found := new(search)
	for _, s := range steps {
		found.parts = append(found.parts, part{p.sequence(s.body, done), s.node})
	}
	return found
}

// sequence compiles backward, so that each instruction knows what follows it,
// and returns the entry.
func (p *Program) sequence(steps []*step, next int32) int32 {
	for _, s := range slices.Backward(steps) {
		if s.node.Op == syntax.OpWithin && s.within == nil {
			s.within = p.compileSearch(s.body)
		}
		if s.values == nil && s.within == nil || s.path != nil {
			next = p.compile(s, next)
			continue
		}
		next = p.emit(inst{op: opClose, step: s, next: next})
		next = p.emit(inst{op: opOpen, step: s, next: p.compile(s, next)})
	}
	return next
}

func (p *Program) compile(s *step, next int32) int32 {
	in := inst{step: s, next: next}
	switch n := s.node; {
	case s.path != nil:
		in.op = opData
	case n.Op == syntax.OpTag:
		in.op = opTag
	case n.Op == syntax.OpText:
		in.op = opText
	case n.Op == syntax.OpDocStart:
		in.op = opDocStart
	case n.Op == syntax.OpDocEnd:
		in.op = opDocEnd
	case n.Inner || n.Op == syntax.OpWithin:
		in.op, in.next = opInner, p.join(next)
	case s.when != nil:
		in.op = opWhen
	case n.Op == syntax.OpVariable && n.Lazy:
		in.op = opLazyRun
	case n.Op == syntax.OpVariable:
		in.op = opRun
	case n.Op == syntax.OpOptional:
		next = p.join(next)
		in = inst{op: opSplit, next: p.sequence(s.body, next), alt: next}
	case n.Op == syntax.OpAlternative:
		return p.alternative(s, p.join(next))
	case n.Op == syntax.OpRepeated || n.Op == syntax.OpEach:
		return p.repeat(s, next)
	default:
		return p.sequence(s.body, next)
	}
	return p.emit(in)
}

func (p *Program) alternative(s *step, next int32) (entry int32) {
	for i, branch := range slices.Backward(s.body) {
		if first := p.sequence(branch.body, next); i == len(s.body)-1 {
			entry = first
		} else {
			entry = p.emit(inst{op: opSplit, next: first, alt: entry})
		}
	}
	return entry
}

// repeat compiles min copies of the body, then a loop or nested optional copies.
func (p *Program) repeat(s *step, exit int32) int32 {
	n := s.node
	var entry int32
	if n.Max == syntax.Unlimited {
		// The loop's head is emitted before its body, which must know it.
		choice := p.emit(inst{op: opSplit, next: exit, alt: exit})
		entry = p.join(choice)
		loop := p.choice(s, entry, exit)
		p.insts[choice] = loop
		p.setFirst(choice)
		p.setFirst(entry)
	} else {
		exit = p.join(exit)
		entry = exit
		for range n.Max - n.Min {
			entry = p.emit(p.choice(s, entry, exit))
		}
	}
	for range n.Min {
		entry = p.repetition(s, entry)
	}
	return entry
}

// choice returns the split between a further repetition and the exit.
func (p *Program) choice(s *step, next, exit int32) inst {
	var again int32
	if mayBeEmpty(s.body) {
		again = p.repetition(s, p.emit(inst{op: opLeave, next: next}))
		again = p.emit(inst{op: opEnter, next: again})
	} else {
		again = p.repetition(s, next)
	}
	if s.node.Lazy {
		return inst{op: opSplit, next: exit, alt: again}
	}
	return inst{op: opSplit, next: again, alt: exit}
}

func (p *Program) repetition(s *step, next int32) int32 {
	if s.items != nil {
		next = p.emit(inst{op: opClose, step: s, next: next})
	}
	next = p.sequence(s.body, next)
	if s.items != nil {
		next = p.emit(inst{op: opOpen, step: s, next: next})
	}
	if s.node.Op == syntax.OpEach {
		next = p.emit(inst{op: opLazyRun, step: &step{node: s.node, set: element.NewSet(nil, true, true)}, next: next})
	}
	return next
}

// mayBeEmpty errs toward yes, which only costs a check.
func mayBeEmpty(steps []*step) bool {
	return !slices.ContainsFunc(steps, func(s *step) bool {
		return s.node.Op == syntax.OpTag || s.node.Op == syntax.OpText || s.when != nil
	})
}

func (p *Program) join(next int32) int32 {
	if p.insts[next].op == opJoin || p.insts[next].op == opMatch {
		return next
	}
	return p.emit(inst{op: opJoin, next: next})
}

func (p *Program) emit(in inst) int32 {
	if in.op == opJoin || in.op == opRun || in.op == opLazyRun {
		in.row = int32(p.rows)
		p.rows += 2 // the second is for a repetition that has consumed nothing yet
	}
	p.insts = append(p.insts, in)
	pc := int32(len(p.insts) - 1)
	p.setFirst(pc)
	return pc
}

func (p *Program) setFirst(pc int32) {
	in := &p.insts[pc]
	switch in.op {
	case opMatch, opInner:
		in.first = element.AllCodes()
	case opTag:
		in.first.Add(in.step.code)
	case opText, opWhen:
		in.first.Add(element.Text)
	case opDocEnd:
		in.first.Add(element.None)
	case opRun, opLazyRun:
		in.first = in.step.set.Codes.Union(p.insts[in.next].first)
	case opSplit:
		in.first = p.insts[in.next].first.Union(p.insts[in.alt].first)
	default:
		in.first = p.insts[in.next].first
	}
}

// settleFirsts completes the sets that were made while a loop's head lacked
// its body. One pass is enough: only a head refers to a later instruction,
// and of that it needs only what the body itself can start with.
func (p *Program) settleFirsts() {
	for pc := range p.insts {
		p.setFirst(int32(pc))
	}
}
