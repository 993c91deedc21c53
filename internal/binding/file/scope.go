package file

import (
	"maps"
	"reflect"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/formula/tree"
)

// CheckState reports every field that b names and the game's state lacks.
// root is nil for a room without a state.
func (b *Binding) CheckState(root *tree.Shape) error {
	if root == nil {
		root = tree.NewStruct()
	}
	return b.checkFormulas(root, func(Expr) error { return nil })
}

// scopeChecker knows which variables each key of the file may use. It checks
// each formula once, in the first scope in which it meets it.
type scopeChecker struct {
	prepare func(Expr) error
	shapes  map[Expr]*tree.Shape // of the values of the formulas checked
	errs    yamlfile.Errors
}

// checkFormulas calls prepare on every formula and then checks its names.
func (b *Binding) checkFormulas(state *tree.Shape, prepare func(Expr) error) error {
	c := scopeChecker{prepare: prepare, shapes: map[Expr]*tree.Shape{}}
	joining := c.login(b.Login)
	c.check(joining, &b.Join)

	joined := joining.With(formula.Scope{"kept": record(b.keptNames()...), "now": nil})
	if b.WebSocket == nil {
		joined["session"] = nil
	}
	if b.WebSocket == nil && b.SocketIO == nil {
		joined["state"] = state
	}
	c.check(joined, b.Seats, b.Playing, b.PlayerCount, b.Self.ID)
	if b.World != nil {
		c.world(joined, b.World)
	}

	withPlaying := joined.With(formula.Scope{"playing": nil})
	var own *tree.Shape
	for i := range b.Players {
		item := c.each(withPlaying, b.Players[i].Traits.Source.From)
		c.check(item, &b.Players[i])
		if len(b.Players) == 1 {
			own = item["it"]
		}
	}

	withSelf := withPlaying.With(formula.Scope{"self": own, "alive": nil})
	for i := range b.Entities {
		c.check(c.each(withSelf, b.Entities[i].Traits.Source.From), &b.Entities[i])
	}
	for i := range b.Receive {
		c.handler(withSelf, &b.Receive[i])
	}
	for i := range b.Send {
		c.sender(withSelf, &b.Send[i])
	}
	c.check(withSelf, &b.Format) // all that is left
	return c.errs.Err()
}

// check checks the formulas in parts of the file.
func (c *scopeChecker) check(scope formula.Scope, parts ...any) {
	for _, f := range formulasIn(parts) {
		if _, checked := c.shapes[f]; checked {
			continue
		}
		c.shapes[f] = nil
		err := c.prepare(f)
		if err == nil {
			c.shapes[f], err = f.Check(scope)
		}
		c.errs.Add(err)
	}
}

// formulasIn returns every formula in a part of the file, in the order of its fields.
func formulasIn(part any) (found []Expr) {
	var visit func(reflect.Value)
	visit = func(value reflect.Value) {
		switch {
		case !value.IsValid(), !value.CanInterface(), value.IsZero(), value.Type() == reflect.TypeFor[*yamlfile.Node]():
		case value.Type() == reflect.TypeFor[Expr]():
			found = append(found, value.Interface().(Expr))
		case value.Kind() == reflect.Pointer, value.Kind() == reflect.Interface:
			visit(value.Elem())
		case value.Kind() == reflect.Slice:
			for i := range value.Len() {
				visit(value.Index(i))
			}
		case value.Kind() == reflect.Struct:
			for _, field := range value.Fields() {
				visit(field)
			}
		}
	}
	visit(reflect.ValueOf(part))
	return found
}

// each returns the scope of the formulas that see one item of collection.
func (c *scopeChecker) each(scope formula.Scope, collection Expr) formula.Scope {
	c.check(scope, collection)
	return scope.With(formula.Scope{"it": formula.ItemShape(c.shapes[collection]), "key": nil})
}

// login returns the scope after the last step. Each step sees the replies before it.
func (c *scopeChecker) login(steps []LoginStep) formula.Scope {
	scope := formula.Scope{"name": nil, "team": nil, "token": nil, "room": nil, "index": nil, "pi": nil, "login": record()}
	var replies []string
	for _, step := range steps {
		before := maps.Clone(scope)
		if step.As != "" {
			replies = append(replies, step.As)
		}
		scope["login"] = record(replies...)
		c.check(scope, step.Expires)
		c.check(before, step)
	}
	return scope
}

func (c *scopeChecker) world(scope formula.Scope, w *World) {
	for _, walls := range w.Walls {
		c.check(c.each(scope, walls.Source.From), walls)
	}
	if t := w.Tiles; t != nil {
		c.check(scope.With(formula.Scope{"it": nil}), t.Solid, t.Low, t.Foliage)
	}
	c.check(scope, w)
}

func (c *scopeChecker) handler(scope formula.Scope, h *Handler) {
	c.check(scope, h.Added)
	scope = scope.With(formula.Scope{"message": formula.ItemShape(c.shapes[h.Added])})
	if h.Added == nil {
		scope["args"] = nil
	}
	if h.Each != nil {
		scope = c.each(scope, h.Each)
	}
	c.check(scope, h)
}

func (c *scopeChecker) sender(scope formula.Scope, s *Sender) {
	point := record("x", "y")
	scope = scope.With(formula.Scope{
		"move": point, "moving": nil, "heading": nil, "goal": point, "forward": nil, "strafe": nil, "steer": nil,
		"face": nil, "turn": nil, "aim": point, "attack": nil, "act": nil, "with": nil, "target": nil, "data": nil, "seq": nil, "dt": nil,
	})
	if s.Mode == ModeSay {
		scope["text"] = nil
	}
	if s.Mode == ModeSignal {
		scope["signal"] = nil
	}
	c.check(scope.With(formula.Scope{"message": nil}), s.Keep)
	c.check(scope, s)
}

// record returns the shape of a map with the given keys.
func record(names ...string) *tree.Shape {
	fields := make([]tree.Field, len(names))
	for i, name := range names {
		fields[i].Name = name
	}
	return tree.NewStruct(fields...)
}
