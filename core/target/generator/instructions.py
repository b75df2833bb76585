"""Opcodes, their descriptors and the relations between them."""

import re
import struct
from pathlib import Path

from output import NONE, Facts, Output, bits, camel, ids, pack

PSEUDO_FLAG = 1 << 3
REAL_ENCODING = re.compile(r"^(IMAGE|V_DUAL)_|_(gfx\d+\w*|vi|si|ci)(_|$)")
PLAIN_OFFEN = re.compile(r"BUFFER_(LOAD|STORE)_(DWORD(X\d)?|[US]?(BYTE|SHORT)(_D16(_HI)?)?)_OFFEN")


def emit(facts: Facts, out: Output) -> None:
    opcodes = facts["opcodes"]
    numbers = {op["name"]: number for number, op in enumerate(opcodes)}
    for name, number in numbers.items():
        if PLAIN_OFFEN.fullmatch(name):
            offset = numbers[name.replace("_OFFEN", "_OFFSET")]
            opcodes[number]["related"]["buffer_offset_form"] = offset
            opcodes[offset]["related"]["buffer_offen_form"] = number
    relations = sorted({name for op in opcodes for name in op["related"]})
    predicates = sorted({name for op in opcodes for name in op["predicates"]})
    out.source(
        "columns",
        ["#![allow(non_camel_case_types)]"]
        + [
            f"pub enum {kind} {{ {', '.join(names)} }}"
            for kind, names in [("Relation", relations), ("Predicate", predicates)]
        ],
    )

    descriptors = Descriptors(out, operand_names(opcodes, numbers, out))
    rows, related = out.table("opcodes", "opcode::Row", 12), out.table("related_opcodes", "u16", 2)
    for number, op in enumerate(opcodes):
        # Differences repeat across a family of opcodes. 0 stands for no relative, so store them plus 0x8000.
        steps = ids(op["related"][name] - number + 0x8000 if name in op["related"] else 0 for name in relations)
        assert all(abs(other - number) < 0x8000 for other in op["related"].values())
        holds = bits(map(predicates.index, op["predicates"]))
        rows.append(pack("I", [descriptors.add(op), related.intern(steps), holds]))

    out.constant("NUM_OPCODES", "usize", len(opcodes))
    out.name_table("opcode", list(numbers))
    named = (name for name, n in numbers.items() if opcodes[n]["flags"] & PSEUDO_FLAG or not REAL_ENCODING.search(name))
    out.id_constants("op", "Opcode", ((numbers[name], name) for name in named))
    memory_families(facts, out)


def operand_names(opcodes: list[Facts], numbers: dict[str, int], out: Output) -> int:
    """Labels each operand name's id by its anchor, and returns how many there are."""
    labels = {}
    for line in Path(__file__).with_name("operand_names.tsv").read_text().splitlines()[1:]:
        label, opcode, index = line.split("\t")
        labels[opcodes[numbers[opcode]]["operands"][int(index)][-1]] = label
    unnamed = opcodes[numbers["COPY"]]["operands"][0][-1]
    assert sorted(labels) == list(range(unnamed)), "operand_names.tsv must label every id"
    out.enum("name", "Name", "The name of an operand.", [(camel(label), label) for _, label in sorted(labels.items())])
    return unnamed


class Descriptors:
    """Interns `InstDesc` rows and the lists that they point to."""

    def __init__(self, out: Output, name_count: int) -> None:
        self.name_count = name_count
        self.rows = out.table("descriptors", "InstDesc", 48)
        self.operands = out.table("operands", "OperandInfo", 8)
        self.implicit = out.table("implicit_regs", "PhysReg", 2)
        self.indexes = out.table("operand_indexes", "u8", 1)

    def add(self, op: Facts) -> int:
        operands, indexes = b"", bytearray([0xFF] * self.name_count)
        for index, (reg_class, by_mode, kind, tied, early_clobber, name) in enumerate(op["operands"]):
            operands += struct.pack("<HBBBBBx", reg_class & NONE, by_mode, kind, tied & 0xFF, early_clobber, name)
            if name < self.name_count:
                indexes[name] = index
        return self.rows.intern(
            pack("Q", [op["flags"], op["target_flags"]])
            + self.operands.span(operands)
            + self.implicit.span(ids(op["implicit_uses"]))
            + self.implicit.span(ids(op["implicit_defs"]))
            + struct.pack("<IHBB", self.indexes.intern(bytes(indexes)), op["sched_class"], op["defs"], op["size"])
        )


def memory_families(facts: Facts, out: Output) -> None:
    buffers, images = out.table("buffers", "BufferInfo", 6), out.table("images", "ImageInfo", 8)
    bases = {}
    for number, op in enumerate(facts["opcodes"]):
        if op["buffer"]:
            buffers.append(ids([number, *op["buffer"]]))
        if op["image"]:
            base, *sizes, fields = op["image"]
            images.append(ids([number, base]) + bytes(sizes))
            bases[base] = bytes(fields)
    out.table("image_bases", "ImageBase", 16).append(b"".join(bases.get(n, bytes(16)) for n in range(max(bases) + 1)))
    out.table("image_dims", "ImageDim", 4).append(b"".join(map(bytes, facts["image_dims"])))
