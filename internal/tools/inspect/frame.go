package inspect

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/protocol"
)

// frame is one tick of one bot. It shares no memory that the bot changes, and
// its size does not depend on the map's. web/types.js describes it for the page.
type frame struct {
	Step     int     `json:"step"`
	Tick     int64   `json:"tick"`
	World    int     `json:"world"` // counts welcomes from 1, since ticks may start again with each
	Timeline []entry `json:"timeline"`
	Scene    *scene  `json:"scene"` // nil if the bot is in no world
}

// scene is what a bot believes and intends.
type scene struct {
	Playing bool `json:"playing"`

	Self     entity     `json:"self"`
	Items    []quantity `json:"items"`
	Entities []entity   `json:"things"`
	Cone     []point    `json:"cone"`
	Whiskers []whisker  `json:"whiskers"`
	Clues    []clue     `json:"clues"`
	Map      patch      `json:"map"`
	Trip     *trip      `json:"trip"`

	Decisions decisions `json:"decisions"`
	Order     *order    `json:"order"`
	Partner   string    `json:"partner"`
	Move      point     `json:"move"` // as commanded
	Act       string    `json:"act"`
	With      string    `json:"with,omitempty"` // the act's ability

	Role      *role     `json:"role,omitempty"`
	Abilities []ability `json:"abilities,omitempty"` // none unless the game lists them
	Motion    string    `json:"motion,omitempty"`    // in words; empty for a body that follows at once
}

type role struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

type order struct {
	Word protocol.OrderWord `json:"word"`
	From string             `json:"from"`
	Pos  *point             `json:"pos"`
}

// capture copies the bot's state after a command. It must evaluate no condition and
// start no search on the bot's own graph, since both would change later decisions.
func (o *observer) capture(v view, command *protocol.Command) *frame {
	f := &frame{Step: o.steps - 1, Tick: o.tick, World: o.worlds, Timeline: o.timeline.newestFirst()}
	bot := o.mind.Bot()
	if bot == nil {
		return f
	}
	if !v.centre.Present {
		v.centre = protocol.Some(bot.Self().Pos)
	}
	f.Scene = &scene{
		Playing: bot.Playing(),
		Self:    describeSelf(bot, o.name), Items: quantitiesOf(bot.Self().Items), Entities: entitiesNear(bot, v.centre.Value),
		Cone: coneOutline(bot.World()), Whiskers: whiskersOf(bot.World()), Clues: cluesOf(bot.World()),
		Map: patchOf(bot, v), Trip: tripOf(bot),
		Decisions: decisionsOf(bot), Order: orderOf(bot), Partner: nameOf(bot, bot.Partner()),
		Move: pointOf(command.Move), Act: string(command.Act.Do), With: command.Act.With,
		Role: roleOf(bot), Abilities: abilitiesOf(bot), Motion: describeMotion(bot.Rules().Motion),
	}
	return f
}

// finish does the slow work, which is kept off the bot's goroutine.
func (f *frame) finish() {
	if f.Scene != nil && f.Scene.Trip != nil {
		f.Scene.Trip.findShortest()
	}
}

func roleOf(bot *brain.Bot) *role {
	if assigned := bot.Assignment(); assigned.Role != "" {
		return &role{assigned.Role, assigned.Reason}
	}
	return nil
}

func orderOf(bot *brain.Bot) *order {
	given := bot.Order()
	if given.Word == "" {
		return nil
	}
	return &order{given.Word, nameOf(bot, given.From), optionalPoint(given.Pos)}
}
