package python

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// The operations that only Python's lowering uses.
const (
	opAwait           ir.Intrinsic = "%await"           // (x)
	opBytes           ir.Intrinsic = "%bytes"           // (text): a literal of bytes
	opCaught          ir.Intrinsic = "%caught"          // (exception, class): what the except clause binds
	opClass           ir.Intrinsic = "%class"           // (class, bases...): finishes a class definition
	opCoroutine       ir.Intrinsic = "%coroutine"       // (body)
	opDeleteAttribute ir.Intrinsic = "%deleteAttribute" // (x, name)
	opDelete          ir.Intrinsic = "%delete"          // (x, key)
	opException       ir.Intrinsic = "%exception"       // (x, cause?): what raise throws
	opExtend          ir.Intrinsic = "%extend"          // (operator, x, y): changes x in place, or gives None if that cannot be done
	opField           ir.Intrinsic = "%field"           // (x, conversion, format): a field of an f-string
	opFloat           ir.Intrinsic = "%float"           // (number)
	opFormat          ir.Intrinsic = "%format"          // (text, values): the % operator
	opGenerator       ir.Intrinsic = "%generator"       // (body), which is called with what yield calls
	opIs              ir.Intrinsic = "%is"              // (x, y)
	opIsMapping       ir.Intrinsic = "%isMapping"       // (x)
	opIsSequence      ir.Intrinsic = "%isSequence"      // (x)
	opIterate         ir.Intrinsic = "%iterate"         // (x): what a for loop runs over
	opKeepSize        ir.Intrinsic = "%keepSize"        // (x, its earlier size): see keepSize
	opKey             ir.Intrinsic = "%key"             // (x): the string that a dict stores it under
	opLibrary         ir.Intrinsic = "%library"         // (path): what a model imports
	opList            ir.Intrinsic = "%list"            // (x): its items, to be spread or unpacked
	opManage          ir.Intrinsic = "%manage"          // (manager): the function that is given the block of a with
	opMapping         ir.Intrinsic = "%mapping"         // (x, the names of the other arguments...): its entries, to be spread
	opMatchedPart     ir.Intrinsic = "%matchedPart"     // (x, position): for a class pattern
	opGlobal          ir.Intrinsic = "%global"          // (module, name): globals()[name]
	opOperate         ir.Intrinsic = "%operate"         // (operator, x, y)
	opPatch           ir.Intrinsic = "%patch"           // (module, name): notes that the program sets it
	opSet             ir.Intrinsic = "%set"             // (list)
	opSetItem         ir.Intrinsic = "%setItem"         // (x, key, value)
	opSetItems        ir.Intrinsic = "%setItems"        // (items, x): x[:] = items
	opStore           ir.Intrinsic = "%store"           // (x, name, value): sets an attribute
	opSuper           ir.Intrinsic = "%super"           // (class, self)
	opTuple           ir.Intrinsic = "%tuple"           // (items...)
	opUnpack          ir.Intrinsic = "%unpack"          // (x, number of targets, whether one has a star): its items
)

func intrinsics() stdlib.Table {
	table := stdlib.Intrinsics()
	for name, behaviour := range map[ir.Intrinsic]stdlib.Behaviour{
		opFormat:          percentFormat,
		ir.Slice:          stdlib.SplitFirstArg(slice),
		opAwait:           await,
		opBytes:           toBytes,
		opCaught:          bindCaught,
		opClass:           defineClass,
		opCoroutine:       newLazy(coroutinePath),
		opDeleteAttribute: stdlib.SplitFirstArg(deleteAttribute),
		opDelete:          stdlib.SplitFirstArg(deleteItem),
		opException:       stdlib.SplitFirstArg(withCause),
		opExtend:          extendInPlace,
		opField:           formatField,
		opFloat:           toFloat,
		opGenerator:       newLazy(generatorPath),
		opIs:              is,
		opIsMapping:       stdlib.SplitFirstArg(isMapping),
		opIsSequence:      stdlib.SplitFirstArg(isSequence),
		opIterate:         iterate,
		opKeepSize:        keepSize,
		opKey:             toKey,
		opLibrary:         importForModel,
		opList:            toItems,
		opManage:          stdlib.SplitFirstArg(managerFunction),
		opMapping:         toMapping,
		opMatchedPart:     stdlib.SplitFirstArg(matchedPart),
		opGlobal:          readGlobal,
		opOperate:         operate,
		opPatch:           patch,
		opSet:             stdlib.SplitFirstArg(newSet),
		opSetItem:         stdlib.SplitFirstArg(setItem),
		opSetItems:        stdlib.SplitFirstArg(replaceItems),
		opStore:           stdlib.SplitFirstArg(storeAttribute),
		opSuper:           newSuper,
		opUnpack:          unpack,
	} {
		table[string(name)] = behaviour
	}
	return table
}
