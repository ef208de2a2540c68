//go:build cluster

package isolate

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/darn-ci/darn/app/internal/kube"
	"github.com/darn-ci/darn/config"
)

const chart = "../../../charts/darn"

// controlPlane is etcd, kube-apiserver and kube-controller-manager on loopback. With no node, pods are made and never run.
type controlPlane struct {
	t         *testing.T
	dir, host string
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func startControlPlane(t *testing.T) controlPlane {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	port, etcd := freePort(t), "http://127.0.0.1:"+freePort(t)
	c := controlPlane{t: t, host: "https://127.0.0.1:" + port}
	c.dir = writeFiles(t, map[string]string{
		"key.pem": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		"tokens":  "admin,admin,1,system:masters\n",
		"kubeconfig": `{"apiVersion":"v1","kind":"Config","current-context":"c","contexts":[{"name":"c","context":{"cluster":"c","user":"c"}}],
			"users":[{"name":"c","user":{"token":"admin"}}],"clusters":[{"name":"c","cluster":{"insecure-skip-tls-verify":true,"server":"` + c.host + `"}}]}`,
	})
	c.start("etcd --listen-client-urls " + etcd + " --advertise-client-urls " + etcd + " --listen-peer-urls http://127.0.0.1:" + freePort(t))
	c.start("kube-apiserver --etcd-servers " + etcd + " --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port " + port +
		" --endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens --authorization-mode RBAC --service-cluster-ip-range 192.0.2.0/24" +
		" --service-account-issuer darn-test --service-account-key-file key.pem --service-account-signing-key-file key.pem")
	c.eventually("the API server is ready", func() bool { return c.ask("admin", "GET /readyz", "", nil) == http.StatusOK })
	c.start("kube-controller-manager --kubeconfig kubeconfig --secure-port 0 --leader-elect=false --controllers deployment,replicaset,job,garbagecollector")
	return c
}

func (c controlPlane) start(line string) {
	argv := strings.Fields(line)
	var log tail
	log.flooded = func() {}
	cmd := exec.CommandContext(c.t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr = c.dir, &log
	must(c.t, cmd.Start())
	c.t.Cleanup(func() {
		_ = cmd.Wait()
		if c.t.Failed() {
			c.t.Log(argv[0], lastLines(string(log.kept)))
		}
	})
}

func (c controlPlane) as(token string) *rest.Config {
	return &rest.Config{Host: c.host, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{Insecure: true}}
}

// ask returns the status of a request such as "GET /readyz", or 0.
func (c controlPlane) ask(token, request, body string, into any) int {
	client, err := rest.HTTPClientFor(c.as(token))
	must(c.t, err)
	method, path, _ := strings.Cut(request, " ")
	req, _ := http.NewRequest(method, c.host+path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/merge-patch+json")
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	if data, _ := io.ReadAll(resp.Body); into != nil {
		must(c.t, json.Unmarshal(data, into))
	}
	return resp.StatusCode
}

func (c controlPlane) eventually(what string, holds func() bool) {
	c.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			c.t.Fatal("waited in vain until ", what)
		}
	}
}

type pod struct {
	Metadata struct{ Name string }
	Spec     struct {
		Volumes    []struct{ Name string }
		Containers []struct {
			Command, Args []string
			Env           []struct{ Name, Value string }
		}
	}
}

func (p pod) env() (env []string) {
	for _, variable := range p.Spec.Containers[0].Env {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

// pods waits until a namespace has n of a component.
func (c controlPlane) pods(namespace, component string, n int) []pod {
	c.t.Helper()
	var list struct{ Items []pod }
	c.eventually(fmt.Sprintf("%s has %d pods for %s", namespace, n, component), func() bool {
		list.Items = nil
		c.ask("admin", "GET /api/v1/namespaces/"+namespace+"/pods?labelSelector=app.kubernetes.io/component="+component, "", &list)
		return len(list.Items) == n
	})
	return list.Items
}

func TestTheChartAndItsJobsOnARealAPIServer(t *testing.T) {
	c := startControlPlane(t)
	for _, name := range []string{"sqlite", "postgres", "darn-jobs"} {
		c.ask("admin", "POST /api/v1/namespaces", `{"metadata":{"name":"`+name+`","labels":{"pod-security.kubernetes.io/enforce":"restricted"}}}`, nil)
	}
	for _, sample := range []struct {
		name, jobs string
		replicas   int
	}{{"sqlite", "sqlite", 1}, {"postgres", "darn-jobs", 3}} {
		helm := exec.Command("helm", "install", "darn", chart, "--namespace", sample.name, "--values", chart+"/ci/"+sample.name+"-values.yaml")
		helm.Env = append(os.Environ(), "KUBECONFIG="+filepath.Join(c.dir, "kubeconfig"), "XDG_CACHE_HOME="+c.dir, "KUBECACHEDIR="+c.dir)
		if out, err := helm.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		env := append(c.pods(sample.name, "service", sample.replicas)[0].env(), "DARN_POD_IP=127.0.0.1", "DARN_JOB_LISTEN=127.0.0.1:0")
		settings, err := config.SandboxFromEnv(func(name string) string { return lookup(env, name) })
		if err != nil || settings.Kind != config.Kubernetes {
			t.Fatalf("the service's settings: %+v, %v", settings, err)
		}
		c.checkJobs(sample.name, sample.jobs, settings)
	}
}

// checkJobs acts with the service's own account and template, and plays the kubelet.
func (c controlPlane) checkJobs(namespace, jobsIn string, settings config.Sandbox) {
	t := c.t
	var account struct{ Status struct{ Token string } }
	var configMap struct{ Data map[string]string }
	c.ask("admin", "POST /api/v1/namespaces/"+namespace+"/serviceaccounts/darn/token", "{}", &account)
	c.ask("admin", "GET /api/v1/namespaces/"+namespace+"/configmaps/darn", "", &configMap)
	for _, request := range []string{"GET /api/v1/namespaces/" + namespace + "/secrets", "POST /api/v1/namespaces/" + jobsIn + "/pods", "POST /apis/batch/v1/namespaces/default/jobs"} {
		if status := c.ask(account.Status.Token, request, "{}", nil); status != http.StatusForbidden {
			t.Errorf("%s: %d", request, status)
		}
	}
	open := func(template string) (*Kubernetes, error) {
		jobs, err := kube.New(c.as(account.Status.Token), []byte(template))
		must(t, err)
		return OpenKubernetes(t.Context(), settings, jobs)
	}
	template := configMap.Data[filepath.Base(settings.Template)]
	if _, err := open(strings.Replace(template, "tolerations", "toleratoins", 1)); !strings.Contains(fmt.Sprint(err), "toleratoins") {
		t.Errorf("a template with a mistake: %v", err)
	}
	k, err := open(template)
	must(t, err)
	defer k.Close()
	k.poll = 200 * time.Millisecond

	for want, kubelet := range map[string]func(Runner, pod){
		"<nil>": func(r Runner, p pod) { must(t, work(t.Context(), r.Darn, append(p.env(), r.Environ...))) },
		"limit on memory": func(_ Runner, p pod) {
			c.ask("admin", "PATCH /api/v1/namespaces/"+jobsIn+"/pods/"+p.Metadata.Name+"/status",
				`{"status":{"phase":"Failed","containerStatuses":[{"name":"repair","state":{"terminated":{"exitCode":137,"reason":"OOMKilled"}}}]}}`, nil)
		},
		"ended with no result": func(_ Runner, p pod) {
			c.ask("admin", "DELETE /api/v1/namespaces/"+jobsIn+"/pods/"+p.Metadata.Name, "", nil)
		},
	} {
		runner, job := scripted(t, succeed, "true")
		runner.Sandbox, job.Settings.Install = k, "true"
		done := make(chan error, 1)
		go func() {
			_, err := runner.Heal(t.Context(), job)
			done <- err
		}()
		p := c.pods(jobsIn, "repair", 1)[0]
		if got := fmt.Sprint(p.Spec.Containers[0].Command, p.Spec.Containers[0].Args, p.Spec.Volumes); got != "[darn] [job] [{tmp} {shm}]" {
			t.Errorf("the pod has the command and volumes %s", got)
		}
		kubelet(runner, p)
		if err := <-done; !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		c.pods(jobsIn, "repair", 0)
	}
}
