package eval

// A language with prototypes can use a plain function as a class: new F() makes an instance that
// inherits from F.prototype, and runs F on it. Only its lowering sets ir.Call.New.

// prototypeField holds the members that a plain function gives the objects that it constructs.
const prototypeField = "prototype"

// constructorField leads from those objects back to the function.
const constructorField = "constructor"

func (m *Machine) prototype(st *State, constructor *Closure) Value {
	prototype := st.Field(constructor.props, prototypeField)
	if prototype == nil {
		prototype = m.NewDict(st)
		st.SetField(constructor.props, prototypeField, prototype)
	}
	return prototype
}

// constructWithFunction makes an object by running a plain function on it, as new does without a class.
func (m *Machine) constructWithFunction(constructor *Closure, c *Call) Results {
	call := *c
	call.Self = m.New(c.State, Object{Kind: Instance, Class: m.prototype(c.State, constructor)})
	return m.callClosure(constructor, &call).Then(func(st *State, v Value) Results {
		if IsNothing(v) {
			v = call.Self
		}
		return st.Gives(v)
	})
}
