package ir

// SometimesAssigned returns the variables of a function that are first assigned inside a branch, a loop
// or a try, and are used outside it.
func SometimesAssigned(function *Func) []*Var {
	a := assignments{frame: function.Frame, within: map[*Var]*bool{}}
	isOpen := true
	for _, param := range function.Params {
		a.within[param.Var] = &isOpen
	}
	a.block(function.Body)
	return a.found
}

type assignments struct {
	frame *Frame
	// within says of each variable whether the walk is still in the block that first assigned it.
	within  map[*Var]*bool
	current *bool
	found   []*Var
}

func (a *assignments) block(body []Stmt) {
	outer, isOpen := a.current, true
	a.current = &isOpen
	for _, s := range body {
		a.statement(s)
	}
	a.current, isOpen = outer, false
}

func (a *assignments) statement(s Stmt) {
	var blocks [][]Stmt
	switch s := s.(type) {
	case *If:
		Walk(s.Test, a.visit)
		blocks = [][]Stmt{s.Then, s.Else}
	case *While:
		Walk(s.Test, a.visit)
		blocks = [][]Stmt{s.Body, s.Post, s.Else}
	case *Each:
		Walk(s.X, a.visit)
		blocks = [][]Stmt{s.Body, s.Else}
	case *Try:
		blocks = [][]Stmt{s.Body, s.Else, s.Finally}
		for _, clause := range s.Catches {
			blocks = append(blocks, clause.Body)
		}
	case *With:
		Walk(s.Manager, a.visit)
		blocks = [][]Stmt{s.Body}
	case *Labelled:
		blocks = [][]Stmt{s.Body}
	default:
		Walk(s, a.visit)
	}
	for _, body := range blocks {
		a.block(body)
	}
}

func (a *assignments) visit(node Node) bool {
	switch node := node.(type) {
	case *Assign:
		if name, isName := node.Target.(*Name); isName {
			Walk(node.Value, a.visit)
			if isOpen := a.within[name.Var]; isOpen == nil || !*isOpen {
				a.within[name.Var] = a.current
			}
			return false
		}
	case *Name:
		v := node.Var
		if isOpen := a.within[v]; isOpen != nil && !*isOpen && v.Frame == a.frame && v.Name != "" {
			a.found, a.within[v] = append(a.found, v), nil
		}
	case *Func:
		return false
	}
	return true
}
