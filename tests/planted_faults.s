# One function for each kind of instruction that tests/machine_code.py must find.
  .section otro_kernels, "ax"
masked_load:      vmovdqu8 (%rdi), %zmm0{%k1}
masked_store:     vmovdqu32 %zmm0, (%rdi){%k1}
masked_blend:     vpblendmb 64(%rdi), %zmm1, %zmm0{%k1}
avx2_masked_load: vpmaskmovd (%rdi), %ymm1, %ymm0
gather:           vpgatherdd %ymm2, (%rdi,%ymm1,4), %ymm0
compress:         vpcompressd %zmm0, %zmm1{%k1}
division:         divl %esi
prefetch:         prefetcht0 (%rdi)
xlat:             xlatb
compare_strings:  repe cmpsb
jump_table:       jmp *%rax
library_call:     call memcpy
tail_call:        jmp clean
clean:            vpblendmb %zmm2, %zmm1, %zmm0{%k1}
                  vmovdqu8 (%rdi), %zmm0
                  jne clean
                  ret
