"""The static level, on kernels that are written in assembly."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, IS_X86

pytestmark = pytest.mark.skipif(not IS_X86, reason="reads x86-64 machine code")

# rsi holds a public pointer, rax a secret, and rdx a public number.
KERNEL = """
.intel_syntax noprefix
.section otro_kernels, "ax"
.type _ZNK1K3runILi0EEEvv, @function
_ZNK1K3runILi0EEEvv:
  mov rsi, [rdi]; mov rax, [rsi]; mov rdx, [rdi + 8]
  {}
  ret
.section .rodata
constant: .quad 1
.data
variable: .quad 1
"""
CASES = {
    "pass": [
        "xor eax, eax; mov cl, [rsi + rax]",
        "cmp rax, 1; cmovb rax, rdx; cmp rdx, 1; jb 1f; 1:",
        "cmp rdx, 1; setb al; test al, al; jz 1f; 1:",
        "push rdx; push rax; pop rcx; pop rcx; mov cl, [rsi + rcx]",
        "mov rcx, [rip + constant]; mov cl, [rsi + rcx]",
        "mov rax, rdx; mov rcx, rdx; xor edx, edx; div rcx",
        "kmovq k1, rdx; vmovdqu8 [rsi]{k1}, zmm0",
        "kmovq k1, rax; vpermi2b zmm0{k1}, zmm1, zmm2",
        "call 1f; mov cl, [rsi + rdx]; ret; 1: xor eax, eax",
        "vmovdqu xmm0, [rdi]; vmovdqu [rsp - 24], xmm0; mov rcx, [rsp - 16]; mov cl, [rcx]",
    ],
    "branch": [
        "test rax, rax; jz 1f; 1:",
        "cmp rax, 1; inc rdx; jb 1f; 1:",
        "cmp rax, 1; mov ecx, edx; shl rdx, cl; jz 1f; 1:",
        "vptest ymm0, ymm0; jz 1f; 1:",
        "kmovq k1, rax; kortestq k1, k1; jz 1f; 1:",
        "mov rcx, rax; jrcxz 1f; 1:",
        "mov rcx, rax; mov rdi, rsi; rep stosb",
        "xor ecx, ecx; 1: cmp rdx, rcx; mov rcx, rax; jne 1b",
    ],
    "address": [
        "mov al, dl; mov cl, [rsi + rax]",
        "mov dh, al; movzx edx, dx; mov cl, [rsi + rdx]",
        "cmp rax, 1; cmovb rdx, rsi; mov cl, [rdx]",
        "cmp rax, 1; sbb rdx, rdx; mov cl, [rsi + rdx]",
        "cmp rdx, 1; jb 1f; mov rdx, rax; 1: mov cl, [rsi + rdx]",
        "mov [rsp - 8], rdx; mov [rsp - 5], al; mov rcx, [rsp - 8]; mov cl, [rcx]",
        "mov [rsp - 8], rdx; mov [rsp + rdx - 64], rax; mov rcx, [rsp - 8]; mov cl, [rcx]",
        "mov rcx, [rip + variable]; mov cl, [rsi + rcx]",
        "vmovq xmm0, rax; vpaddd ymm1, ymm0, ymm0; vmovq rcx, xmm1; mov cl, [rcx]",
        "kmovq k1, rax; vpbroadcastq zmm0{k1}{z}, rdx; vmovq rcx, xmm0; mov cl, [rcx]",
        "kmovq k1, rdx; vpbroadcastq zmm0{k1}, rdx; vmovq rcx, xmm0; mov cl, [rcx]",
        "vpcmpeqd ymm1, ymm1, ymm1; vpgatherdd ymm2, [rsi + ymm0 * 4], ymm1",
        "mov rbx, rsi; xlatb",
        "bt [rsi], rax",
        "call 1f; mov cl, [rsi + rdx]; ret; 1: mov rdx, rax",
    ],
    "masked access": [
        "kmovq k1, rax; vpaddb zmm0{k1}, zmm0, [rsi]",
        "kmovq k1, rax; vpcompressb [rsi]{k1}, zmm0",
        "vpmaskmovd ymm0, ymm1, [rsi]",
    ],
    "division": ["mov rcx, rdx; div rcx", "vdivps ymm0, ymm1, ymm2"],
    "inconclusive": [
        "jmp rdx",
        "call [rdi]",
        "rdtsc",
        "syscall",
        "1: call 1b",
        "ret; mov cl, [rax]",
        "mov [rdi], rax",
        "mov [rsi], rsp",
        ".byte 0x06",
    ],
}


@pytest.mark.parametrize(("expected", "code"), [(k, c) for k, all in CASES.items() for c in all])
def test_kernel(otro, tmp_path, expected, code):
    (tmp_path / "k.s").write_text(KERNEL.format(code))
    subprocess.run(["cc", "-shared", "-nostdlib", "k.s", "-o", "k.so"], cwd=tmp_path, check=True)
    otro("audit", "--level", "static", "--library", "k.so", "--json", "report", cwd=tmp_path)
    level = json.loads((tmp_path / "report").read_text())["levels"]["static"]
    assert ({f["kind"] for f in level["findings"]} or {level["verdict"]}) == {expected}


def test_kernel_files_have_no_code_outside_the_section():
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    objects = [
        Path(entry["directory"], entry["command"].split(" -o ")[1].split()[0])
        for entry in commands
        if "OTRO_KERNEL_ISA" in entry["command"]
    ]
    symbols = subprocess.check_output(["objdump", "-t", "-C", *objects], text=True).splitlines()
    functions = [line for line in symbols if " F " in line]
    assert functions and [line for line in functions if " F otro_kernels" not in line] == []
