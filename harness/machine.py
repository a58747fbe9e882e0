"""What this computer is, as Linux tells it."""

import os
import platform
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_IDENTITY_FIELDS = ("vendor_id", "cpu family", "model", "stepping", "CPU implementer", "CPU part")


@dataclass(frozen=True)
class Machine:
    cpu: str
    identity: str  # tells apart CPUs that a hypervisor gives one name
    features: frozenset[str]  # the architecture's name is one of them
    cores: tuple[int, ...]  # those that we may use, all of one type
    core_type: str


def _read(path: str) -> str:
    try:
        return Path(path).read_text().strip()
    except OSError:
        return ""


def _fields(text: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in text.splitlines())
    return {name.strip(): value.strip() for name, _, value in pairs}


def _cpu_list(text: str) -> set[int]:
    ranges = [[int(end) for end in part.split("-")] for part in text.split(",") if part]
    return {cpu for ends in ranges for cpu in range(ends[0], ends[-1] + 1)}


def _fastest_cores(allowed: set[int]) -> tuple[set[int], str]:
    """A run must stay on one type of core, so a hybrid CPU offers only its fastest allowed type."""
    performance = _cpu_list(_read("/sys/devices/cpu_core/cpus"))
    if performance:
        usable = allowed & performance
        return (usable, "performance") if usable else (allowed, "efficiency")
    capacity = {
        cpu: int(_read(f"/sys/devices/system/cpu/cpu{cpu}/cpu_capacity") or 0) for cpu in allowed
    }
    most = max(capacity.values())
    cores = {cpu for cpu in allowed if capacity[cpu] == most}
    return cores, "uniform" if cores == allowed else "largest"


@cache
def this_machine() -> Machine:
    cores, core_type = _fastest_cores(os.sched_getaffinity(0))
    processors = [_fields(block) for block in _read("/proc/cpuinfo").split("\n\n")]
    info = next((p for p in processors if p.get("processor") == str(min(cores))), processors[0])
    identity = " ".join(info[name] for name in _IDENTITY_FIELDS if name in info)
    features = (info.get("flags") or info.get("Features", "")).split()
    return Machine(
        cpu=info.get("model name") or f"{platform.machine()} {identity}",
        identity=identity,
        features=frozenset([platform.machine(), *features]),
        cores=tuple(sorted(cores)),
        core_type=core_type,
    )


def emulator() -> str | None:
    """The emulator that this process runs under, if it shows."""
    if "vgpreload" in os.environ.get("LD_PRELOAD", ""):
        return "Valgrind"
    if "QEMU TCG" in this_machine().cpu:
        return "QEMU"
    kernel, ours = _read("/proc/sys/kernel/arch"), platform.machine()
    native_32_bit = (kernel, ours[:3]) in {("x86_64", "i68"), ("aarch64", "arm")}
    if kernel and kernel != ours and not native_32_bit:
        return f"{ours} emulation on {kernel}"
    return None


def governor() -> str | None:
    core = this_machine().cores[0]
    return _read(f"/sys/devices/system/cpu/cpu{core}/cpufreq/scaling_governor") or None


def available_memory() -> int | None:
    kibibytes = _fields(_read("/proc/meminfo")).get("MemAvailable")
    return int(kibibytes.split()[0]) * 1024 if kibibytes else None
