package brain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/fsm"
	"github.com/squadmate/squadmate/brain/internal/brainfile"
)

// Diagram is the structure of one planner or machine, for drawing.
type Diagram struct {
	Name    string
	Machine bool // else it is a planner
	Nodes   []DiagramNode
	Edges   []DiagramEdge
}

func (g Diagram) namesOf(kind DiagramNodeKind) (names []string) {
	for _, node := range g.Nodes {
		if node.Kind == kind {
			names = append(names, node.Name)
		}
	}
	return names
}

// DiagramNodeKind says what a [DiagramNode] stands for.
type DiagramNodeKind string

// The kinds of node. More may be added.
const (
	DiagramGoal     DiagramNodeKind = "goal"
	DiagramAction   DiagramNodeKind = "action"
	DiagramFallback DiagramNodeKind = "fallback"
	DiagramState    DiagramNodeKind = "state"
	DiagramEnd      DiagramNodeKind = "end" // a machine's start, finish or fail
)

// DiagramNode is a goal, an action or a state.
type DiagramNode struct {
	Kind    DiagramNodeKind
	Name    string
	Details []string // short lines, such as "needs has_medkit"
	Runs    []string // the diagrams nested in it
}

// DiagramEdge is a transition, or leads from an action to what needs its effects.
type DiagramEdge struct {
	From, To int // indexes into Nodes
	Label    string
}

// Diagrams returns the planners and machines that the brain can run, each
// before those nested in it.
func (d *Definition) Diagrams() []Diagram {
	var diagrams []Diagram
	for queue := d.file.Nested(d.file.Start); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if slices.ContainsFunc(diagrams, func(g Diagram) bool { return g.Name == name }) {
			continue
		}
		if planner := d.file.Planners.Find(name); planner != nil {
			diagrams = append(diagrams, plannerDiagram(d.file, name, planner.Value))
		} else {
			diagrams = append(diagrams, machineDiagram(d.file, name, d.file.Machines.Find(name).Value))
		}
		queue = append(queue, d.file.Nested(d.file.TasksIn(name))...)
	}
	return diagrams
}

func plannerDiagram(f *brainfile.File, name string, p brainfile.Planner) Diagram {
	g := Diagram{Name: name}
	var wanted [][]string // by each node
	goals := slices.Clone(p.Goals)
	slices.SortStableFunc(goals, func(a, b brainfile.Named[brainfile.Goal]) int { return cmp.Compare(b.Value.Priority, a.Value.Priority) })
	for _, goal := range goals {
		details := slices.Concat([]string{fmt.Sprint("priority ", goal.Value.Priority)}, detail("when", goal.Value.When))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramGoal, Name: goal.Name.Text, Details: details})
		wanted = append(wanted, brainfile.Facts(goal.Value.Want))
	}
	for _, step := range p.Actions {
		s := step.Value
		details := slices.Concat([]string{fmt.Sprint("cost ", s.Cost)}, detail("needs", s.Needs), detail("do", s.Do))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramAction, Name: step.Name.Text, Details: details, Runs: f.Nested(brainfile.TasksOf(step))})
		wanted = append(wanted, brainfile.Facts(s.Needs))
	}
	for i, step := range p.Actions {
		for to, facts := range wanted {
			given := slices.DeleteFunc(brainfile.Facts(step.Value.Gives), func(fact string) bool { return !slices.Contains(facts, fact) })
			if from := len(goals) + i; len(given) > 0 && from != to {
				g.Edges = append(g.Edges, DiagramEdge{From: from, To: to, Label: strings.Join(given, ", ")})
			}
		}
	}
	if len(p.Fallback) > 0 {
		details := slices.Concat([]string{"fallback"}, detail("with", p.Fallback[1:]))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramFallback, Name: p.Fallback[0].Text, Details: details, Runs: f.Nested(p.Fallback)})
	}
	return g
}

func machineDiagram(f *brainfile.File, name string, m brainfile.Machine) Diagram {
	g := Diagram{Name: name, Machine: true}
	for _, state := range m.States {
		s := state.Value
		details := slices.Concat(detail("enter", s.Enter), detail("do", s.Do), detail("exit", s.Exit))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramState, Name: state.Name.Text, Details: details, Runs: f.Nested(s.Tasks())})
	}
	link := func(from int, target, label string) {
		to := slices.IndexFunc(g.Nodes, func(n DiagramNode) bool { return n.Name == target })
		if to < 0 {
			to = len(g.Nodes)
			g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramEnd, Name: target})
		}
		g.Edges = append(g.Edges, DiagramEdge{From: from, To: to, Label: label})
	}
	for i, state := range m.States {
		for _, t := range state.Value.Transitions {
			actions := strings.Join(detail(" / do", t.Do), "")
			if leaves(t.Then) {
				link(i, t.Then.Text, t.Reason()+actions)
			} else if actions != "" {
				link(i, state.Name.Text, t.Reason()+actions+", remain")
			}
			if leaves(t.Else) {
				link(i, t.Else.Text, "not ("+t.Reason()+")"+actions)
			}
		}
	}
	g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramEnd, Name: "start"})
	link(len(g.Nodes)-1, cmp.Or(m.Start.Text, m.States[0].Name.Text), "")
	return g
}

func leaves(target brainfile.Word) bool { return target.Given() && target.Text != fsm.Remain }

// detail returns one line of a label and a list, or none for an empty list.
func detail(label string, words []brainfile.Word) []string {
	if len(words) == 0 {
		return nil
	}
	return []string{label + " " + strings.Join(brainfile.Facts(words), ", ")}
}
