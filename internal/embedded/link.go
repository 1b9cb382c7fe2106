package embedded

// A linker replaces references by what they refer to. References can multiply,
// so all that it builds comes out of one allowance, counted roughly in bytes of
// JSON.
type linker struct {
	allowance int
	// cut says that references were left for want of allowance or depth.
	cut bool

	left   int
	target func(*Value) *Value
	open   map[*Value]bool
}

// valueCost is what a value counts for besides its text.
const valueCost = 16

func newLinker(pageSize int) *linker {
	const perByte, least = 16, 4 << 20
	return &linker{allowance: perByte*pageSize + least}
}

// resolve returns v with its references followed, at most hops in a row. The
// function target returns nil for a value that is no reference. One that leads
// back into itself stays as it is. If the result is too large, fewer hops are tried.
func (l *linker) resolve(v *Value, hops int, target func(*Value) *Value) *Value {
	const fewHops = 8
	l.target, l.open = target, map[*Value]bool{}
	for ; ; hops = min(hops/2, fewHops) {
		share := l.allowance / 2
		l.left = share
		resolved := l.expand(v, hops, 0)
		l.allowance -= share - max(l.left, 0)
		if l.left >= 0 || hops == 0 {
			return resolved
		}
		l.cut = true
	}
}

func (l *linker) expand(v *Value, hops, depth int) *Value {
	if depth > MaxDepth {
		l.cut = true
		return newValue(Null, v.Element())
	}
	l.left -= valueCost + len(v.text)
	if hops > 0 && l.left >= 0 {
		if target := l.target(v); target != nil && !l.open[target] {
			return l.expand(target, hops-1, depth+1)
		}
	}
	if v.kind == link {
		return newValue(Null, v.Element())
	}
	if len(v.members) == 0 {
		return v
	}
	l.open[v] = true
	defer delete(l.open, v)
	expanded := v
	for i, m := range v.members {
		l.left -= len(m.key)
		value := l.expand(m.value, hops, depth+1)
		if value != m.value && expanded == v {
			expanded = &Value{kind: v.kind, element: v.element, members: append([]member(nil), v.members...)}
		}
		if expanded != v {
			expanded.members[i].value = value
		}
	}
	return expanded
}

// resolveCaches fills in the queries of every normalised GraphQL cache in v:
// an object that holds ROOT_QUERY beside the entities that it refers to by key.
func (l *linker) resolveCaches(v *Value) {
	const hops = 8
	for i, m := range v.children() {
		if m.key != "ROOT_QUERY" {
			l.resolveCaches(m.value)
			continue
		}
		entities := make(map[string]*Value, v.Len())
		for key, entity := range v.Members() {
			entities[key] = entity
		}
		v.members[i].value = l.resolve(m.value, hops, func(v *Value) *Value {
			if v.Len() == 1 && v.members[0].key == "__ref" {
				return entities[v.Index(0).Raw()]
			}
			if v.Len() <= 4 && v.Get("type").Raw() == "id" { // before Apollo 3
				return entities[v.Get("id").Raw()]
			}
			return nil
		})
	}
}
