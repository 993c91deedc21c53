package brain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/fsm"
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
	for queue := d.file.nested(d.file.Start); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if slices.ContainsFunc(diagrams, func(g Diagram) bool { return g.Name == name }) {
			continue
		}
		if planner := d.file.Planners.find(name); planner != nil {
			diagrams = append(diagrams, d.file.plannerDiagram(name, planner.value))
		} else {
			diagrams = append(diagrams, d.file.machineDiagram(name, d.file.Machines.find(name).value))
		}
		queue = append(queue, d.file.nested(d.file.tasksIn(name))...)
	}
	return diagrams
}

// nested returns those of tasks that are planners or machines.
func (f *brainFile) nested(tasks []word) (names []string) {
	for _, name := range textsOf(tasks) {
		if (f.Planners.find(name) != nil || f.Machines.find(name) != nil) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (f *brainFile) plannerDiagram(name string, p plannerEntry) Diagram {
	g := Diagram{Name: name}
	var wanted [][]string // by each node
	goals := slices.Clone(p.Goals)
	slices.SortStableFunc(goals, func(a, b named[goalEntry]) int { return cmp.Compare(b.value.Priority, a.value.Priority) })
	for _, goal := range goals {
		details := slices.Concat([]string{fmt.Sprint("priority ", goal.value.Priority)}, detail("when", goal.value.When))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramGoal, Name: goal.name.text, Details: details})
		wanted = append(wanted, factsOf(goal.value.Want))
	}
	for _, step := range p.Actions {
		s := step.value
		details := slices.Concat([]string{fmt.Sprint("cost ", s.Cost)}, detail("needs", s.Needs), detail("do", s.Do))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramAction, Name: step.name.text, Details: details, Runs: f.nested(tasksOfStep(step))})
		wanted = append(wanted, factsOf(s.Needs))
	}
	for i, step := range p.Actions {
		for to, facts := range wanted {
			given := slices.DeleteFunc(factsOf(step.value.Gives), func(fact string) bool { return !slices.Contains(facts, fact) })
			if from := len(goals) + i; len(given) > 0 && from != to {
				g.Edges = append(g.Edges, DiagramEdge{From: from, To: to, Label: strings.Join(given, ", ")})
			}
		}
	}
	if len(p.Fallback) > 0 {
		details := slices.Concat([]string{"fallback"}, detail("with", p.Fallback[1:]))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramFallback, Name: p.Fallback[0].text, Details: details, Runs: f.nested(p.Fallback)})
	}
	return g
}

func (f *brainFile) machineDiagram(name string, m machineEntry) Diagram {
	g := Diagram{Name: name, Machine: true}
	for _, state := range m.States {
		s := state.value
		details := slices.Concat(detail("enter", s.Enter), detail("do", s.Do), detail("exit", s.Exit))
		g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramState, Name: state.name.text, Details: details, Runs: f.nested(s.tasks())})
	}
	link := func(from int, target, label string) {
		to := slices.IndexFunc(g.Nodes, func(n DiagramNode) bool { return n.Name == target })
		if to < 0 {
			to, g.Nodes = len(g.Nodes), append(g.Nodes, DiagramNode{Kind: DiagramEnd, Name: target})
		}
		g.Edges = append(g.Edges, DiagramEdge{From: from, To: to, Label: label})
	}
	for i, state := range m.States {
		for _, t := range state.value.Transitions {
			actions := strings.Join(detail(" / do", t.Do), "")
			if leaves(t.Then) {
				link(i, t.Then.text, t.reason()+actions)
			} else if actions != "" {
				link(i, state.name.text, t.reason()+actions+", remain")
			}
			if leaves(t.Else) {
				link(i, t.Else.text, "not ("+t.reason()+")"+actions)
			}
		}
	}
	g.Nodes = append(g.Nodes, DiagramNode{Kind: DiagramEnd, Name: "start"})
	link(len(g.Nodes)-1, cmp.Or(m.Start.text, m.States[0].name.text), "")
	return g
}

func leaves(target word) bool { return target.given() && target.text != fsm.Remain }

// detail returns one line of a label and a list, or none for an empty list.
func detail(label string, words []word) []string {
	if len(words) == 0 {
		return nil
	}
	return []string{label + " " + strings.Join(factsOf(words), ", ")}
}
