import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.reports import timed
from tests.support.site import Site
from vidjury.startup import start


def cpu_seconds(server):
    """Of this process, the server, and the children of both. It reads Linux's /proc."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # The process has ended meanwhile.
            fields = path.read_bytes().rpartition(b")")[2].split()
            if str(server.pid) in (path.parent.name, fields[1].decode()):
                ticks += sum(map(int, fields[11:15]))
    return sum(os.times()[:4]) + ticks / os.sysconf("SC_CLK_TCK")


def measure(tasks, *, small):
    """Wall and CPU seconds by feature and interface. Django starts only once, so this needs a new process."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "home")) as site:
        os.environ.pop("VIDJURY_DATABASE_URL", None)
        os.environ["VIDJURY_HOME"] = str(site.home)
        start()
        from benchmarks.interfaces.features import FEATURES, SMALL_ONLY
        from benchmarks.interfaces.lab import Lab

        lab = Lab(site, Path(folder), tasks)
        for feature, ways in (FEATURES | (SMALL_ONLY if small else {})).items():
            lab.forget()
            for interface, work in ways(lab):
                before = cpu_seconds(lab.server)
                seconds[feature, interface] = wall, cpu = timed(work), cpu_seconds(lab.server) - before
                print(f"{tasks} tasks, {feature}, {interface}: {wall:.2f} s, CPU {cpu:.2f}", file=sys.stderr)
    return seconds
