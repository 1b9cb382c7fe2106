package match

import (
	"strings"

	"github.com/websift/websift/internal/element"
)

// A machine runs a program on one page at a time.
//
// A state is an instruction, a position, and whether the innermost repetition
// has consumed nothing yet. What follows from a state never depends on how it
// was reached, and no state leads back to itself. So one that comes up a second
// time has failed before, and the memo cuts it short.
type machine struct {
	insts []inst
	doc   *element.Doc
	// lo and hi bound the search; elements is cut to hi.
	lo, hi   int32
	elements []element.Element

	memo  memo
	stack []thread // the choices not yet tried
	trail []event  // what the current path has bound

	detective *detective  // only while explaining
	data      *dataReader // once a path has run

	// stopped, unless nil, is asked now and then, and its error ends every search.
	stopped func() error
	threads uint16
	err     error
}

type thread struct {
	pc, pos int32
	// fresh says that nothing has been consumed since the last opEnter.
	fresh bool
	// resumes says that pc is a run that started at low and has pos still to try.
	resumes bool
	low     int32
	trail   int32
}

type event struct{ pc, pos int32 }

// find returns the first match that starts at or after from, within lo and hi.
// Its events are appended to the trail.
func (m *machine) find(entry, from, lo, hi int32) (start, end int32, ok bool) {
	m.lo, m.hi, m.elements = lo, hi, m.doc.Elements[:hi]
	first, elements := m.insts[entry].first, m.elements
	for start = from; start <= hi && m.err == nil; start++ {
		for int(start) < len(elements) && !first.Has(elements[start].Code) {
			start++
		}
		m.memo.floor = start
		if end, ok = m.run(entry, start); ok {
			return start, end, true
		}
	}
	return 0, 0, false
}

func (m *machine) run(entry, start int32) (end int32, ok bool) {
	base := len(m.trail)
	m.stack = m.stack[:0]
	for t := (thread{pc: entry, pos: start}); ; {
		if end, ok = m.follow(t); ok {
			return end, true
		}
		if m.threads++; m.threads == 0 && m.stopped != nil {
			m.err = m.stopped()
		}
		last := len(m.stack) - 1
		if last < 0 || m.err != nil {
			m.trail = m.trail[:base]
			return 0, false
		}
		t, m.stack = m.stack[last], m.stack[:last]
		m.trail = m.trail[:t.trail]
	}
}

// follow runs one thread until it matches or fails, and stacks its choices.
func (m *machine) follow(t thread) (end int32, ok bool) {
	for {
		in := &m.insts[t.pc]
		switch in.op {
		case opMatch:
			return t.pos, true
		case opTag, opText, opWhen:
			if !m.consumes(in, t.pos) {
				return m.missed(in, t.pos)
			}
			if m.detective != nil {
				m.trail = append(m.trail, event{t.pc, t.pos})
			}
			t.pos, t.fresh = t.pos+1, false
		case opDocStart, opDocEnd:
			if in.op == opDocStart && t.pos != m.lo || in.op == opDocEnd && t.pos != m.hi {
				return m.missed(in, t.pos)
			}
		case opRun:
			if t, ok = m.longest(in, t); !ok {
				return 0, false
			}
		case opLazyRun:
			if t, ok = m.shortest(in, t); !ok {
				return 0, false
			}
		case opInner:
			end := min(int32(m.doc.InnerEnd(int(t.pos-1))), m.hi)
			t.pos, t.fresh = end, t.fresh && end == t.pos
		case opSplit:
			if !m.viable(in.next, t.pos) {
				t.pc = in.alt
				continue
			}
			if m.viable(in.alt, t.pos) {
				m.push(thread{pc: in.alt, pos: t.pos, fresh: t.fresh})
			}
		case opJoin:
			if !m.mark(in, t.pos, t.fresh) {
				return 0, false
			}
		case opEnter:
			t.fresh = true
		case opLeave:
			if t.fresh {
				return 0, false
			}
		case opData:
			if !m.dataReader().selectFor(in.step, nil).found {
				return m.missed(in, t.pos)
			}
			fallthrough
		case opOpen, opClose:
			if m.detective == nil {
				m.trail = append(m.trail, event{t.pc, t.pos})
			}
		}
		t.pc = in.next
	}
}

// longest takes the next length of a greedy run, and stacks the one after it.
// A position that an earlier entry to the run reached ends it: that entry has
// tried all that lies beyond.
func (m *machine) longest(in *inst, t thread) (thread, bool) {
	if !t.resumes {
		if !m.mark(in, t.pos, t.fresh) {
			return t, false
		}
		t.low = t.pos
		for t.pos < m.hi && in.step.set.Has(m.doc, int(t.pos)) && m.memo.mark(in.row, t.pos+1) {
			t.pos++
		}
		if t.pos = m.lastViable(in.next, t.low, t.pos); t.pos < t.low {
			return t, false
		}
	}
	if shorter := m.lastViable(in.next, t.low, t.pos-1); shorter >= t.low {
		m.push(thread{pc: t.pc, pos: shorter, fresh: t.fresh, resumes: true, low: t.low})
	}
	return thread{pos: t.pos, fresh: t.fresh && t.pos == t.low}, true
}

func (m *machine) lastViable(pc, low, pos int32) int32 {
	for pos >= low && !m.viable(pc, pos) {
		pos--
	}
	return pos
}

// shortest does the same for a lazy run.
func (m *machine) shortest(in *inst, t thread) (thread, bool) {
	for ; m.mark(in, t.pos, t.fresh); t.pos, t.fresh = t.pos+1, false {
		goesOn := t.pos < m.hi && in.step.set.Has(m.doc, int(t.pos))
		if m.viable(in.next, t.pos) {
			if goesOn {
				m.push(thread{pc: t.pc, pos: t.pos + 1})
			}
			return t, true
		}
		if !goesOn {
			break
		}
	}
	return t, false
}

func (m *machine) push(t thread) {
	t.trail = int32(len(m.trail))
	m.stack = append(m.stack, t)
}

func (m *machine) mark(in *inst, pos int32, fresh bool) bool {
	if fresh {
		return m.memo.mark(in.row+1, pos)
	}
	return m.memo.mark(in.row, pos)
}

// viable rules out, by one look at the page, most paths that would fail at
// once. An explanation wants to see those fail.
func (m *machine) viable(pc, pos int32) bool {
	code := element.None
	if pos < m.hi {
		code = m.elements[pos].Code
	}
	return m.insts[pc].first.Has(code) || m.detective != nil
}

func (m *machine) consumes(in *inst, pos int32) bool {
	s, i := in.step, int(pos)
	switch {
	case pos == m.hi || m.elements[i].Code != s.code:
		return false
	case in.op == opText:
		return m.doc.HasText(i, s.node.Text)
	case in.op == opWhen:
		return s.when.MatchString(m.doc.Text(i))
	case s.code.StartTag() == element.Other && !m.doc.HasName(i, s.node.Tag):
		return false
	}
	for _, test := range s.node.Tests {
		var passed bool
		switch {
		case test.Starts:
			value, has := m.doc.Attr(i, test.Name)
			passed = has && strings.HasPrefix(strings.TrimSpace(value), test.Value)
		case test.Bare:
			passed = m.doc.HasAttr(i, test.Name)
		case test.Name == "class":
			passed = m.doc.HasClasses(i, s.classes)
		default:
			passed = m.doc.HasAttrValue(i, test.Name, test.Value)
		}
		if !passed {
			return false
		}
	}
	return true
}

func (m *machine) missed(in *inst, pos int32) (int32, bool) {
	if m.detective != nil {
		m.detective.note(m, in.step, pos)
	}
	return 0, false
}
