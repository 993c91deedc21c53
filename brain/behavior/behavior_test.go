package behavior_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/protocol"
)

func skirmish(t *testing.T, name string, seed uint64) []protocol.Command {
	s := newStage(t, field(40, 30, [4]int{18, 8, 2, 12})...)
	s.seed = seed
	bot := s.bot(name, at(5.5, 5.5))
	enemy := s.human("red", at(30.5, 5.5))
	s.run(15, func() { s.walk(enemy, at(12.5, 3.5)) })
	return bot.commands
}

func TestEveryBrainIsAFunctionOfInputAndSeed(t *testing.T) {
	for _, name := range configs.Brains.Names() {
		t.Run(name, func(t *testing.T) {
			first := skirmish(t, name, 1)
			if diff := cmp.Diff(first, skirmish(t, name, 1)); diff != "" {
				t.Errorf("one seed, two games:\n%s", diff)
			}
			if cmp.Equal(first, skirmish(t, name, 2)) {
				t.Error("two seeds, one game")
			}
		})
	}
}

func TestNoBrainUsesWhatTheGameDoesNotOffer(t *testing.T) {
	for _, name := range configs.Brains.Names() {
		s := newStage(t, field(20, 20)...)
		s.rules.Actions = nil
		s.landmark(protocol.Entity{Kind: protocol.KindResource, Pos: at(8, 5), Item: "wood", Amount: protocol.Some(9.0)})
		bot := s.bot(name, at(5.5, 5.5))
		bot.give("medkit", 2)
		bot.HP.Value = 20
		s.human("red", at(12.5, 5.5))
		s.run(6)
		s.need(bot.tried("") == len(bot.commands), "%s acted in a game with no actions", name)
	}
}

func TestSayNeedsAPhraseThatTheBrainHas(t *testing.T) {
	const phrases = "phrases: {hello: Hi.}\n"
	for file, want := range map[string]string{
		"start: say\nactions: {say: {phrase: helo}}":                      `a.yaml:3:25: unknown phrase "helo"; did you mean "hello"?`,
		"start: greet\nactions: {greet: {use: say}, say: {phrase: helo}}": `a.yaml:3:44: unknown phrase "helo"`,
		"start: say": "a.yaml:2:8: say needs a key of phrases",
	} {
		if _, err := behavior.Registry().Parse("a.yaml", []byte(phrases+file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", file, err, want)
		}
	}
	s := newStage(t, field(5, 5)...)
	bot := s.bot(phrases+"start: greet\nactions: {greet: {use: say, phrase: hello}}", at(2.5, 2.5))
	s.step()
	s.need(bot.commands[0].Say.Text == "Hi.", "it said %q", bot.commands[0].Say.Text)
}

func TestNobodyFightsBetweenRounds(t *testing.T) {
	for _, name := range configs.Brains.Names() {
		s := newStage(t, field(20, 20)...)
		s.phase = protocol.PhaseWait
		bot := s.bot(name, at(5.5, 5.5))
		s.human("red", at(12.5, 5.5))
		s.run(3)
		s.need(bot.tried("attack") == 0, "%s fired in the lobby", name)
	}
}
