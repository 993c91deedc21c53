package protocol

// Kinds lists the protocol's own kinds of entity.
func Kinds() []Kind {
	return []Kind{
		KindPlayer, KindMonster, KindTurret, KindHazard, KindProjectile, KindPickup,
		KindResource, KindDepot, KindCampfire, KindWaypoint, KindSite,
		KindFlag, KindBase, KindZone, KindSafeZone,
	}
}

// Verbs lists the protocol's own verbs.
func Verbs() []Verb {
	return []Verb{DoAttack, DoHeal, DoGather, DoDeliver, DoBuild, DoSit, DoReload, DoDash}
}

// OrderWords lists the protocol's own orders.
func OrderWords() []OrderWord {
	return []OrderWord{
		OrderFollow, OrderGuard, OrderDismiss, OrderHold, OrderGoto,
		OrderAttack, OrderCamp, OrderPatrol, OrderGather, OrderBuild, OrderDefend,
	}
}

// HasCooldown reports whether v waits for the body's cooldown, and starts it anew.
func (v Verb) HasCooldown() bool {
	return v == DoAttack || v == DoHeal || v == DoGather || v == DoBuild
}
