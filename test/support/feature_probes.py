"""A use of each row of Features.def, and whether a real nvcc accepts it."""

import functools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import toolkits

# A name and a type.
Row = tuple[str, str]

HEADERS = ["cooperative_groups.h", "cuda_bf16.h", "cuda_fp16.h", "mma.h"]

# The first pattern that matches a function's whole name gives its arguments.
ARGUMENTS = {
    r"__match_all_sync": "~0u, p[1], (int *)p",
    r"__shfl.*_sync|__funnelshift.*|__dp.*": "p[0], p[1], p[2]",
    r".*_sync|__shfl.*": "p[0], p[1]",
    r"__syncthreads.*|__nanosleep|__all|__any|__ballot": "p[0]",
    r"__ld.*|__is.*|__cluster_query.*": "p",
    r"__st.*|__cluster_map.*": "p, p[1]",
    r"__ffma2.*": "float2(), float2(), float2()",
    r"__f(add|mul)2.*": "float2(), float2()",
    r"__hfma.*|__hcmadd": "p[0], p[1], p[2]",
    r"h.*|__h(abs|neg|is).*|__(low|high|bfloat).*": "p[0]",
    r"__h.*|make_.*": "p[0], p[1]",
    r".*": "",
}
FRAGMENTS = {
    "": "matrix_a, 16, 16, 16, __half, W::row_major",
    "int": "accumulator, 16, 16, 16, int",
    "s4": "matrix_a, 8, 8, 32, W::experimental::precision::s4, W::row_major",
    "u4": "matrix_a, 8, 8, 32, W::experimental::precision::u4, W::row_major",
    "b1": "matrix_a, 8, 8, 128, W::experimental::precision::b1, W::row_major",
    "tf32": "matrix_a, 16, 16, 8, W::precision::tf32, W::row_major",
    "double": "matrix_a, 8, 8, 4, double, W::row_major",
}
HEADS = {
    "__grid_constant__": "{}(const __grid_constant__ int n)",
    "__cluster_dims__": "__cluster_dims__(2, 1, 1) {}()",
    "__launch_bounds__": "__launch_bounds__(256, 1, 2) {}()",
}

REGISTERS = (
    ".reg .b8 c; .reg .b16 s; .reg .b32 r; .reg .b64 d; .reg .f32 x; .reg .pred q;"
)
R2, R4, D2, D4 = "{r,r}", "{r,r,r,r}", "{d,d}", "{d,d,d,d}"
X2, X4, X8 = "{x,x}", "{x,x,x,x}", "{x,x,x,x,x,x,x,x}"
MMA, LOAD = "mma.sync.aligned", "wmma.load.a.sync.aligned.row"
INTS, BITS = "row.col.s32.s8.s8.s32", "row.col.s32.b1.b1.s32.xor.popc"
DOUBLES = "row.col.f64.f64.f64.f64"
BULK = "shared::cluster.global.mbarrier::complete_tx::bytes"
SENT = "shared::cluster.mbarrier::complete_tx::bytes"

# The same for PTX. `@` is the row's name, and `v` a register of its type.
INSTRUCTIONS = {
    r"vote": "vote.ballot.b32 r,q",
    r"shfl": "shfl.idx.b32 r,r,0,31",
    r"vote.sync": "@.ballot.b32 r,q,-1",
    r"shfl.sync": "@.idx.b32 r,r,0,31,-1",
    r"shf": "@.l.wrap.b32 r,r,r,r",
    r"lop3": "@.b32 r,r,r,r,1",
    r"dp4a": "@.u32.u32 r,r,r,r",
    r"dp2a": "@.lo.u32.u32 r,r,r,r",
    r"match": "@.any.sync.b32 r,r,-1",
    r"nanosleep": "@.u32 r",
    r"%n?cluster_.*rank": "mov.u32 r,@",
    r"%.*": "mov.u32 r,@.x",
    r"(min|max).NaN": "@.f32 x,x,x",
    r"(min|max).xorsign": "@.abs.f32 x,x,x",
    r"fma.relu": "fma.rn.relu.f16 s,s,s,s",
    r"fma\.(.*)": r"fma.rn.\1 v,v,v,v",
    r"(add|sub|mul|min|max)\..*": "@ v,v,v",
    r"(neg|abs)\..*": "@ v,v",
    r"setp.f16": "setp.eq.f16 q,s,s",
    r"setp.f16x2": "setp.eq.f16x2 q|q,r,r",
    r"tanh": "@.approx.f32 x,x",
    r"ex2\.(bf.*)": r"ex2.approx.ftz.\1 v,v",
    r"(tanh|ex2)\.(.*)": r"\1.approx.\2 v,v",
    r"cvt.bf16": "cvt.rn.bf16.f32 s,x",
    r"cvt.tf32": "cvt.rna.tf32.f32 r,x",
    r"cvt\.(b?f16x2).*": r"cvt.rn.\1.f32 r,x,x",
    r"cvt.e2m1x2": "cvt.rn.satfinite.e2m1x2.f32 c,x,x",
    r"cvt.ue8m0x2": "cvt.rz.satfinite.ue8m0x2.f32 s,x,x",
    r"cvt\.(.*)": r"cvt.rn.satfinite.\1.f32 s,x,x",
    r"st.async": f"@.weak.{SENT}.b32 [r],r,[r]",
    r"red.async": f"@.relaxed.cluster.{SENT}.add.u32 [r],r,[r]",
    r"st.bulk": "@.weak.shared::cta [r],64,0",
    r"ld.nc": "ld.global.nc.b32 r,[d]",
    r"ld.L2::cache_hint": "ld.global.L2::cache_hint.b32 r,[d],d",
    r"st.L2::cache_hint": "st.global.L2::cache_hint.b32 [d],r,d",
    r"ld\.(L2.*)": r"ld.global.\1.b32 r,[d]",
    r"ld.shared.*": "@.b32 r,[r]",
    r"st.shared.*": "@.b32 [r],r",
    r"ld\..*": "@.gpu.b32 r,[d]",
    r"st\..*": "@.gpu.b32 [d],r",
    r"atom.add.f64": "@ d,[d],d",
    r"red.add.f64": "@ [d],d",
    r"atom.b16": "atom.cas.b16 s,[d],s,s",
    r"atom\.(b?f16.*)": r"atom.add.noftz.\1 v,[d],v",
    r"red\.(b?f16.*)": r"red.add.noftz.\1 [d],v",
    r"atom.v2": f"atom.global.add.v2.f32 {X2},[d],{X2}",
    r"atom.v4": f"atom.global.add.v4.f32 {X4},[d],{X4}",
    r"red.v2": f"red.global.add.v2.f32 [d],{X2}",
    r"red.v4": f"red.global.add.v4.f32 [d],{X4}",
    r"atom\..*": "@.gpu.add.u32 r,[d],r",
    r"red\..*": "@.gpu.add.u32 [d],r",
    r"fence": "@.sc.gpu",
    r"fence.cluster": "fence.sc.cluster",
    r"fence.proxy.async": "@",
    r"mma": f"{MMA}.m8n8k4.row.col.f16.f16.f16.f16 {R4},{R2},{R2},{R4}",
    r"mma.m16n8k8": f"{MMA}.m16n8k8.row.col.f32.f16.f16.f32 {X4},{R2},{{r}},{X4}",
    r"mma.bf16": f"{MMA}.m16n8k8.row.col.f32.bf16.bf16.f32 {X4},{R2},{{r}},{X4}",
    r"mma.tf32": f"{MMA}.m16n8k8.row.col.f32.tf32.tf32.f32 {X4},{R4},{R2},{X4}",
    r"mma.m8n8k16": f"{MMA}.m8n8k16.{INTS} {R2},{{r}},{{r}},{R2}",
    r"mma.m8n8k32": f"{MMA}.m8n8k32.row.col.s32.s4.s4.s32 {R2},{{r}},{{r}},{R2}",
    r"mma.m8n8k128": f"{MMA}.m8n8k128.{BITS} {R2},{{r}},{{r}},{R2}",
    r"mma.m16n8k16": f"{MMA}.m16n8k16.{INTS} {R4},{R2},{{r}},{R4}",
    r"mma.m16n8k32": f"{MMA}.m16n8k32.{INTS} {R4},{R4},{R2},{R4}",
    r"mma.m16n8k64": f"{MMA}.m16n8k64.row.col.s32.s4.s4.s32 {R4},{R4},{R2},{R4}",
    r"mma.m16n8k128": f"{MMA}.m16n8k128.{BITS} {R4},{R2},{{r}},{R4}",
    r"mma.m16n8k256": f"{MMA}.m16n8k256.{BITS} {R4},{R4},{R2},{R4}",
    r"mma.f64": f"{MMA}.m8n8k4.{DOUBLES} {D2},{{d}},{{d}},{D2}",
    r"mma.m16n8k4.f64": f"{MMA}.m16n8k4.{DOUBLES} {D4},{D2},{{d}},{D4}",
    r"mma.m16n8k8.f64": f"{MMA}.m16n8k8.{DOUBLES} {D4},{D4},{D2},{D4}",
    r"mma.m16n8k16.f64": f"{MMA}.m16n8k16.{DOUBLES} {D4},{{d,d,d,d,d,d,d,d}},{D4},{D4}",
    r"mma\.(e.m.)": rf"{MMA}.m16n8k32.row.col.f32.\1.\1.f32 {X4},{R4},{R2},{X4}",
    r"mma.block_scale": f"{MMA}.m16n8k64.row.col.kind::mxf4.block_scale"
    f".f32.e2m1.e2m1.f32.ue8m0 {X4},{R4},{R2},{X4},r,{{0,0}},r,{{0,0}}",
    r"wmma": f"wmma.load.c.sync.aligned.row.m16n16k16.f32 {X8},[d]",
    r"wmma\.(.8)": rf"{LOAD}.m16n16k16.\1 {R2},[d]",
    r"wmma.bf16": f"{LOAD}.m16n16k16.bf16 {R4},[d]",
    r"wmma.tf32": f"{LOAD}.m16n16k8.tf32 {R4},[d]",
    r"wmma.f64": f"{LOAD}.m8n8k4.f64 {{d}},[d]",
    r"wgmma": "@.fence.sync.aligned",
    r"ldmatrix": "@.sync.aligned.m8n8.x1.shared.b16 {r},[r]",
    r"stmatrix": "@.sync.aligned.m8n8.x1.shared.b16 [r],{r}",
    r"movmatrix": "@.sync.aligned.m8n8.trans.b16 r,r",
    r"cp.async": "@.wait_all",
    r"cp.async.bulk": f"@.{BULK} [r],[d],16,[r]",
    r"cp.reduce.async.bulk": "@.global.shared::cta.bulk_group.add.u32 [d],[r],16",
    r"mbarrier": "@.init.shared.b64 [r],1",
    r"mbarrier.try_wait": "@.shared.b64 q,[r],d",
    r"mbarrier.*_tx": "@.shared.b64 [r],r",
    r"mbarrier.shared::cluster": "mbarrier.arrive.shared::cluster.b64 _,[r]",
    r"redux": "@.sync.add.s32 r,r,-1",
    r"redux.f32": "redux.sync.min.f32 x,x,-1",
    r"createpolicy": "@.fractional.L2::evict_last.b64 d,1.0",
    r"discard": "@.global.L2 [d],128",
    r"applypriority": "@.global.L2::evict_normal [d],128",
    r"elect": "@.sync r|q,-1",
    r"griddepcontrol|barrier.cluster": "@.wait",
    r"mapa": "@.u64 d,d,r",
    r"getctarank": "@.u64 r,d",
    r"multimem": "@.st.b32 [d],r",
    r"prefetch.tensormap": "@ [d]",
    r"clusterlaunchcontrol": "@.try_cancel.async.shared::cta"
    ".mbarrier::complete_tx::bytes.b128 [r],[r]",
    r"setmaxnreg": "@.inc.sync.aligned.u32 64",
    r"tensormap.replace": "@.tile.global_address.global.b1024.b64 [d],d",
    r"tcgen05": "@.fence::before_thread_sync",
    r"tcgen05.mma.kind::i8": "tcgen05.mma.cta_group::1.kind::i8 [r],d,d,r,q",
}


def look_up(patterns: dict[str, str], name: str) -> str:
    for pattern, text in patterns.items():
        if match := re.fullmatch(pattern, name):
            return match.expand(text)
    sys.exit(f"{__file__} has no probe for {name}")


def kernel(index: int, row: Row) -> str:
    name, type_name = row
    if name in HEADS:
        return f"__global__ void {HEADS[name].format(f'probe{index}')} {{}}"
    if name == "wmma":
        shape = f"matrix_a, 16, 16, 16, {type_name}, W::row_major"
        body = f"W::fragment<W::{FRAGMENTS.get(type_name, shape)}> f"
        body, type_name = body.replace("W::", "nvcuda::wmma::"), ""
    elif name.endswith("cluster_group"):
        body = f"p[0] = sizeof({name})"
    elif name.startswith("operator"):
        body = f"p[0] {name.removeprefix('operator')} p[1]"
    else:
        body = f"{name}({look_up(ARGUMENTS, name)})"
    return f"__global__ void probe{index}({type_name or 'unsigned'} *p) {{ {body}; }}"


def instruction(name: str) -> str:
    register = "d" if name.endswith("f32x2") else "r" if name.endswith("x2") else "s"
    text = re.sub(r"\bv\b", register, look_up(INSTRUCTIONS, name))
    return text.replace("@", name)


def run_nvcc(
    kit: toolkits.Toolkit, name: str, text: str, *flags: str
) -> tuple[str, str]:
    """What nvcc says of the file, and its output, if it gets that far."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, name), Path(folder, "output")
        source.write_text(text)
        result = subprocess.run(
            [kit.nvcc, "-w", *flags, source, "-o", output],
            capture_output=True,
            text=True,
        )
        made = output.read_text("latin-1") if output.exists() else ""
        return result.stderr, made


def refused_by_ptxas(kit: toolkits.Toolkit, target: str, ptx: str) -> set[int]:
    """The numbers of the probes that hold an error."""
    errors, made = run_nvcc(kit, "probe.ptx", ptx, "-cubin", f"-arch={target}")
    numbers = re.findall(r"line (\d+); error", errors)
    if not made and (not numbers or "syntax error" in errors):
        sys.exit(f"ptxas failed for {target}, at no probe:\n{errors}")
    lines = ptx.splitlines()
    before = ("\n".join(lines[: int(number)]) for number in set(numbers))
    return {int(re.findall(r"\.entry \w*probe(\d+)", text)[-1]) for text in before}


def accepted_features(kit: toolkits.Toolkit, target: str, rows: list[Row]) -> set[Row]:
    flags = ["-ptx", f"-arch={target}", "-Xcudafe=--error_limit=10000"]
    flags += [f"--pre-include={header}" for header in HEADERS]
    probes = dict(enumerate(rows, 1))
    while True:
        lines = (kernel(n, row) if n in probes else "" for n, row in enumerate(rows, 1))
        errors, ptx = run_nvcc(kit, "probe.cu", "\n".join(lines), *flags)
        if ptx:
            refused = refused_by_ptxas(kit, target, ptx)
            return {row for n, row in probes.items() if n not in refused}
        refused = set(map(int, re.findall(r"probe\.cu\((\d+)\): error", errors)))
        if not refused:
            sys.exit(f"nvcc failed for {target}, at no probe:\n{errors}")
        probes = {n: row for n, row in probes.items() if n not in refused}


@functools.cache
def ptx_version(kit: toolkits.Toolkit) -> str:
    _, ptx = run_nvcc(kit, "empty.cu", "", "-ptx")
    return next(line for line in ptx.splitlines() if line.startswith(".version"))


def accepted_ptx(kit: toolkits.Toolkit, target: str, rows: list[Row]) -> set[Row]:
    lines = [ptx_version(kit), f".target {target}", ".address_size 64"]
    lines += [
        f".entry probe{n}() {{ {REGISTERS} {instruction(name)}; }}"
        for n, (name, _) in enumerate(rows)
    ]
    refused = refused_by_ptxas(kit, target, "\n".join(lines))
    return {row for n, row in enumerate(rows) if n not in refused}


def fits(kit: toolkits.Toolkit, target: str, shared: int, parameters: int) -> bool:
    source = f"""
        struct Parameters {{ char bytes[{parameters}]; }};
        __global__ void probe(Parameters p) {{
          __shared__ volatile char bytes[{shared}];
          bytes[threadIdx.x] = bytes[blockIdx.x] + p.bytes[0];
        }}"""
    return bool(run_nvcc(kit, "probe.cu", source, "-cubin", f"-arch={target}")[1])
