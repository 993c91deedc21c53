package yamlfile

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type aim struct {
	Error float64 `yaml:"error" min:"0" max:"1" help:"Radians."`
	Lead  bool
}

type goal struct {
	At     Pos     `yaml:",pos"`
	Name   string  `yaml:"name,required"`
	Weight float64 `above:"0"`
	Rest   *Node   `yaml:",rest"`
}

func (g *goal) SetDefaults() { g.Weight = 1 }

type common struct{ Seed uint64 }

type settings struct {
	common
	Aim        aim
	Spare      *aim
	Mode       string `oneof:"near far"`
	MaxHPShare int8
	Tags       []string
	Goals      []goal
	Costs      map[string]int `min:"1"`
	Point      [2]float64
	Wait       time.Duration `max:"1m"`
	Host       netip.Addr
	Raw        *Node
	Hidden     int `yaml:"-"`
}

func defaults() settings {
	return settings{Aim: aim{Error: 0.5}, Spare: &aim{Error: 0.25}, Mode: "near", Costs: map[string]int{"walk": 1}}
}

func TestDecodeOntoDefaults(t *testing.T) {
	root := mustParse(t, "a.yaml", `seed: 18446744073709551615
aim: {lead: Yes}
spare: {lead: on}
mode: FAR
max_hp_share: 3.0
tags: one
goals: [{name: 007, extra: 1}]
costs: {run: 010}
point: [1, -2.5]
wait: 1.5
host: 127.0.0.1
raw: [1]`)
	shared := defaults()
	got := shared
	if err := Decode(root, &got); err != nil {
		t.Fatal(err)
	}
	want := settings{
		common: common{Seed: 1<<64 - 1}, Aim: aim{0.5, true}, Spare: &aim{0.25, true}, Mode: "far", MaxHPShare: 3, Tags: []string{"one"},
		Goals: []goal{{At: Pos{File: "a.yaml", Line: 7, Column: 9}, Name: "007", Weight: 1, Rest: root.Get("goals").Items[0].Without("name")}},
		Costs: map[string]int{"walk": 1, "run": 10}, Point: [2]float64{1, -2.5}, Wait: 1500 * time.Millisecond,
		Host: netip.MustParseAddr("127.0.0.1"), Raw: root.Get("raw"),
	}
	options := cmp.Options{cmp.AllowUnexported(settings{}), cmpopts.EquateComparable(netip.Addr{})}
	if diff := cmp.Diff(want, got, options); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(defaults(), shared, options); diff != "" {
		t.Errorf("the defaults were written through: %s", diff)
	}
}

func TestDecodeReportsEveryFault(t *testing.T) {
	got := defaults()
	err := Decode(mustParse(t, "a.yaml", `seed: -1
aim: {eror: 1, lead: maybe}
spare:
  error: 0,5
mode: fra
max_hp_share: 1.5
tags: [a, null]
goals: [{weight: 0}, {name: a, weight: .nan}, word]
costs: {run: 0}
point: 1
wait: 2m
host: [a]
hidden: 1`), &got)
	want := []string{
		`a.yaml:1:7: seed is out of range: "-1"`,
		`a.yaml:2:7: unknown key "eror"; did you mean "error"?`,
		`a.yaml:2:22: lead must be true or false, not "maybe"`,
		`a.yaml:4:10: error must be a number with a decimal point and no comma, not "0,5"`,
		`a.yaml:5:7: mode cannot be "fra"; did you mean "far"?`,
		`a.yaml:6:15: max_hp_share must be a whole number, not "1.5"`,
		`a.yaml:7:11: item 2 of tags is empty`,
		`a.yaml:8:18: weight must be above 0, not "0"`,
		`a.yaml:8:9: the key "name" is missing or has no value`,
		`a.yaml:8:40: weight must be a finite number, not ".nan"`,
		`a.yaml:8:47: goals must be keys and values, not "word"`,
		`a.yaml:9:14: run must be at least 1, not "0"`,
		`a.yaml:10:8: point must be a list of 2 values, not 1`,
		`a.yaml:11:7: wait must be at most 1m, not "2m"`,
		`a.yaml:12:7: host must be a single value, not a list`,
		`a.yaml:13:1: unknown key "hidden"; choose from aim, costs, goals, host, max_hp_share, mode, point, raw, seed, spare, tags, wait`,
	}
	if err == nil {
		t.Fatal("no error")
	}
	if diff := cmp.Diff(want, strings.Split(err.Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestFields(t *testing.T) {
	want := []Field{
		{Name: "seed", Type: "whole number", Default: "0"},
		{Name: "aim.error", Type: "number", Default: "0.5", Help: "Radians.", Limits: Limits{Min: "0", Max: "1"}},
		{Name: "aim.lead", Type: "true or false", Default: "false"},
	}
	if diff := cmp.Diff(want, Fields(defaults())[:3]); diff != "" {
		t.Error(diff)
	}
}
