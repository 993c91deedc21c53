package probe

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/squadmate/squadmate/protocol"
)

// signalSeconds is the game time in which a signal must arrive.
const signalSeconds = 1

// testSignal has a value of every type.
var testSignal = protocol.Data{"probe": "héllo", "at": []any{1.5, -2.0}, "more": map[string]any{"yes": true}}

// bystander is one more bot in the probe's room, which stands still and listens.
type bystander struct {
	session     *session // of its goroutine, until that has ended
	perceptions atomic.Int64
	gone        atomic.Bool
}

// trySignals sends a signal while a team-mate listens and, if the game has named another team, an enemy.
// It comes last and blames nobody for a lost connection, since a game may allow only one for each token.
func (p *prober) trySignals(ctx context.Context, s *session) {
	if !s.welcome.Rules.Signals {
		return
	}
	s.allowMoreTime()
	teams := []string{s.now.Self.Team}
	if other := s.otherTeam(); other != "" {
		teams = append(teams, other)
	}
	listening, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	bystanders := make([]*bystander, len(teams))
	for i, team := range teams {
		bystanders[i] = &bystander{session: &session{report: &Report{}, answered: map[int64]bool{}}}
		hello := p.hello()
		hello.Team = team
		hello.Room = s.welcome.Room
		running.Go(func() { p.listen(listening, hello, bystanders[i]) })
	}
	err := s.sendSignal(ctx, bystanders)
	stayed := slices.DeleteFunc(slices.Clone(bystanders), func(b *bystander) bool { return b.gone.Load() || err != nil })
	stop()
	running.Wait()
	s.judgeSignal(stayed)
}

// otherTeam returns the name of a team that is not the bot's, or "".
func (s *session) otherTeam() string {
	var teams []string
	for _, e := range slices.Concat(s.now.Seen, s.welcome.Map.Landmarks) {
		teams = append(teams, e.Team)
	}
	if s.roster != nil {
		for _, player := range s.roster.Players {
			teams = append(teams, player.Team)
		}
	}
	for _, team := range teams {
		if team != "" && team != s.now.Self.Team {
			return team
		}
	}
	return ""
}

func (p *prober) listen(ctx context.Context, hello protocol.Hello, b *bystander) {
	defer b.gone.Store(true)
	conn, err := connect(ctx, p.endpoint, p.Socket, p.Codec, hello)
	if err != nil {
		return
	}
	defer conn.close()
	s := b.session
	s.conn = conn
	if s.awaitWelcome(ctx) != nil {
		return
	}
	for err := s.perceive(ctx, nil); err == nil; err = s.answer(ctx, protocol.Command{}) {
		b.perceptions.Add(1)
	}
}

// sendSignal waits for the bystanders to join, sends testSignal, and gives it time to reach them.
func (s *session) sendSignal(ctx context.Context, bystanders []*bystander) error {
	await := func(perceptions int64) error {
		for _, b := range bystanders {
			for goal := b.perceptions.Load() + perceptions; b.perceptions.Load() < goal && !b.gone.Load(); {
				if err := s.answer(ctx, protocol.Command{}); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if err := await(1); err != nil {
		return err
	}
	if err := s.answer(ctx, protocol.Command{Signal: testSignal}); err != nil {
		return err
	}
	if _, err := s.hold(ctx, protocol.Command{}, func([]snapshot) bool { return true }); err != nil {
		return err
	}
	return await(int64(signalSeconds*s.welcome.TickRate) + 1)
}

// noteSignal keeps the newest signal that the probe may have sent, so that other bots' do not count.
func (s *session) noteSignal(event *protocol.Event) {
	if _, marked := event.Data["probe"]; marked {
		s.signal = event
	}
}

func (s *session) judgeSignal(bystanders []*bystander) {
	const fix = "pass a command's signal, unchanged, to the sender's team-mates that are bots, as the data of a signal event with from"
	hadMate := false
	for _, b := range bystanders {
		heard := b.session.signal
		isMate := s.now.Self.Team != "" && b.session.now.Self.Team == s.now.Self.Team && b.session.welcome.Room == s.welcome.Room
		hadMate = hadMate || isMate
		switch {
		case !isMate && heard != nil:
			s.report.fault(Signals, "pass a signal only to the sender's own team", "a signal reached a bot of the team %q", b.session.now.Self.Team)
		case !isMate:
		case heard == nil:
			s.report.fault(Signals, fix, "rules.signals is true, but a team-mate did not get a signal within %d s", signalSeconds)
		case heard.From != s.welcome.ID:
			s.report.fault(Signals, fix, "a signal of player %d arrived from %d", s.welcome.ID, heard.From)
		case !reflect.DeepEqual(heard.Data, testSignal):
			s.report.fault(Signals, fix, "a signal arrived with other data than was sent")
		default:
			s.report.pass(Signals, "a team-mate gets them unchanged")
		}
	}
	if s.signal != nil {
		s.report.warn(Signals, "leave the sender out", "a signal came back to its sender")
	}
	if !hadMate {
		s.report.warn(Signals, "keep a seat free, and let hello.team and hello.room choose", "not checked: a second bot could not stay on the same team")
	}
}
