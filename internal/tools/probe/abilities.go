package probe

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxTriedAbilities = 8
	maxWaitSeconds    = 5 // for an ability to be ready, or a reload to end
)

// verbOf says which act uses each type of ability.
var verbOf = map[protocol.AbilityType]protocol.Verb{
	protocol.AbilityShot: protocol.DoAttack, protocol.AbilityMelee: protocol.DoAttack,
	protocol.AbilityBlast: protocol.DoAttack, protocol.AbilityDash: protocol.DoDash,
}

// tryAbilities uses each ability once, if it can, and reloads it.
func (s *session) tryAbilities(ctx context.Context) error {
	abilities := s.welcome.Rules.Abilities
	if len(abilities) == 0 {
		return nil
	}
	s.allowMoreTime()
	if abilities[0].Weapon != s.welcome.Rules.Weapon {
		s.report.warn(Abilities, "make weapon describe the first ability, for older bots", "rules.weapon is not that of %q", abilities[0].Name)
	}
	var outcomes []string
	for i := range abilities {
		ability := &abilities[i]
		if !s.checkAbilityIsStated(ability) || i >= maxTriedAbilities {
			continue
		}
		outcome, err := s.tryAbility(ctx, ability)
		if err != nil {
			return err
		}
		outcomes = append(outcomes, textfile.OneLine(ability.Name)+" "+outcome)
	}
	s.report.pass(Abilities, "%s", strings.Join(outcomes, "; "))
	return nil
}

// checkAbilityIsStated reports whether the rules and the perception say all that a bot needs to use a.
func (s *session) checkAbilityIsStated(a *protocol.Ability) bool {
	rules, self := &s.welcome.Rules, &s.now.Self
	_, hasRounds := self.Loaded.Get(a.Name)
	_, hasAmmo := self.Items.Get(a.Ammo)
	switch verb := verbOf[a.Type]; {
	case verb == "":
		s.report.warn(Abilities, "use shot, melee, blast or dash", "bots pass over %q, of the type %q", a.Name, a.Type)
	case !rules.Allows(verb):
		s.report.fault(Abilities, "list it in rules.actions", "%q needs the action %s", a.Name, verb)
	case a.Magazine > 0 && !rules.Allows(protocol.DoReload):
		s.report.fault(Abilities, "list it in rules.actions", "%q needs the action reload", a.Name)
	case a.Magazine > 0 && !hasRounds:
		s.report.fault(Abilities, "send the rounds of each magazine in self.loaded", "self.loaded lacks %q", a.Name)
	case a.Ammo != "" && !hasAmmo:
		s.report.warn(Abilities, "send that item in self.items, also when it is 0", "self.items lacks %q, which %q uses", a.Ammo, a.Name)
	default:
		return true
	}
	return false
}

// tryAbility returns what became of the trial, in words that follow the ability's name.
func (s *session) tryAbility(ctx context.Context, a *protocol.Ability) (outcome string, err error) {
	ahead := s.openDirection()
	if err := s.face(ctx, ahead); err != nil { // so that it sees what it throws
		return "", err
	}
	if err := s.holdUntilReady(ctx, a); err != nil {
		return "", err
	}
	command, obstacle := s.commandToUse(a, ahead)
	if obstacle != "" {
		return "was not tried: " + obstacle, nil
	}
	trace, err := s.sendOnce(ctx, command)
	if trace == nil {
		return "was not tried: the body died or was stunned", err
	}
	s.judgeUse(a, trace)
	switch a.Type {
	case protocol.AbilityShot:
		s.judgeShot(a, trace)
	case protocol.AbilityBlast:
		s.judgeBlast(a, trace, command.Act.Pos.Value)
	case protocol.AbilityDash:
		s.judgeDash(a, trace, command.Move)
	}
	canReload := a.Magazine > 0 && s.now.rounds(a) < float64(a.Magazine) && s.now.spare(a) > 0
	if !canReload || max(a.Reload, a.Cooldown) > maxWaitSeconds {
		return "works", nil
	}
	return "works and reloads", s.tryReloading(ctx, a)
}

func (s *session) holdUntilReady(ctx context.Context, a *protocol.Ability) error {
	_, err := s.hold(ctx, protocol.Command{}, func(held []snapshot) bool {
		return s.now.cooldown(a) == 0 || s.lasts(held, maxWaitSeconds*ratioTolerance)
	})
	return err
}

// commandToUse returns a command that uses a without harm to the body, or else says why there is none.
func (s *session) commandToUse(a *protocol.Ability, ahead grid.Vec) (command protocol.Command, obstacle string) {
	switch {
	case s.now.Phase == protocol.PhaseWait:
		return command, "no round is on"
	case s.now.cooldown(a) > 0:
		return command, "it is not ready"
	case s.now.rounds(a) < 1:
		return command, "it is empty"
	}
	command.Act = protocol.Act{Do: verbOf[a.Type], With: a.Name}
	switch a.Type {
	case protocol.AbilityDash:
		command.Move = ahead
	case protocol.AbilityBlast:
		distance := min(0.9*a.Range, s.roomAlong(ahead))
		if s.terrain == nil || distance < a.Radius+s.welcome.Rules.Radius {
			return command, "the map shows no room to throw it safely"
		}
		command.Act.Pos = protocol.Some(s.now.Self.Pos.Add(ahead.Scale(distance)))
	}
	return command, ""
}

// judgeUse checks the cooldown that one use starts and the round that it takes.
func (s *session) judgeUse(a *protocol.Ability, trace []snapshot) {
	if longest := longestCooldown(a, trace); !s.nearInTime(longest, a.Cooldown) {
		s.report.fault(Abilities, "carry out the act that names an ability in with, and send the seconds until it is ready in self.cooldowns",
			"after a use of %q, self.cooldowns gives at most %.3g for it, but its cooldown is %g s", a.Name, longest, a.Cooldown)
	}
	isFirst := a.Name == s.welcome.Rules.Abilities[0].Name
	if isFirst && slices.ContainsFunc(trace, func(at snapshot) bool { return !s.nearInTime(at.Self.Cooldown, at.cooldown(a)) }) {
		s.report.fault(Abilities, "send the first ability's cooldown in both", "self.cooldown is not that of %q in self.cooldowns", a.Name)
	}
	before, after := trace[0].rounds(a), s.now.rounds(a)
	if (a.Magazine > 0 || a.Ammo != "") && after != before-1 {
		s.report.fault(Abilities, "take one round from self.loaded, or without a magazine from the ammo in self.items",
			"one use of %q took its rounds from %g to %g", a.Name, before, after)
	}
}

func longestCooldown(a *protocol.Ability, trace []snapshot) (seconds float64) {
	for _, at := range trace {
		seconds = max(seconds, at.cooldown(a))
	}
	return seconds
}

// judgeShot goes by a projectile that appeared beside the body. A wall may have stopped it unseen.
func (s *session) judgeShot(a *protocol.Ability, trace []snapshot) {
	firstTicks := 2*a.Speed/s.welcome.TickRate + s.welcome.Rules.Radius
	shot := appeared(trace, protocol.KindProjectile, trace[0].Self.Pos, firstTicks)
	if shot != nil && shot.Vel.Present && !near(shot.Vel.Value.Len(), a.Speed) {
		s.report.fault(Abilities, "give an ability's speed and a projectile's vel in metres a second",
			"a shot of %q flies at %.3g m/s, but its speed is %g", a.Name, shot.Vel.Value.Len(), a.Speed)
	}
}

func (s *session) judgeBlast(a *protocol.Ability, trace []snapshot, target grid.Vec) {
	const fix = "until its fuse ends, show a blast as a hazard at act.pos, with the ability's radius"
	switch hazard := appeared(trace, protocol.KindHazard, target, a.Radius/2); {
	case s.nearInTime(a.Fuse, 0), !s.terrain.Sees(trace[0].Self.Pos, target):
	case hazard == nil:
		s.report.fault(Abilities, fix, "no hazard shows where %q was thrown", a.Name)
	case !near(hazard.Radius, a.Radius):
		s.report.fault(Abilities, fix, "the hazard of %q has the radius %g, but the ability %g", a.Name, hazard.Radius, a.Radius)
	}
}

// appeared returns an entity of that kind, within distance of pos, that the start of the trace did not have.
func appeared(trace []snapshot, kind protocol.Kind, pos grid.Vec, distance float64) *protocol.Entity {
	for _, at := range trace {
		for i := range at.Seen {
			if e := &at.Seen[i]; e.Kind == kind && e.Pos.Dist(pos) <= distance && trace[0].entity(e.ID) == nil {
				return e
			}
		}
	}
	return nil
}

// judgeDash goes by the longest step, part of which may be walking.
func (s *session) judgeDash(a *protocol.Ability, trace []snapshot, direction grid.Vec) {
	stride := s.welcome.Rules.Speed / s.welcome.TickRate
	var longest float64
	for i, to := range trace[1:] {
		longest = max(longest, to.Self.Pos.Sub(trace[i].Self.Pos).Dot(direction))
	}
	tooLong := longest-stride > a.Range*ratioTolerance
	tooShort := longest < a.Range/ratioTolerance && s.terrain != nil && s.roomAlong(direction) > stride
	if tooLong || tooShort {
		s.report.fault(Abilities, "move the body the ability's range along move, in one tick",
			"%q moved the body %.2g m at once, but its range is %g", a.Name, longest, a.Range)
	}
}

func (s *session) tryReloading(ctx context.Context, a *protocol.Ability) error {
	if err := s.holdUntilReady(ctx, a); err != nil {
		return err
	}
	trace, err := s.sendOnce(ctx, protocol.Command{Act: protocol.Act{Do: protocol.DoReload, With: a.Name}})
	if trace == nil {
		return err
	}
	interruptions := s.interruptions
	if err := s.holdUntilReady(ctx, a); err != nil || s.interruptions != interruptions {
		return err
	}
	if longest := longestCooldown(a, trace); !s.nearInTime(longest, a.Reload) {
		s.report.fault(Abilities, "count a reload's seconds down in self.cooldowns",
			"while %q reloads, self.cooldowns gives at most %.3g for it, but its reload is %g s", a.Name, longest, a.Reload)
		return nil
	}
	before := trace[0]
	added := min(float64(a.Magazine)-before.rounds(a), before.spare(a))
	if s.now.rounds(a) != before.rounds(a)+added || s.now.spare(a) != before.spare(a)-added {
		s.report.fault(Abilities, "at the end of a reload, fill the magazine from the ammo in self.items, which counts only spare rounds",
			"a reload of %q went from %g loaded and %g spare to %g and %g", a.Name, before.rounds(a), before.spare(a), s.now.rounds(a), s.now.spare(a))
	}
	return nil
}

// nearInTime is near, with two ticks' allowance for rounding.
func (s *session) nearInTime(a, b float64) bool {
	return near(a, b) || math.Abs(a-b) <= 2.01/s.welcome.TickRate
}
