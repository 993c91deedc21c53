// Package goap is a goal-oriented action planner for any kind of agent.
//
// Describe what an agent can know with [NewConditions], and what it can want
// and do with [New]. Both results are immutable and serve any number of
// agents. Each agent then has one [Table] of condition values and a [Planner].
// Every tick, call [Table.Forget] and then [Planner.Step].
//
// Wherever a fact is written as text, it is the name of a condition, or "not "
// and the name.
//
// A Planner is a [task.Task], so it can be an action of another planner or a
// state of a machine.
//
// Nothing here reads a clock or a source of randomness: the same answers from
// the conditions and actions give the same decisions.
package goap
