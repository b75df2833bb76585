"""Registers, their units, sub-register indexes, classes and masks."""

import re
import struct
from collections import defaultdict

from output import NONE, Facts, Output, bits, camel, flags, ids, pack

FILES = ["SGPR", "VGPR", "AGPR", "TTMP"]
NUMBERED = re.compile(r"(SGPR|VGPR|AGPR|TTMP)(\d+)(_\1\d+)*(_LO16|_HI16)?")
MAX_DWORDS = 32
BANKS = ["AGPR", "SGPR", "VCC", "VGPR"]


def emit(facts: Facts, out: Output) -> None:
    physical(facts, out, units(facts, out))
    sub_registers(facts["sub_regs"], out)
    classes(facts["classes"], out)
    masks(facts["masks"], out)
    sets = [(camel(name), name) for name in facts["pressure_sets"]]
    out.enum("pressure_set", "PressureSet", "A pool of registers whose pressure is tracked as one number.", sets)


def units(facts: Facts, out: Output) -> dict[int, int]:
    """Renumbers the units so that each register's are adjacent, and returns the new number of each."""
    place = list(range(len(facts["units"])))
    for reg in facts["regs"]:
        if reg["units"][-1] - reg["units"][0] >= len(reg["units"]):
            for unit in reg["units"]:
                place[unit] = reg["units"][0]
    order = sorted(range(len(place)), key=place.__getitem__)
    rows = out.table("units", "unit::Row", 4)
    for unit in map(facts["units"].__getitem__, order):
        (root,) = unit["roots"]
        rows.append(struct.pack("<HBB", root, unit["weight"], bits(unit["pressure_sets"])))
    out.constant("NUM_UNITS", "usize", len(order))
    return {old: new for new, old in enumerate(order)}


def physical(facts: Facts, out: Output, renumbered: dict[int, int]) -> None:
    regs, index_count = facts["regs"], len(facts["sub_regs"])
    extents, rows = out.table("reg_extents", "phys_reg::Extent", 4), out.table("regs", "phys_reg::Row", 48)
    lanes, steps = out.table("unit_lanes", "LaneMask", 8), out.table("reg_steps", "u16", 2)
    indexes = out.table("reg_sub_indexes", "SubReg", 2)
    steps.intern(ids([0] * index_count))
    extents.append(bytes(4))
    rows.append(bytes(24) + pack("i", [-1, -1]) + ids([NONE, NONE, 0, 0, 0]) + bytes([len(FILES), 0, 0, 0, 0, 0]))
    tuples: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    constants = []
    for number, reg in enumerate(regs, 1):
        own = [renumbered[unit] for unit in reg["units"]]
        assert own == list(range(own[0], own[0] + len(own))), reg["name"]
        extents.append(ids([own[0], own[-1] + 1]))
        match = NUMBERED.fullmatch(reg["name"])
        file, index = (FILES.index(match[1]), int(match[2])) if match else (len(FILES), reg["encoding"] & 0x3FF)
        if match and not match[4]:
            tuples[file, len(own) // 2][index] = number
        if not re.match(r"[AV]GPR\d|TTMP\d|SGPR\d", reg["name"]) or (match and has_constant(match, len(own) // 2)):
            constants.append((number, reg["name"].upper()))
        # Relatives are stored as differences, which most registers of one width share.
        subs = dict(zip(reg["sub_indexes"], reg["subs"], strict=False))
        size = facts["classes"][reg["minimal_class"]]["bits"] if reg["minimal_class"] >= 0 else 16 * len(own)
        rows.append(
            indexes.span(ids(reg["sub_indexes"]))
            + steps.span(ids(parent - number for parent in reg["supers"]))
            + pack("I", [steps.intern(ids(subs.get(s, number) - number for s in range(index_count)))])
            + pack("I", [lanes.intern(pack("Q", reg["lanes"]))])
            + pack("i", reg["dwarf"])
            + ids([reg["base_class"], reg["minimal_class"], reg["encoding"], index, size])
            + bytes([file, flags(reg["flags"]), reg["cost"], 0, 0, 0])
        )

    spans, members = out.table("tuple_spans", "blob::Span", 8), out.table("tuples", "PhysReg", 2)
    for file, name in enumerate(FILES):
        for dwords in range(MAX_DWORDS + 1):
            by_first = tuples[file, dwords]
            spans.append(members.span(ids(by_first.get(n, 0) for n in range(max(by_first, default=-1) + 1))))
        singles = tuples[file, 1]
        assert all(number == singles[0] + n for n, number in singles.items())
        out.constant(f"{name}S", "std::ops::Range<u16>", f"{singles[0]}..{singles[0] + len(singles)}")
    out.constant("MAX_TUPLE_DWORDS", "u32", MAX_DWORDS)
    out.constant("NUM_REGS", "usize", len(regs) + 1)
    for flavour, wave in enumerate(["wave64", "wave32"]):
        by_dwarf = {reg["dwarf"][flavour]: n for n, reg in enumerate(regs, 1) if reg["dwarf"][flavour] >= 0}
        out.table(f"dwarf_{wave}", "[u16; 2]", 4).append(b"".join(map(ids, sorted(by_dwarf.items()))))
    out.name_table("reg", ["noreg", *(reg["name"].lower() for reg in regs)])
    out.id_constants("reg", "PhysReg", constants)


def has_constant(name: re.Match[str], dwords: int) -> bool:
    """Whether a numbered register is one that calling conventions can name."""
    return (name[1] == "SGPR" and dwords in (1, 2, 4)) or (
        name[1] in ("VGPR", "TTMP") and dwords == 1 and int(name[2]) < 64
    )


def rotations(images: list[int]) -> bytes:
    """A linear map on lane masks, given by the image of each lane, as (mask, left rotation) steps."""
    masks_by_rotation: dict[int, int] = defaultdict(int)
    for lane, image in enumerate(images):
        for target in range(64):
            if image >> target & 1:
                masks_by_rotation[(target - lane) % 64] |= 1 << lane
    return b"".join(pack("Q", [mask, rotation]) for rotation, mask in masks_by_rotation.items())


def sub_registers(subs: list[Facts], out: Output) -> None:
    rows, steps = out.table("sub_regs", "sub_reg::Row", 32), out.table("lane_rotations", "[u64; 2]", 16)
    compose = out.table("sub_reg_compositions", "SubReg", 2)
    channels = [0] * (MAX_DWORDS * (MAX_DWORDS + 1))
    for number, sub in enumerate(subs):
        maps = steps.span(rotations(sub["forward"])) + steps.span(rotations(sub["reverse"]))
        rows.append(pack("Q", [sub["lanes"]]) + maps + pack("I", [sub["offset"], sub["size"]]))
        compose.append(ids(sub["compose"]))
        if number and sub["offset"] % 32 == 0 and sub["size"] % 32 == 0:
            channels[sub["size"] // 32 * MAX_DWORDS + sub["offset"] // 32] = number
    out.table("sub_reg_channels", "SubReg", 2).append(ids(channels))
    out.constant("NUM_SUB_REGS", "usize", len(subs))
    out.name_table("sub_reg", [sub["name"] for sub in subs])
    # Indexes that LLVM infers are named by listing their halves, and get no constants.
    written = ((n, sub["name"].upper()) for n, sub in enumerate(subs) if n and "hi16_sub" not in sub["name"])
    out.id_constants("sub", "SubReg", written)


def classes(all_classes: list[Facts], out: Output) -> None:
    rows, orders = out.table("classes", "reg_class::Row", 80), out.table("class_regs", "PhysReg", 2)
    words, lists = out.table("class_words", "u64", 8), out.table("class_lists", "RegClass", 2)
    containers = out.table("class_containers", "[u32; 2]", 8)
    set_words = (len(all_classes) + 63) // 64

    def class_set(members: list[int]) -> int:
        return words.intern(bits(members).to_bytes(8 * set_words, "little"))

    for entry in all_classes:
        first, last = min(entry["regs"], default=0), max(entry["regs"], default=0)
        members = bits(reg - first for reg in entry["regs"]).to_bytes(8 * ((last - first) // 64 + 1), "little")
        assert entry["pressure_sets"] == sorted(entry["pressure_sets"])
        assert entry["containers"] == sorted(entry["containers"])
        rows.append(
            pack("Q", [entry["lanes"]])
            + out.text(entry["name"])
            + orders.span(ids(entry["regs"]))
            + words.span(members)
            + lists.span(ids(entry["super_classes"]))
            + containers.span(b"".join(pack("I", [sub, class_set(wide)]) for sub, wide in entry["containers"]))
            + pack("I", [class_set(entry["sub_classes"])])
            + pack("I", [lists.intern(ids(entry["with_sub_reg"])), lists.intern(ids(entry["sub_reg_class"]))])
            + ids([first, entry["bits"], *entry["spill"], *entry["weight"]])
            + bytes([flags(entry["flags"]), entry["target_flags"], entry["priority"], entry["copy_cost"] & 0xFF])
            + bytes([bits(entry["pressure_sets"]), bits(map(BANKS.index, entry["banks"])), 0, 0])
        )
    out.constant("NUM_CLASSES", "usize", len(all_classes))
    names = [entry["name"] for entry in all_classes]
    out.name_table("class", [name.lower() for name in names])
    out.id_constants("class", "RegClass", ((n, name.upper()) for n, name in enumerate(names) if "_with_" not in name))


def masks(all_masks: list[Facts], out: Output) -> None:
    rows = out.table("masks", "[blob::Span; 2]", 16)
    words, saved = out.table("mask_words", "u32", 4), out.table("callee_saved", "PhysReg", 2)
    for mask in all_masks:
        rows.append(words.span(pack("I", mask["words"])) + saved.span(ids(mask["saved"])))
    out.name_table("mask", [mask["name"].lower() for mask in all_masks])
    out.id_constants("mask", "NamedMask", ((n, mask["name"].upper()) for n, mask in enumerate(all_masks)))
