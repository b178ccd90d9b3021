// Package syntax parses Lua 5.1, with goto, into a tree whose names are resolved. Start at
// [Parse].
package syntax

// Variable is one local variable.
type Variable struct {
	Name string
	// Captured says that an inner function uses it.
	Captured bool
	owner    *Function
}

// Expr is an expression: a pointer to one of the types from [Literal] to [Function].
type Expr interface{ expr() }

// Stmt is a statement: a pointer to one of the types from [Declare] to [Label], or a [Call].
type Stmt interface{ stmt() }

type isExpr struct{}

func (isExpr) expr() {}

type isStmt struct{}

func (isStmt) stmt() {}

// The expressions.
type (
	// Literal is a constant, of the kind Nil, True, False, Number or String.
	Literal struct {
		isExpr
		Kind   Token
		Number float64
		Text   string
	}
	// Vararg is "...".
	Vararg struct{ isExpr }
	// Name is a variable. Local is nil for a global one.
	Name struct {
		isExpr
		Text  string
		Local *Variable
		Line  int
	}
	// Index is Object[Key].
	Index struct {
		isExpr
		Object, Key Expr
		Line        int
	}
	// Call is Callee(Args), or Callee:Method(Args).
	Call struct {
		isExpr
		isStmt
		Callee Expr
		Method string
		Args   []Expr
		Line   int
	}
	// Paren is an expression in parentheses, which has one value.
	Paren struct {
		isExpr
		Inner Expr
	}
	// Unary is an operator with one operand.
	Unary struct {
		isExpr
		Op      Token
		Operand Expr
		Line    int
	}
	// Binary is an operator with two operands.
	Binary struct {
		isExpr
		Op          Token
		Left, Right Expr
		Line        int
	}
	// Table is a table's constructor.
	Table struct {
		isExpr
		Fields []Field
		Line   int
	}
	// Function is a function's text, or a whole file.
	Function struct {
		isExpr
		// Name is what it is first assigned to, such as "Boss.update", or empty.
		Name          string
		Params        []*Variable
		IsVararg      bool
		Body          []Stmt
		Line, EndLine int
		// Arg is Lua 5.0's table of extra arguments, if the body names it.
		Arg *Variable
		// UsesVararg says that the body has "...", which makes Arg nil in Lua.
		UsesVararg bool
		usesArg    bool
	}
)

// Field is one entry of a [Table]. Key is nil for an item of the list.
type Field struct{ Key, Value Expr }

// The statements.
type (
	// Declare is "local Names = Values". Recursive is set for "local function".
	Declare struct {
		isStmt
		Names     []*Variable
		Values    []Expr
		Recursive bool
		Line      int
	}
	// Assign is "Targets = Values".
	Assign struct {
		isStmt
		Targets, Values []Expr
		Line            int
	}
	// Block is "do Body end".
	Block struct {
		isStmt
		Body []Stmt
	}
	// Branch is an if statement, with a body for each condition and then perhaps one for else.
	Branch struct {
		isStmt
		Conditions []Expr
		Lines      []int // on which each condition ends
		Bodies     [][]Stmt
	}
	// Loop is a while loop, or with TestLast a repeat loop.
	Loop struct {
		isStmt
		Condition Expr
		Body      []Stmt
		TestLast  bool
		Line      int
	}
	// ForLoop is a for loop. The Values of a Numeric one are its start, limit and step.
	ForLoop struct {
		isStmt
		Numeric bool
		Names   []*Variable
		Values  []Expr
		Body    []Stmt
		Line    int
	}
	// Result is a return statement.
	Result struct {
		isStmt
		Values []Expr
		Line   int
	}
	// Jump is a goto, or with no Label a break.
	Jump struct {
		isStmt
		Label string
		Line  int
	}
	// Label is "::Name::".
	Label struct {
		isStmt
		Name string
		Line int
	}
)
