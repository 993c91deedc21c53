package protocol

// Message is a pointer to a Hello, Command, Order, Welcome, Perception, Roster or Error.
type Message interface {
	wireType() string
}

func (*Hello) wireType() string      { return "hello" }
func (*Command) wireType() string    { return "command" }
func (*Order) wireType() string      { return "order" }
func (*Welcome) wireType() string    { return "welcome" }
func (*Perception) wireType() string { return "perception" }
func (*Roster) wireType() string     { return "roster" }
func (*Error) wireType() string      { return "error" }

// Batch is all that reached a bot since its last command: with a seed, the
// whole input of its mind. Its memory is reused, also for other bots, so a mind
// copies what it keeps of Perception; Welcome and Roster never change and may be kept.
type Batch struct {
	Welcome    *Welcome   // nil unless a new world begins
	Roster     *Roster    // the newest; nil if none arrived
	Perception Perception // the newest, with the events of those skipped before its own
	Skipped    int        // perceptions passed over because the mind was behind
}
