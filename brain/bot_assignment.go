package brain

import (
	"cmp"

	"github.com/squadmate/squadmate/protocol"
)

// Assignment returns the bot's role in its team, and the reason for it. It is
// zero if the bot has none.
func (b *Bot) Assignment() protocol.Assignment { return b.assignment }

// Assign states the bot's role until the next call; an empty Role means none.
// It changes no behaviour: a change is noted and sent to the server, for people
// to see. Texts are cut to the protocol's limits.
func (b *Bot) Assign(next protocol.Assignment) {
	if next == b.assignment {
		return
	}
	next.Role = cut(next.Role, protocol.MaxName)
	next.Reason = cut(next.Reason, protocol.MaxText)
	if next.Role == "" || next.Role == protocol.Unassigned {
		next = protocol.Assignment{}
	}
	if next != b.assignment {
		b.assignment = next
		b.note(NoteRole, cmp.Or(next.Role, protocol.Unassigned), next.Reason)
	}
}

// announceAssignment returns what this tick's command says of the assignment.
func (b *Bot) announceAssignment() protocol.Assignment {
	if b.assignment == b.announced {
		return protocol.Assignment{}
	}
	b.announced = b.assignment
	return protocol.Assignment{Role: cmp.Or(b.assignment.Role, protocol.Unassigned), Reason: b.assignment.Reason}
}

// inheritAssignment makes the first command in a new world state the assignment
// afresh, since the server may have kept the old one or not.
func (b *Bot) inheritAssignment(old *Bot) {
	if old.announced.Role != "" {
		b.announced.Role = protocol.Unassigned // differs from whatever Assign can store
	}
}
