"""Validates each file in deploy/, runs the command lines in it, and follows the team's guide. `run` starts this."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
import yaml
from kubernetes_validate import validate
from kubernetes_validate.utils import latest_version

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
CLEAN = {"PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin", "HOME": "/var/lib", "LOGNAME": "root"}
TLS = {"SEMSWEEP_TLS_CA": "/etc/semsweep/tls/ca.pem"}
SECRETS = {"POSTGRES_PASSWORD": "p", "S3_SECRET": "s"}


def sh(*command, **variables):
    ended = subprocess.run(command, env=CLEAN | variables, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout.strip()


class Machine:
    def __init__(self):
        self.processes = []

    def start(self, command, variables):
        self.processes.append(subprocess.Popen(command, env=CLEAN | variables))
        return self.processes[-1]

    def serve(self, command, variables, url="https://head:7080/healthz"):
        """Starts it again until it answers, as its supervisor would."""
        process, probe = self.start(command, variables), ["curl", "-sf", "--cacert", TLS["SEMSWEEP_TLS_CA"], url]
        for _ in range(400):
            if subprocess.run(probe, env=CLEAN).returncode == 0:
                return
            process = process if process.poll() is None else self.start(command, variables)
            time.sleep(0.3)
        pytest.fail(f"{command} did not come up")

    def start_s3(self, service):
        command = [word.replace("/data", str(Path.cwd())) for word in service["command"]]
        self.start([os.environ["WEED"], *command], service["environment"])

    def sweep(self, store):
        token = sh("semsweep", "token", "create", "anna", "--role", "member", **store)
        submit = ("semsweep", "submit", "sweep.toml", "--wait", "--coordinator", "https://head:7070")
        assert "The best models of anna/sweep@1" in sh(*submit, SEMSWEEP_TOKEN=token, **TLS)


@pytest.fixture
def machine(tmp_path_factory, monkeypatch):
    assert "PRETEND_ROOT" in os.environ, "start this through deploy/tests/run"
    monkeypatch.chdir(tmp_path_factory.mktemp("study"))
    Path("text.txt").write_text("cats chase mice\ndogs chase mice\ncars burn fuel\n")
    Path("pairs.txt").write_text("cats dogs 9\ncats cars 1\n")
    Path("sweep.toml").write_text("corpora.c.files = 'text.txt'\ndatasets.pairs = 'pairs.txt'\n")
    Path("deploy").symlink_to(DEPLOY)
    sh(ROOT / "scripts/postgres", "start", "/var/lib/database", "5432")
    yield (machine := Machine())
    for process in machine.processes:
        process.kill()
        process.wait()
    sh(ROOT / "scripts/postgres", "stop", "/var/lib/database")
    for folder in "/var/lib/database", "/var/lib/semsweep", "/etc/semsweep":
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def certified(machine):
    sh(DEPLOY / "make-certificates", "/etc/semsweep/tls", "head", "coordinator", "semsweep")
    return machine


def compose(**variables):
    config = (os.environ["COMPOSE"], "-f", DEPLOY / "compose.yaml", "config", "--format", "json")
    return json.loads(sh(*config, **SECRETS, **variables))["services"]


def worker_token(store):
    return sh("semsweep", "token", "create", "workers", "--role", "worker", **store)


def stops_cleanly(worker):
    worker.send_signal(signal.SIGTERM)
    return worker.wait(60) == 0


def test_compose(certified):
    services = compose(WORKER_TOKEN=worker_token(store := compose()["coordinator"]["environment"]))
    certified.start_s3(services["s3"])
    certified.serve(["semsweep", *services["coordinator"]["command"]], store)
    worker = certified.start(["semsweep", *services["worker"]["command"]], services["worker"]["environment"])
    certified.sweep(store)
    assert stops_cleanly(worker)


def test_kubernetes(certified):
    objects = list(yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text()))
    for each in objects:
        validate(each, latest_version(), strict=True)
    deployments = [each["spec"]["template"]["spec"] for each in objects if each["kind"] == "Deployment"]
    coordinator, worker = (spec["containers"][0] for spec in deployments)
    token = worker_token(store := compose()["coordinator"]["environment"])
    certified.start_s3(compose()["s3"])
    ports = {port["name"]: port["containerPort"] for port in coordinator["ports"]}
    ready, alive = (
        "https://head:{}{path}".format(ports[get["port"]], **get)
        for get in (coordinator[probe]["httpGet"] for probe in ("readinessProbe", "livenessProbe"))
    )
    certified.serve(["semsweep", *coordinator["args"]], store, ready)
    assert sh("curl", "-sf", "--retry", "9", "--retry-connrefused", "--cacert", TLS["SEMSWEEP_TLS_CA"], alive) == "ok"
    process = certified.start(
        ["semsweep", *worker["args"]], {each["name"]: each.get("value", token) for each in worker["env"]}
    )
    certified.sweep(store)
    assert stops_cleanly(process)


def unit_command(name):
    sh("systemd-analyze", "verify", DEPLOY / name)
    text = (DEPLOY / name).read_text().replace("\\\n", " ").replace("%d", "/etc/semsweep/tls")
    return shlex.split(re.search(r"^ExecStart=(.*)", text, re.MULTILINE)[1])


def test_systemd(certified):
    token = worker_token(store := {"SEMSWEEP_DB": "postgres://semsweep@localhost/semsweep"})
    certified.serve(unit_command("semsweep-coordinator.service"), store)
    route = {"SEMSWEEP_COORDINATOR": "https://head:7070"} | TLS
    worker = certified.start(unit_command("semsweep-worker.service"), route | {"SEMSWEEP_TOKEN": token})
    certified.sweep(store)
    assert stops_cleanly(worker)


SLURM = """
ClusterName=lab
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket=/var/lib/slurm/munge.socket
StateSaveLocation=/var/lib/slurm
SlurmdSpoolDir=/var/lib/slurm/node
SlurmctldPidFile=/var/lib/slurm/head.pid
SlurmdPidFile=/var/lib/slurm/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
CommunicationParameters=NoInAddrAny
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=20000
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def start_slurm(machine):
    """One node, which claims room for two of the array's tasks."""
    host, folder = sh("hostname", "-s"), Path("/var/lib/slurm")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with open("/etc/hosts", "a") as hosts:
        hosts.write(f"127.0.0.1 {host}\n")
    (folder / "slurm.conf").write_text(SLURM.format(host=host))
    # Slurm resolves no name on a machine whose only address is 127.0.0.1, and its cgroup/v2 needs systemd.
    sh("ip", "address", "replace", "127.0.0.2/32", "dev", "lo")
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1")
    sh("mungekey", "--create", "--keyfile", folder / "munge.key")
    files = [
        f"--{what}={folder}/munge.{end}"
        for what, end in [("socket",) * 2, ("key-file", "key"), ("pid-file", "pid"), ("seed-file", "seed")]
    ]
    machine.start(["munged", "--foreground", "--force", *files], {})
    slurm = {"SLURM_CONF": str(folder / "slurm.conf")}
    until(lambda: (folder / "munge.socket").exists())
    for daemon in "slurmctld", "slurmd":
        machine.start([daemon, "-D"], slurm)
    until(lambda: "idle" in subprocess.run(["sinfo"], env=CLEAN | slurm, capture_output=True, text=True).stdout)
    return slurm


def until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.3)


def test_slurm(certified):
    Path("token").write_text(worker_token(store := {"SEMSWEEP_DB": "postgres://semsweep@localhost/semsweep"}))
    certified.serve(unit_command("semsweep-coordinator.service"), store)
    slurm, route = start_slurm(certified), {"SEMSWEEP_COORDINATOR": "https://head:7070"} | TLS
    settings = {"SEMSWEEP_TOKEN_FILE": "token", "IDLE_TIMEOUT": "1h", "TMPDIR": "/var/cache"}
    array = sh("sbatch", "--parsable", "--array=1-2", "deploy/workers.sbatch", **slurm, **route, **settings)
    certified.sweep(store)
    until(lambda: len(re.findall(r"of \d\.\d GiB", sh("semsweep", "status", "anna/sweep", **store))) == 2)
    sh("scancel", array, **slurm)
    until(lambda: not sh("squeue", "--noheader", **slurm))
    assert "GiB" not in sh("semsweep", "status", "anna/sweep", **store), "they left, and did not just vanish"

    sh("sbatch", "--wait", "--array=1", "deploy/workers.sbatch", **slurm, **route, **settings | {"IDLE_TIMEOUT": "1"})
    assert sum("no work for 1 s; leaving" in log.read_text() for log in Path().glob("slurm-*.out")) == 1


def commands_of(page):
    """As a script that ends what it has started."""
    steps = "\n".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    return f"set -euo pipefail\ntrap 'kill $(jobs -p)' EXIT\n{steps}"


def test_the_slurm_recipe_works_word_for_word(machine):
    sh("bash", "-c", commands_of("docs/recipes/slurm.md"), **start_slurm(machine), TMPDIR="/var/cache")
    assert ",pairs,spearman,1" in Path("scores.csv").read_text()


def test_nginx(certified):
    token = worker_token(store := {"SEMSWEEP_DB": "postgres://semsweep@localhost/semsweep"})
    site = (DEPLOY / "nginx.conf").read_text()
    usual = site.replace("client_max_body_size 0;", "").replace("listen 70", "listen 80")
    Path("nginx.conf").write_text(f"pid /var/lib/nginx.pid; events {{}} http {{ access_log off; {site} {usual} }}")
    Path("/var/lib/nginx").mkdir(exist_ok=True)
    nginx = ["nginx", "-e", "stderr", "-g", "daemon off; master_process off;", "-c", Path("nginx.conf").resolve()]
    certified.start(nginx, {})
    certified.serve(shlex.split(re.search(r"semsweep coordinator.*", site)[0].replace("--db …", "")), store)
    route = {"SEMSWEEP_COORDINATOR": "https://head:7070", "SEMSWEEP_TOKEN": token} | TLS
    certified.start(["semsweep", "worker"], route)

    Path("text.txt").write_text(Path("text.txt").read_text() * 400_000)
    member = {"SEMSWEEP_TOKEN": sh("semsweep", "token", "create", "ben", "--role", "member", **store)}
    submit = ["semsweep", "submit", "sweep.toml", "--coordinator", "https://head:8070"]
    refusal = subprocess.run(submit, env=CLEAN | TLS | member, capture_output=True, text=True, timeout=60)
    assert refusal.returncode == 1 and "client_max_body_size 0" in refusal.stderr
    certified.sweep(store)


@pytest.mark.parametrize(
    ("host", "openssl"), [("head", "/usr/bin"), ("[::1]", "/usr/bin"), ("127.0.0.1", os.environ.get("OLD_OPENSSL", ""))]
)
def test_the_guide_works_word_for_word(machine, host, openssl):
    script = re.sub(r"\bhead\b", lambda _: f'"{host}"', commands_of("docs/team.md"))
    if host == "[::1]":
        script = script.replace("0.0.0.0:", '"[::]":')
    assert sh(Path(openssl) / "openssl", "version").startswith("OpenSSL 3" if openssl == "/usr/bin" else "OpenSSL 1.1")
    output = sh("bash", "-c", script, PATH=f"{openssl}:{CLEAN['PATH']}")
    assert all(words in output for words in ("The best models of anna/sweep@1", "Copied anna/sweep@1", "Faults: 0"))
    modes = {path.name: path.stat().st_mode & 0o777 for path in [Path("tls"), *Path("tls").iterdir()]}
    assert modes == {"tls": 0o755, "ca.pem": 0o644, "server.pem": 0o644, "ca.key": 0o600, "server.key": 0o600}
