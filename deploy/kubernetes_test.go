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

// podEnvironment checks a pod's settings as they stand, and returns them
// pointed at an arena on loopback.
func podEnvironment(t *testing.T, pod *corev1.PodTemplateSpec) map[string]string {
	t.Helper()
	container, env := pod.Spec.Containers[0], map[string]string{}
	for _, variable := range container.Env {
		env[variable.Name] = variable.Value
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
	env["BOT_SERVER_URL"] = replace(t, env["BOT_SERVER_URL"], "game:8080", launchArena(t, compose(t, "")["arena"]))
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
	container, env := pod.Spec.Containers[0], podEnvironment(t, pod)
	start(t, t.TempDir(), env, botBinary(t), container.Args...)
	untilOK(t, "http://"+env["BOT_HTTP_ADDR"]+container.LivenessProbe.HTTPGet.Path)
	untilOK(t, "http://"+env["BOT_HTTP_ADDR"]+container.ReadinessProbe.HTTPGet.Path)
}

func TestE2ETheJobsPodEndsWithItsVerdict(t *testing.T) {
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
	env := podEnvironment(t, pod)
	if duration, err := time.ParseDuration(env["BOT_DURATION"]); err != nil || duration.Seconds() >= float64(*spec.ActiveDeadlineSeconds) {
		t.Errorf("BOT_DURATION=%s does not end before the deadline", env["BOT_DURATION"])
	}

	env["BOT_DURATION"], env["BOT_COUNT"] = "3s", "4"
	bot := start(t, t.TempDir(), env, botBinary(t), pod.Spec.Containers[0].Args...)
	err := bot.wait()
	for threshold := range strings.SplitSeq(env["BOT_THRESHOLDS"], ",") {
		if !strings.Contains(bot.log.String(), threshold) {
			t.Errorf("%s was not judged", threshold)
		}
	}
	// A busy test machine may well miss a threshold, but the status must say so.
	exit, failed := errors.AsType[*exec.ExitError](err)
	if failed == strings.Contains(bot.log.String(), "PASSED") || failed && exit.ExitCode() != 1 {
		t.Errorf("the exit status (%v) is not the verdict", err)
	}
}
