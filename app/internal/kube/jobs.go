// Package kube makes and watches Kubernetes Jobs. It uses client-go's REST client alone, since the typed ones
// would add every API group to the binary.
package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
)

const (
	requestTimeout = 10 * time.Second
	// keptSeconds is how long the cluster keeps a finished Job that darn did not delete.
	keptSeconds = 300
)

type object = map[string]any

// Jobs makes Jobs after one template, in the template's namespace.
type Jobs struct {
	client    *rest.RESTClient
	template  []byte
	namespace string
}

// InCluster uses the pod's service account. template is the path of a Job as JSON.
func InCluster(template string) (*Jobs, error) {
	cluster, err := rest.InClusterConfig()
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(template)
	if err != nil {
		return nil, fmt.Errorf("read DARN_JOB_TEMPLATE: %w", err)
	}
	return New(cluster, data)
}

// New makes no request.
func New(cluster *rest.Config, template []byte) (*Jobs, error) {
	var job struct {
		Metadata struct{ Namespace string }
		Spec     struct {
			Template struct{ Spec struct{ Containers []object } }
		}
	}
	if err := json.Unmarshal(template, &job); err != nil || job.Metadata.Namespace == "" ||
		len(job.Spec.Template.Spec.Containers) == 0 {
		return nil, errors.Join(errors.New("DARN_JOB_TEMPLATE must name a Job as JSON, with a namespace and a container"),
			err)
	}
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	cluster = rest.CopyConfig(cluster)
	cluster.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	cluster.Timeout = requestTimeout
	cluster.QPS = 50
	cluster.Burst = 100
	client, err := rest.UnversionedRESTClientFor(cluster)
	return &Jobs{client, template, job.Metadata.Namespace}, err
}

// Job is what differs between Jobs. Args and Env are for the template's first container.
type Job struct {
	Name  string
	Args  []string
	Env   map[string]string
	Limit time.Duration
}

// manifest fills in the template. Whatever that says, the pod runs once and has no token for the cluster.
func (j *Jobs) manifest(job Job) []byte {
	var manifest object
	_ = json.Unmarshal(j.template, &manifest) // New has read it
	spec := child(manifest, "spec")
	pod := child(child(spec, "template"), "spec")
	child(manifest, "metadata")["name"] = job.Name
	maps.Copy(spec, object{
		"backoffLimit": 0, "activeDeadlineSeconds": int(job.Limit.Seconds()), "ttlSecondsAfterFinished": keptSeconds,
	})
	maps.Copy(pod, object{"restartPolicy": "Never", "automountServiceAccountToken": false, "enableServiceLinks": false})
	if containers, _ := pod["containers"].([]any); len(containers) > 0 {
		if container, ok := containers[0].(object); ok {
			env, _ := container["env"].([]any)
			for _, name := range slices.Sorted(maps.Keys(job.Env)) {
				env = append(env, object{"name": name, "value": job.Env[name]})
			}
			container["args"], container["env"] = job.Args, env
		}
	}
	data, _ := json.Marshal(manifest) // it came from JSON
	return data
}

func child(parent object, key string) object {
	if _, ok := parent[key].(object); !ok {
		parent[key] = object{}
	}
	return parent[key].(object)
}

func (j *Jobs) path(name string) string {
	return "/apis/batch/v1/namespaces/" + j.namespace + "/jobs/" + name
}

func (j *Jobs) post(job Job) *rest.Request {
	return j.client.Post().AbsPath(strings.TrimSuffix(j.path(""), "/")).SetHeader("Content-Type", "application/json").
		Param("fieldValidation", "Strict").Body(j.manifest(job))
}

// Try returns an error if the cluster refuses a Job. One that is only out of reach, or full, may well take it later.
func (j *Jobs) Try(ctx context.Context) error {
	err := j.post(Job{Name: "darn-repair-trial", Limit: time.Minute}).Param("dryRun", "All").Do(ctx).Error()
	if (apierrors.IsForbidden(err) && !strings.Contains(err.Error(), "exceeded quota")) || apierrors.IsUnauthorized(err) ||
		apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsNotFound(err) {
		return fmt.Errorf("the cluster refuses darn's Jobs: %w", err)
	}
	return nil
}

// Create starts a Job.
func (j *Jobs) Create(ctx context.Context, job Job) error {
	if err := j.post(job).Do(ctx).Error(); err != nil {
		return fmt.Errorf("create the Job %s: %w", job.Name, err)
	}
	return nil
}

// Delete removes a Job and its pod.
func (j *Jobs) Delete(ctx context.Context, name string) error {
	return j.client.Delete().AbsPath(j.path(name)).Param("propagationPolicy", "Background").Do(ctx).Error()
}

// State is how a Job stands.
type State struct {
	Ended bool
	// Exceeded is "memory" or "disk" if its pod was killed for taking too much.
	Exceeded string
	// Reason is the cluster's word on why it waits or has ended.
	Reason string
}

type reason struct{ Type, Status, Reason, Message string }

func (r reason) String() string { return strings.TrimSpace(r.Reason + " " + r.Message) }

// State looks at a Job and its pod.
func (j *Jobs) State(ctx context.Context, name string) (state State, err error) {
	var job struct{ Status struct{ Conditions []reason } }
	if err := read(ctx, j.client.Get().AbsPath(j.path(name)), &job); apierrors.IsNotFound(err) {
		return State{Ended: true, Reason: "it was deleted"}, nil
	} else if err != nil {
		return state, err
	}
	state.Reason = "it has no pod"
	for _, c := range job.Status.Conditions {
		if c.Status == "True" && (c.Type == "Failed" || c.Type == "Complete") {
			state.Ended, state.Reason = true, c.String()
		}
	}
	var pods struct {
		Items []struct {
			Status struct {
				reason
				Phase             string
				Conditions        []reason
				ContainerStatuses []struct {
					State struct{ Waiting, Terminated reason }
				}
			}
		}
	}
	err = read(ctx, j.client.Get().AbsPath("/api/v1/namespaces", j.namespace, "pods").
		Param("labelSelector", "job-name="+name), &pods)
	for _, pod := range pods.Items {
		said := pod.Status.String()
		for _, c := range pod.Status.ContainerStatuses {
			said = cmp.Or(said, c.State.Terminated.String(), c.State.Waiting.String())
			if c.State.Terminated.Reason == "OOMKilled" {
				state.Exceeded = "memory"
			}
		}
		for _, c := range pod.Status.Conditions {
			said = cmp.Or(said, c.String())
		}
		// An eviction for the node's own shortage says "The node was low on resource".
		if pod.Status.Reason == "Evicted" && strings.Contains(pod.Status.Message, "exceed") &&
			!strings.Contains(pod.Status.Message, "node") {
			state.Exceeded = "disk"
		}
		state.Reason = cmp.Or(said, "its pod is "+pod.Status.Phase)
	}
	return state, err
}

func read(ctx context.Context, request *rest.Request, into any) error {
	data, err := request.Do(ctx).Raw()
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
