package match_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
)

// sidestepper is a stand-in for a person: it walks the waypoints, and
// sidesteps and shoots while an enemy is in range.
const sidestepper = `{
  extends: sentry,
  actions: {strafe: {exposure: 0, support: 0, press: 0}},
  conditions: {in_range: {use: enemy_distance, below: 0.9, until: 1}},
  machines: {main: {states: {
    chase: {transitions: [{if: in_range, then: duel}, {if: not enemy_visible, then: search}, {if: failed, then: watch}]},
    duel: {do: strafe, transitions: [{if: not in_range, then: chase}]}}}}
}`

// lives sums up the lives of a stand-in for a person.
type lives struct {
	ticks, deaths int
	untouched     int // ticks before a life's first wound
	medkits       int // that the companion used on it
	// The deaths by what the companion could have done; in the rest it was too late.
	companionDead, noMedkit int
}

func (l *lives) meanSeconds() float64 { return l.perLife(l.ticks) / arena.TickRate }

func (l *lives) perLife(count int) float64 { return float64(count) / float64(max(l.deaths, 1)) }

func (l *lives) String() string {
	return fmt.Sprintf("%d lives of %.1f s, %.1f s of it unhurt, with %.2f medkits; at %.0f%% of the deaths the companion was dead, and at %.0f%% had no medkit",
		l.deaths, l.meanSeconds(), l.perLife(l.untouched)/arena.TickRate, l.perLife(l.medkits), 100*l.perLife(l.companionDead), 100*l.perLife(l.noMedkit))
}

// observer counts one round, in which the first two of the blue team are the stand-in and its companion.
func (l *lives) observer(mu *sync.Mutex) match.Observer {
	var wounded bool
	var lastHealth, lastMedkits float64
	return func(tick *match.Tick) {
		first := 0
		if tick.Participants[0].Team != match.Blue {
			first = 1
		}
		standIn, companion := &tick.Participants[first].Input.Perception.Self, &tick.Participants[first+2].Input.Perception.Self
		health := standIn.HP.Value
		medkits, _ := companion.Items.Get(protocol.ItemMedkit)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case standIn.Alive():
			l.ticks++
			wounded = wounded || health < standIn.MaxHP
			if !wounded {
				l.untouched++
			}
			if health > lastHealth && lastHealth > 0 && medkits < lastMedkits {
				l.medkits++
			}
		case lastHealth > 0:
			l.deaths++
			wounded = false
			if !companion.Alive() {
				l.companionDead++
			} else if medkits == 0 {
				l.noMedkit++
			}
		}
		lastHealth = health
		lastMedkits = medkits
	}
}

// livesBeside plays a stand-in beside a companion. Its two other team-mates
// and the four opponents are sentries. Only the companion may have medkits.
func livesBeside(t *testing.T, standInBrain string, companion match.Player, maps []string) *lives {
	t.Helper()
	sentry := contestant(t, "sentry", "normal", "")
	sentry.Kit = withoutMedkits()
	standIn := contestant(t, standInBrain, "normal", "")
	standIn.Kind, standIn.Kit = protocol.RoleHuman, withoutMedkits()

	var total lives
	var mu sync.Mutex
	playRung(t, match.Options{
		Rounds:  9,
		Blue:    match.Team{Players: []match.Player{standIn, companion, sentry, sentry}},
		Red:     match.Team{Players: []match.Player{sentry}},
		Observe: func(match.Round) match.Observer { return total.observer(&mu) },
	}, maps)
	return &total
}

func withoutMedkits() *arena.Kit {
	kit := arena.DefaultKit()
	kit.Medkits, kit.MaxMedkits = 0, 0
	return &kit
}

// Lives vary too much for a sample, which therefore counts the medkits that arrive.
func TestLadderMedicHealsAPlayer(t *testing.T) {
	const leastMedkits = 0.3 // a life
	onEachGround(t, func(t *testing.T, maps []string) {
		with := livesBeside(t, sidestepper, contestant(t, "medic", "normal", ""), maps)
		t.Log(with)
		if with.perLife(with.medkits) < leastMedkits {
			t.Errorf("the player must get %v medkits a life", leastMedkits)
		}
	})
}

func TestLadderMedicProlongsAPlayersLife(t *testing.T) {
	if !sharedtest.Full() {
		t.Skip("set SQUADMATE_FULL=1: lives vary too much for a sample")
	}
	onEachGround(t, func(t *testing.T, maps []string) {
		soldier := contestant(t, "soldier", "normal", "auto")
		soldier.Kit = withoutMedkits()
		for name, standIn := range map[string]string{"sidesteps": sidestepper, "charges": "sentry"} {
			t.Run(name, func(t *testing.T) {
				with, without := livesBeside(t, standIn, contestant(t, "medic", "normal", ""), maps), livesBeside(t, standIn, soldier, maps)
				t.Logf("%.2f times\nwith a medic: %v\nwith a soldier: %v", with.meanSeconds()/without.meanSeconds(), with, without)
				if with.meanSeconds() <= without.meanSeconds() {
					t.Error("the medic does not help")
				}
			})
		}
	})
}
