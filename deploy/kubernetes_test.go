//go:build e2e

package deploy

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// decodeStrictly refuses what the API server's strict validation does: a field
// that is unknown, in the wrong letter case, or given twice.
func decodeStrictly(manifest string, into any) error {
	data, err := yaml.YAMLToJSONStrict([]byte(manifest))
	if err != nil {
		return err
	}
	faults, err := strictjson.UnmarshalStrict(data, into)
	return errors.Join(append(faults, err)...)
}

func TestE2EStrictDecodingFindsAWrongField(t *testing.T) {
	for _, wrong := range []string{"replica: 2", "Replicas: 2", "replicas: two", "replicas: 2\n  replicas: 3"} {
		if decodeStrictly(replace(t, read(t, "kubernetes/deployment.yaml"), "replicas: 2", wrong), &appsv1.Deployment{}) == nil {
			t.Errorf("%q passes", wrong)
		}
	}
}

// podEnvironment checks the settings of a pod with an index, and returns them
// pointed at an arena on loopback.
func podEnvironment(t *testing.T, pod *corev1.PodTemplateSpec, index int, arena string) map[string]string {
	t.Helper()
	container, env := pod.Spec.Containers[0], map[string]string{}
	for _, variable := range container.Env {
		env[variable.Name] = variable.Value
		if variable.ValueFrom != nil {
			env[variable.Name] = fmt.Sprint(index)
		}
		for earlier, value := range env {
			env[variable.Name] = strings.ReplaceAll(env[variable.Name], "$("+earlier+")", value)
		}
	}
	output(t, t.TempDir(), entries(env), botBinary(t), "check")

	port := container.Ports[0]
	if got := pod.Annotations["prometheus.io/port"]; got != fmt.Sprint(port.ContainerPort) {
		t.Errorf("Prometheus is sent to port %s, not %d", got, port.ContainerPort)
	}
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		if probe != nil && probe.HTTPGet.Port.String() != port.Name {
			t.Errorf("a probe asks port %s, not %s", &probe.HTTPGet.Port, port.Name)
		}
	}
	env["BOT_HTTP_ADDR"] = replace(t, env["BOT_HTTP_ADDR"], fmt.Sprint(":", port.ContainerPort), freeAddress(t))
	env["BOT_SERVER_URL"] = replace(t, env["BOT_SERVER_URL"], "game:8080", arena)
	return env
}

func TestE2ETheDeploymentsPodPassesItsProbes(t *testing.T) {
	var deployment appsv1.Deployment
	if err := decodeStrictly(read(t, "kubernetes/deployment.yaml"), &deployment); err != nil {
		t.Fatal(err)
	}
	if deployment.GroupVersionKind() != appsv1.SchemeGroupVersion.WithKind("Deployment") {
		t.Errorf("it is a %v", deployment.GroupVersionKind())
	}
	pod := &deployment.Spec.Template
	for label, value := range deployment.Spec.Selector.MatchLabels {
		if pod.Labels[label] != value {
			t.Errorf("the selector wants %s=%s, and the pod has %v", label, value, pod.Labels)
		}
	}
	arena := freeAddress(t)
	startArena(t, arena)
	container, env := pod.Spec.Containers[0], podEnvironment(t, pod, 0, arena)
	start(t, t.TempDir(), env, botBinary(t), container.Args...)
	untilOK(t, "http://"+env["BOT_HTTP_ADDR"]+container.LivenessProbe.HTTPGet.Path)
	untilOK(t, "http://"+env["BOT_HTTP_ADDR"]+container.ReadinessProbe.HTTPGet.Path)
}

func TestE2ETheJobsLogsGiveOneVerdict(t *testing.T) {
	var job batchv1.Job
	if err := decodeStrictly(read(t, "kubernetes/job.yaml"), &job); err != nil {
		t.Fatal(err)
	}
	spec, pod := job.Spec, &job.Spec.Template
	if job.GroupVersionKind() != batchv1.SchemeGroupVersion.WithKind("Job") {
		t.Errorf("it is a %v", job.GroupVersionKind())
	}
	if pod.Spec.RestartPolicy != corev1.RestartPolicyNever || *spec.BackoffLimitPerIndex != 0 || *spec.Parallelism != *spec.Completions {
		t.Error("every pod must run at once, and only once")
	}
	arena := freeAddress(t)
	startArena(t, arena)
	runPods := func(indexes ...int) (logs string) {
		var pods []*process
		startAt := fmt.Sprint(time.Now().Unix() + 3)
		for _, index := range indexes {
			env := podEnvironment(t, pod, index, arena)
			env["BOT_DURATION"], env["BOT_COUNT"], env["BOT_START_AT"] = "3s", "2", startAt
			pods = append(pods, start(t, t.TempDir(), env, botBinary(t), pod.Spec.Containers[0].Args...))
		}
		for _, p := range pods {
			_ = p.wait() // a busy machine may miss a pod's own thresholds
			logs += strings.ReplaceAll("\n"+p.log.String(), "\n", "\n[pod/x/bot] ")
		}
		return logs
	}
	firstWave := runPods(0, 1)
	for want, logs := range map[string]string{
		"PASSED": runPods(0, 1, 2, 3), "bots>=8 was missed: 4": firstWave + runPods(2, 3), "share 3/4 has no report": firstWave,
	} {
		merge := exec.CommandContext(t.Context(), botBinary(t), "report", "-", "--thresholds", "bots>=8")
		merge.Stdin = strings.NewReader(logs)
		if summary, err := merge.Output(); !strings.Contains(string(summary), want) || (err == nil) != (want == "PASSED") {
			t.Errorf("want %q: %v\n%s", want, err, summary)
		}
	}
}
