package goap

// Report is a planner's last decision, for a debugger.
type Report struct {
	Goals    []GoalReport // most important first
	Goal     string       // the one pursued, or empty
	Plan     []string     // the running action first
	Action   string       // the running action or fallback, or empty
	SetAside []string     // actions that failed and may not be tried yet
}

// GoalReport says how one goal stands.
type GoalReport struct {
	Name     string
	Priority float64
	Status   GoalStatus
	Reason   string // why it is Irrelevant or OutOfReach
}

// Report describes the last decision. It asks no condition and changes nothing.
func (p *Planner[C]) Report() Report {
	var r Report
	passed := false // the goal that was pursued; those after it were not looked at
	for i := range p.goals {
		g, state := &p.def.goals[i], &p.goals[i]
		report := GoalReport{Name: g.name, Priority: g.priority, Status: state.status}
		switch {
		case passed:
			report.Status = Waiting
		case state.status == Irrelevant:
			report.Reason = "it applies only when " + p.def.conditions.text(g.when[state.falseWhen])
		case state.status == OutOfReach:
			report.Reason = p.def.describe(state.last.obstacle)
		case i == p.goal:
			r.Goal = g.name
			for _, step := range state.last.plan {
				r.Plan = append(r.Plan, p.def.actions[step].name)
			}
		case state.status == Pursued: // the planner has been stopped since
			report.Status = Waiting
		}
		passed = passed || state.status == Pursued
		r.Goals = append(r.Goals, report)
	}
	if p.action != none {
		r.Action = p.def.actions[p.action].name
	}
	for i := range p.actions {
		if p.failed>>i&1 != 0 {
			r.SetAside = append(r.SetAside, p.def.actions[i].name)
		}
	}
	return r
}
