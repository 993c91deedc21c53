package brain

import (
	"cmp"
	"fmt"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// NoteKind says what a [Note] is about.
type NoteKind string

// The kinds of note. More may be added.
const (
	NoteGoal    NoteKind = "goal"    // a planner took up another goal
	NoteAction  NoteKind = "action"  // an action started, failed or was stopped
	NoteState   NoteKind = "state"   // a machine entered another state
	NoteNoPlan  NoteKind = "no-plan" // a goal is out of reach
	NoteAbility NoteKind = "ability" // another ability was used, or for another reason
	NoteOrder   NoteKind = "order"   // an order was accepted, refused or ended
	NotePair    NoteKind = "pair"    // a pairing began or ended
	NoteRole    NoteKind = "role"    // the bot took up another role, or for another reason
	NotePath    NoteKind = "path"    // a trip was given up
	NoteStuck   NoteKind = "stuck"   // moves have no effect
	NoteDeath   NoteKind = "death"   // the bot died
	NoteWarning NoteKind = "warning" // something that an operator should hear of
	NotePanic   NoteKind = "panic"   // a condition, action or scheme panicked
)

// Note is a decision or a problem, with its reason. Subject and Reason may
// repeat a server's words.
type Note struct {
	Tick    int64
	Kind    NoteKind
	Subject string
	Reason  string
	Pos     grid.Vec // where the bot was
	Owner   string   // the planner or machine that decided, if one did
}

// Warn notes something that an operator should hear of. Each call is logged, so
// do not call it in every tick.
func (b *Bot) Warn(subject, reason string) { b.note(NoteWarning, subject, reason) }

func (b *Bot) note(kind NoteKind, subject, reason string) { b.noteOf("", kind, subject, reason) }

func (b *Bot) noteOf(owner string, kind NoteKind, subject, reason string) {
	if b.onNote != nil {
		b.onNote(Note{Tick: b.tick, Kind: kind, Subject: subject, Reason: reason, Pos: b.world.Self().Pos, Owner: owner})
	}
}

// NameOf names an entity for people: a player by the roster, and anything else
// by its class or kind and its id. It returns "" for 0.
func (b *Bot) NameOf(id protocol.ID) string {
	if id == 0 {
		return ""
	}
	for i := range b.roster {
		if b.roster[i].ID == id {
			return b.roster[i].Name
		}
	}
	if m := b.world.Recall(id); m != nil {
		return fmt.Sprintf("%s %d", cmp.Or(m.Class, string(m.Kind)), id)
	}
	return fmt.Sprintf("entity %d", id)
}

func (b *Bot) noteDeath(killer protocol.ID) {
	reason := "the game names no killer"
	if killer != 0 {
		reason = "killed by " + b.NameOf(killer)
	}
	b.note(NoteDeath, "died", reason)
}
