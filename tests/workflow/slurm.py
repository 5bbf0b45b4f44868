"""A real Slurm on one machine, in namespaces of its own. Ending its first process ends all of it."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

PATH = os.environ["PATH"] + os.pathsep + "/usr/sbin"
UNSHARE = ["unshare", "--net", "--uts", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
CONFIG = """
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=/run/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
MinJobAge=600
KillWait=2
ReturnToService=2
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/spool
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
NodeName=localhost CPUs=2 RealMemory=8000
PartitionName=test Nodes=localhost Default=YES MaxTime=INFINITE State=UP
"""
# The mounts are private: they hide the machine's own Slurm config and sockets, and change neither.
START = """
set -e
mount -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs tmpfs /etc/slurm
cp "$0/slurm.conf" /etc/slurm/
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir /run/state /run/spool
mungekey --create --keyfile /run/munge.key
munged --force --socket /run/munge.socket --key-file /run/munge.key --pid-file /run/munge.pid \\
    --log-file /run/munge.log --seed-file /run/munge.seed
slurmctld
slurmd -N localhost
touch "$0/started"
read -r _
"""
ON_SLURM = (
    *("snakemake", "--workflow-profile", "profiles/slurm", "--cores", "2", "--slurm-no-account"),
    *("--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"),
    *("--seconds-between-status-checks", "1"),
)


@contextmanager
def private_slurm(folder, workdir):
    """Yield the prefix that runs a command inside, in `workdir`."""
    for program in ["unshare", "nsenter", "ip", "munged", "slurmctld", "slurmd", "sbatch"]:
        if not shutil.which(program, path=PATH):
            pytest.skip(f"{program} is not installed")
    probe = subprocess.run([*UNSHARE, "true"], capture_output=True, text=True)
    if probe.returncode:
        pytest.skip(f"cannot make a network namespace: {probe.stderr.strip()}")
    (folder / "slurm.conf").write_text(CONFIG.format(folder=folder))
    # It waits on its input, so it also ends if the test is killed.
    process = subprocess.Popen([*UNSHARE, "bash", "-c", START, folder], stdin=subprocess.PIPE, env={"PATH": PATH})
    try:
        while not (folder / "started").exists():
            assert process.poll() is None, "Slurm did not start"
            time.sleep(0.1)
        (first,) = psutil.Process(process.pid).children()
        yield ["nsenter", "--target", str(first.pid), "--all", f"--wdns={workdir}", "env", "-u", "SLURM_CONF"]
    finally:
        process.communicate(b"\n", timeout=30)
