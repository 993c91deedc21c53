package brain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/fsm"
)

// Graph is the structure of one planner or machine, for drawing.
type Graph struct {
	Name    string
	Machine bool // else it is a planner
	Nodes   []GraphNode
	Edges   []GraphEdge
}

func (g Graph) namesOf(kind GraphNodeKind) (names []string) {
	for _, node := range g.Nodes {
		if node.Kind == kind {
			names = append(names, node.Name)
		}
	}
	return names
}

// GraphNodeKind says what a [GraphNode] stands for.
type GraphNodeKind string

// The kinds of node.
const (
	GraphGoal     GraphNodeKind = "goal"
	GraphAction   GraphNodeKind = "action"
	GraphFallback GraphNodeKind = "fallback"
	GraphState    GraphNodeKind = "state"
	GraphEnd      GraphNodeKind = "end" // a machine's start, finish or fail
)

// GraphNode is a goal, an action or a state.
type GraphNode struct {
	Kind    GraphNodeKind
	Name    string
	Details []string // short lines, such as "needs has_medkit"
	Runs    []string // the graphs nested in it
}

// GraphEdge is a transition, or leads from an action to what needs its effects.
type GraphEdge struct {
	From, To int // indexes into Nodes
	Label    string
}

// Diagram returns the planners and machines that the brain can run, each
// before those nested in it.
func (d *Definition) Diagram() []Graph {
	var graphs []Graph
	for queue := d.file.nested(d.file.Start); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if slices.ContainsFunc(graphs, func(g Graph) bool { return g.Name == name }) {
			continue
		}
		if planner := d.file.Planners.find(name); planner != nil {
			graphs = append(graphs, d.file.plannerGraph(name, planner.value))
		} else {
			graphs = append(graphs, d.file.machineGraph(name, d.file.Machines.find(name).value))
		}
		queue = append(queue, d.file.nested(d.file.tasksIn(name))...)
	}
	return graphs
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

func (f *brainFile) plannerGraph(name string, p plannerEntry) Graph {
	g := Graph{Name: name}
	var wanted [][]string // by each node
	goals := slices.Clone(p.Goals)
	slices.SortStableFunc(goals, func(a, b named[goalEntry]) int { return cmp.Compare(b.value.Priority, a.value.Priority) })
	for _, goal := range goals {
		details := slices.Concat([]string{fmt.Sprint("priority ", goal.value.Priority)}, detail("when", goal.value.When))
		g.Nodes = append(g.Nodes, GraphNode{Kind: GraphGoal, Name: goal.name.text, Details: details})
		wanted = append(wanted, factsOf(goal.value.Want))
	}
	for _, step := range p.Actions {
		s := step.value
		details := slices.Concat([]string{fmt.Sprint("cost ", s.Cost)}, detail("needs", s.Needs), detail("do", s.Do))
		g.Nodes = append(g.Nodes, GraphNode{Kind: GraphAction, Name: step.name.text, Details: details, Runs: f.nested(tasksOfStep(step))})
		wanted = append(wanted, factsOf(s.Needs))
	}
	for i, step := range p.Actions {
		for to, facts := range wanted {
			given := slices.DeleteFunc(factsOf(step.value.Gives), func(fact string) bool { return !slices.Contains(facts, fact) })
			if from := len(goals) + i; len(given) > 0 && from != to {
				g.Edges = append(g.Edges, GraphEdge{From: from, To: to, Label: strings.Join(given, ", ")})
			}
		}
	}
	if len(p.Fallback) > 0 {
		details := slices.Concat([]string{"fallback"}, detail("with", p.Fallback[1:]))
		g.Nodes = append(g.Nodes, GraphNode{Kind: GraphFallback, Name: p.Fallback[0].text, Details: details, Runs: f.nested(p.Fallback)})
	}
	return g
}

func (f *brainFile) machineGraph(name string, m machineEntry) Graph {
	g := Graph{Name: name, Machine: true}
	for _, state := range m.States {
		s := state.value
		details := slices.Concat(detail("enter", s.Enter), detail("do", s.Do), detail("exit", s.Exit))
		g.Nodes = append(g.Nodes, GraphNode{Kind: GraphState, Name: state.name.text, Details: details, Runs: f.nested(s.tasks())})
	}
	link := func(from int, target, label string) {
		to := slices.IndexFunc(g.Nodes, func(n GraphNode) bool { return n.Name == target })
		if to < 0 {
			to, g.Nodes = len(g.Nodes), append(g.Nodes, GraphNode{Kind: GraphEnd, Name: target})
		}
		g.Edges = append(g.Edges, GraphEdge{From: from, To: to, Label: label})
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
	g.Nodes = append(g.Nodes, GraphNode{Kind: GraphEnd, Name: "start"})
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
