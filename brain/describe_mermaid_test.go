package brain

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMermaidDrawsPlannersMachinesAndTheirNesting(t *testing.T) {
	def := parseStaged(t, `
planners:
  main:
    goals: {kill: {priority: 5, when: enemy, want: not enemy}}
    actions: {fight: {do: duel, needs: armed, gives: not enemy}, draw: {gives: armed, cost: 2}}
    fallback: [roam, look]
  unused: {fallback: roam}
machines:
  duel:
    states:
      aim: {do: look, transitions: [{if: calm, then: end, else: fail}]}
      end: {enter: shoot, transitions: [{after: 2, then: finish, do: wait}]}
`)
	const want = `flowchart LR
  subgraph g0["planner main"]
    direction LR
    g0n0{{"<b>kill</b><br>priority 5<br>when enemy"}}
    g0n1["<b>fight</b><br>cost 1<br>needs armed<br>do duel"]
    g0n2["<b>draw</b><br>cost 2"]
    g0n3[/"<b>roam</b><br>fallback<br>with look"/]
    g0n1 -->|"not enemy"| g0n0
    g0n2 -->|"armed"| g0n1
  end
  subgraph g1["machine duel"]
    direction LR
    g1n0("<b>aim</b><br>do look")
    g1n1("<b>end</b><br>enter shoot")
    g1n2(("<b>fail</b>"))
    g1n3(("<b>finish</b>"))
    g1n4(("<b>start</b>"))
    g1n0 -->|"calm"| g1n1
    g1n0 -->|"not (calm)"| g1n2
    g1n1 -->|"after 2 s / do wait"| g1n3
    g1n4 --> g1n0
  end
  g0n1 -.-> g1
`
	if diff := cmp.Diff(want, def.Mermaid()); diff != "" {
		t.Error(diff)
	}
}
