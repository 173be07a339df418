"""Reads the kernel section of an x86-64 binary, for what Memcheck cannot see."""

import re
import subprocess

SECTION = "otro_kernels"
FORBIDDEN = {
    "masked memory operand": r"\(.*\{%k|^v?p?maskmov",
    "gather or scatter": r"^vp?(gather|scatter)",
    "compress or expand": r"^vp?(compress|expand)",
    "division": r"^(i?div|v?div|v?sqrt)",
    "prefetch": r"^prefetch",
    "table look-up instruction": r"^xlat",
    "string comparison": r"^rep\w* +(cmps|scas)",
    "indirect jump": r"^(notrack +)?jmp\w* +\*",
    "call": r"^call",
}


def objdump(*arguments):
    return subprocess.run(
        ["objdump", *arguments], capture_output=True, text=True, check=True
    ).stdout


def kernels_in(binary):
    """The instructions of each function in the section."""
    kernels = {}
    for line in objdump("-d", "-C", "--no-show-raw-insn", "-j", SECTION, binary).splitlines():
        if start := re.fullmatch(r"[0-9a-f]+ <(.*)>:", line):
            instructions = kernels[start[1]] = []
        elif step := re.fullmatch(r" *[0-9a-f]+:\t(.*)", line):
            instructions.append(step[1])
    return kernels


def faults_in(kernels):
    faults = set()
    for name, instructions in kernels.items():
        for instruction in instructions:
            code = re.split("[<#]", instruction)[0]
            faults |= {(name, kind) for kind, rule in FORBIDDEN.items() if re.search(rule, code)}
            if code.startswith("j") and "*" not in code and f"<{name}" not in instruction:
                faults.add((name, "jump out of the kernel"))
    return faults


def functions_outside_section(object_file):
    symbols = objdump("-t", "-C", object_file).splitlines()
    return [line for line in symbols if " F " in line and f" F {SECTION}" not in line]
