package behavior

import (
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// weaponLoaded turns true shortly before a reload ends, so that the bot is
// back in the fight by then, and does not hide for a quick one.
func weaponLoaded(b *brain.Bot) bool {
	const soon = 0.4 // seconds
	w := weapon(b)
	return w == nil || w.Loaded >= 1 && (!w.Reloading || w.Wait <= soon)
}

func behindCover(b *brain.Bot) bool {
	hasShot := func(threat grid.Vec) bool { return b.World().Map().ClearShot(threat, b.Pos()) }
	return !brain.Storage[combat](b).lineOfFire && !slices.ContainsFunc(threats(b), hasShot)
}

func reloadWeapon(b *brain.Bot) task.Status {
	w := weapon(b)
	if w == nil {
		return task.Failed
	}
	b.UseAbility(protocol.Act{Do: protocol.DoReload, With: w.Name}, "the brain asks for a reload")
	if w.CanReload() || !weaponLoaded(b) {
		return task.Running
	}
	return task.Done
}

// topUp reloads each weapon whose magazine is less than a share full.
func topUp(b *brain.Bot, share float64) {
	for _, w := range brain.Storage[combat](b).weapons {
		if w.CanReload() && w.Loaded < share*float64(w.Magazine) {
			b.UseAbility(protocol.Act{Do: protocol.DoReload, With: w.Name}, "no target is in sight, so there is time to reload")
		}
	}
}
