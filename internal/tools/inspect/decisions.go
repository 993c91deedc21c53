package inspect

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/goap"
)

// decisions is [brain.Decisions] as the page reads it.
type decisions struct {
	Planners   []planner   `json:"planners"`
	Machines   []machine   `json:"machines"`
	Conditions []condition `json:"conditions"`
}

type planner struct {
	Name     string   `json:"name"`
	Goals    []goal   `json:"goals"`
	Plan     []string `json:"plan,omitempty"`
	Action   string   `json:"action"`
	SetAside []string `json:"setAside,omitempty"`
}

type goal struct {
	Name     string  `json:"name"`
	Priority decimal `json:"priority"`
	Status   string  `json:"status"`
	Reason   string  `json:"reason"`
}

type machine struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

type condition struct {
	Name  string `json:"name"`
	Asked bool   `json:"asked"`
	Holds bool   `json:"holds"`
}

func decisionsOf(bot *brain.Bot) decisions {
	d := bot.Decisions()
	return decisions{
		Planners: mapped(d.Planners, func(p brain.PlannerState) planner {
			goals := mapped(p.Goals, func(g goap.GoalReport) goal { return goal{g.Name, decimal(g.Priority), g.Status.String(), g.Reason} })
			return planner{p.Name, goals, p.Plan, p.Action, p.SetAside}
		}),
		Machines:   mapped(d.Machines, func(m brain.MachineState) machine { return machine(m) }),
		Conditions: mapped(d.Conditions, func(c brain.ConditionValue) condition { return condition(c) }),
	}
}

// botInfo is what the page fetches once for each bot.
type botInfo struct {
	Name     string    `json:"name"`
	Brain    string    `json:"brain"`
	Diagrams []diagram `json:"diagrams"`
	Overview *overview `json:"reel"` // nil for a live bot
}

// diagram is the structure of a state machine.
type diagram struct {
	Name  string `json:"name"`
	Nodes []node `json:"nodes"`
	Edges []edge `json:"edges"`
}

type node struct {
	Name    string   `json:"name"`
	End     bool     `json:"end"` // start, finish or fail
	Details []string `json:"details,omitempty"`
}

type edge struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Label string `json:"label"`
}

func newBotInfo(name string, def *brain.Definition) botInfo {
	d := botInfo{Name: name, Brain: def.Name(), Diagrams: []diagram{}}
	for _, drawn := range def.Diagrams() {
		if drawn.Machine {
			d.Diagrams = append(d.Diagrams, diagram{
				Name:  drawn.Name,
				Nodes: mapped(drawn.Nodes, func(n brain.DiagramNode) node { return node{n.Name, n.Kind == brain.DiagramEnd, n.Details} }),
				Edges: mapped(drawn.Edges, func(e brain.DiagramEdge) edge { return edge(e) }),
			})
		}
	}
	return d
}
