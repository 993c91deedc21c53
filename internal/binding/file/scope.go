package file

import (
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

// scopeChecker knows which variables each key of the file may use.
type scopeChecker struct {
	prepare func(Expr) error
	errs    yamlfile.Errors
}

// checkFormulas calls prepare on every formula and then checks its names.
func (b *Binding) checkFormulas(state *tree.Shape, prepare func(Expr) error) error {
	c := scopeChecker{prepare: prepare}
	identity := formula.Scope{"name": nil, "team": nil, "token": nil, "pi": nil}
	c.check(identity, b.Join.Options)

	room := identity.With(formula.Scope{"state": state, "kept": record(b.keptNames()...), "session": nil, "now": nil})
	c.check(room, b.Seats, b.Playing, b.Self.ID)
	if w := b.World; w != nil {
		c.check(room, w.Width, w.Height, w.X, w.Y, w.Name)
		for _, walls := range w.Walls {
			c.check(c.source(room, &walls.Source), walls.Width, walls.Height)
		}
	}

	withPlaying := room.With(formula.Scope{"playing": nil})
	var own *tree.Shape
	for i := range b.Players {
		group := &b.Players[i]
		item := c.traits(withPlaying, &group.Traits)
		c.check(item, group.Name, group.Bot)
		if len(b.Players) == 1 {
			own = item["it"]
		}
	}

	withSelf := withPlaying.With(formula.Scope{"self": own, "alive": nil})
	c.check(withSelf, b.Self.Cooldown, b.Self.Ack)
	c.checkEach(withSelf, b.Self.Items)
	for i := range b.Entities {
		group := &b.Entities[i]
		c.check(c.traits(withSelf, &group.Traits), group.Owner, group.Range, group.Item, group.Amount)
	}
	for i := range b.Receive {
		c.handler(withSelf, &b.Receive[i])
	}
	for i := range b.Send {
		c.sender(withSelf, &b.Send[i])
	}
	return c.errs.Err()
}

// check returns the shape of the last formula's value.
func (c *scopeChecker) check(scope formula.Scope, formulas ...Expr) (shape *tree.Shape) {
	for _, f := range formulas {
		if f == nil {
			continue
		}
		err := c.prepare(f)
		if err == nil {
			shape, err = f.Check(scope)
		}
		c.errs.Add(err)
	}
	return shape
}

func (c *scopeChecker) checkEach(scope formula.Scope, named NamedExprs) {
	for _, entry := range named {
		c.check(scope, entry.Value)
	}
}

// each returns the scope of the formulas that see one item of collection.
func (c *scopeChecker) each(scope formula.Scope, collection Expr) formula.Scope {
	return scope.With(formula.Scope{"it": formula.ItemShape(c.check(scope, collection)), "key": nil})
}

func (c *scopeChecker) source(scope formula.Scope, s *Source) formula.Scope {
	item := c.each(scope, s.From)
	c.check(item, s.Where, s.X, s.Y)
	return item
}

func (c *scopeChecker) traits(scope formula.Scope, t *Traits) formula.Scope {
	item := c.source(scope, &t.Source)
	c.check(item, t.ID, t.Z, t.Facing, t.VX, t.VY, t.Speed, t.Team, t.Class, t.Neutral, t.HP, t.MaxHP, t.Alive, t.Killer, t.Radius)
	c.checkEach(item, t.Effects)
	c.checkEach(item, t.Data)
	return item
}

func (c *scopeChecker) handler(scope formula.Scope, h *Handler) {
	scope = scope.With(formula.Scope{"message": formula.ItemShape(c.check(scope, h.Added))})
	if h.Each != nil {
		scope = c.each(scope, h.Each)
	}
	c.check(scope, h.When)
	if h.Keep != nil {
		c.check(scope, h.Keep.Key, h.Keep.Value)
	}
	if h.Drop != nil {
		c.check(scope, h.Drop.Key)
	}
	if h.Chat != nil {
		c.check(scope, h.Chat.From, h.Chat.Text)
	}
	if e := h.Event; e != nil {
		c.check(scope, e.From, e.ID, e.By, e.X, e.Y, e.Damage, e.What)
		c.checkEach(scope, e.Data)
	}
}

func (c *scopeChecker) sender(scope formula.Scope, s *Sender) {
	point := record("x", "y")
	scope = scope.With(formula.Scope{
		"move": point, "moving": nil, "heading": nil, "goal": point, "forward": nil, "strafe": nil, "steer": nil,
		"face": nil, "turn": nil, "aim": point, "attack": nil, "act": nil, "target": nil, "data": nil, "seq": nil, "dt": nil,
	})
	if s.Mode == ModeSay {
		scope["text"] = nil
	}
	c.check(scope, s.When, s.Payload, s.Stamp)
}

// record returns the shape of a map with the given keys.
func record(names ...string) *tree.Shape {
	fields := make([]tree.Field, len(names))
	for i, name := range names {
		fields[i].Name = name
	}
	return tree.NewStruct(fields...)
}
