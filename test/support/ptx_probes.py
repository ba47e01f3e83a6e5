"""Inline PTX to try, and whether a real ptxas accepts it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import feature_probes
import toolkits

REGISTERS = (
    ".reg .b8 c; .reg .b16 s; .reg .b32 r; .reg .b64 d; .reg .b128 o;"
    " .reg .f32 x; .reg .f64 y; .reg .pred q;"
)
# What stands for an operand of an asm statement, by its constraint.
OPERANDS = {"h": "s", "r": "r", "l": "d", "q": "o", "f": "x", "d": "y", "n": "1"}
STRING = r'"(?:\\.|[^"\\])*"'


def listed_forms() -> list[str]:
    path = Path(__file__).parents[1] / "arch" / "Inputs" / "forms.ptx"
    lines = path.read_text().splitlines()
    return [line for line in lines if line and not line.startswith("//")]


def asm_statements(source: str) -> Iterator[str]:
    statement = rf"\basm(?: volatile)?\s*\(((?:\s*{STRING})+)\s*([:)].*?);"
    for literals, operands in re.findall(statement, source, re.DOTALL):
        text = "".join(part[1:-1] for part in re.findall(STRING, literals))
        constraints = re.findall(r'"[=+&]*(\w)"\s*\(', operands)
        for number, constraint in reversed(list(enumerate(constraints))):
            text = text.replace(f"%{number}", OPERANDS[constraint])
        yield re.sub(r"//.*?(\\n|$)|\\[nt]", " ", text).replace("%%", "%")


def cccl_forms(kit: toolkits.Toolkit) -> list[str]:
    folder = kit.include / "cccl" / "cuda" / "__ptx" / "instructions" / "generated"
    sources = (header.read_text() for header in folder.glob("*.h"))
    return sorted({form for source in sources for form in asm_statements(source)})


def version_directive(kit: toolkits.Toolkit) -> str:
    _, ptx = feature_probes.run_nvcc(kit, "empty.cu", "", "-ptx")
    return next(line for line in ptx.splitlines() if line.startswith(".version"))


class Ptxas:
    def __init__(self, kit: toolkits.Toolkit, forms: list[str]) -> None:
        self.kit, self.forms = kit, forms
        self.lowest = kit.capabilities[0]
        self.version = version_directive(kit)
        # A later syntax stops ptxas, whatever the target.
        self.unreadable: set[int] = set()

    def run(self, target: str) -> str:
        lines = [
            f"{self.version} .target {target} .address_size 64",
            f".entry probe() {{ {REGISTERS}",
            *(
                "" if index in self.unreadable else f"{{ {form} }}"
                for index, form in enumerate(self.forms)
            ),
            "}",
        ]
        # Ptxas still reads the text for GPUs that it no longer compiles for. Each
        # target refuses some form, so no time goes into making code.
        is_dropped = int(target.strip("sm_af")) < self.lowest
        flag = f"-arch=sm_{self.lowest}" if is_dropped else f"-arch={target}"
        text = "\n".join(lines)
        return feature_probes.run_nvcc(self.kit, "probe.ptx", text, "-cubin", flag)[0]

    def accepted(self, target: str) -> set[int]:
        """The indices of the forms that it takes for the target."""
        first_line = 3
        errors = self.run(target)
        while fatal := re.search(r"line (\d+); fatal", errors):
            if int(fatal[1]) - first_line in self.unreadable:
                sys.exit(f"ptxas failed for {target}, at no form:\n{errors}")
            self.unreadable.add(int(fatal[1]) - first_line)
            errors = self.run(target)
        lines = re.findall(r"line (\d+); error", errors)
        refused = {int(line) - first_line for line in lines} | self.unreadable
        return set(range(len(self.forms))) - refused
