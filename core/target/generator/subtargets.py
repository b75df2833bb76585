"""Features, processors, encodings and scheduling models."""

import re

from output import Facts, Output, bits, camel, flags, ids, pack

# Features whose spelling makes no good identifier, or the same one as another's.
FEATURE_VARIANTS = {
    "1024-addressable-vgprs": "AddressableVgprs1024",
    "16-bit-insts": "Insts16Bit",
    "45-bit-num-records-buffer-resource": "NumRecords45BitBufferResource",
    "64-bit-literals": "Literals64Bit",
    "dumpcode": "DumpCodeLower",
}


def variant(feature: str) -> str:
    spaced = re.sub(r"^wavefrontsize", "wavefront-size", feature)
    spaced = re.sub(r"^addressablelocalmemorysize", "addressable-local-memory-size", spaced)
    spaced = spaced.replace("ldsbankcount", "lds-bank-count").replace("cumode", "cu-mode")
    return FEATURE_VARIANTS.get(feature, camel(spaced))


def emit(facts: Facts, out: Output) -> None:
    implies = {feature["name"]: feature["implies"] for feature in facts["features"]}
    numbers = {name: number for number, name in enumerate(implies)}
    assert list(implies) == sorted(implies), "lookup by name is a binary search"
    out.enum("feature", "Feature", "A subtarget feature.", [(variant(name), name) for name in implies])
    words = (len(numbers) + 63) // 64
    out.constant("FEATURE_WORDS", "usize", words)

    def closure(names: list[str]) -> set[str]:
        return set(names).union(*(closure(implies[name]) for name in names))

    def feature_set(names: list[str]) -> bytes:
        return bits(numbers[name] for name in closure(names)).to_bytes(8 * words, "little")

    out.table("implied_features", "features::FeatureSet", 8 * words).append(b"".join(feature_set([n]) for n in implies))
    cpus, models = out.table("cpus", "subtarget::Cpu", 8 * words + 8), Models(out)
    for cpu in facts["cpus"]:
        cpus.append(feature_set(cpu["implies"]) + ids([*cpu["version"], models.add(cpu["model"])]))
    out.name_table("cpu", [cpu["name"] for cpu in facts["cpus"]])

    encodings, modes = facts["encodings"], facts["mode_classes"]
    by_features(out, "encoding", encodings["features"], [table for row in encodings["tables"] for table in row])
    by_features(out, "mode", modes["features"], modes["tables"])
    out.constant("DATA_LAYOUT", "&str", f'"{facts["data_layout"]}"')
    for key in ("operand_flags", "memory_flags", "target_indexes"):
        entries = ", ".join(f'({value}, "{name}")' for value, name in facts[key])
        out.constant(key.upper(), "&[(u16, &str)]", f"&[{entries}]")


def by_features(out: Output, kind: str, features: list[str], tables: list[list[int]]) -> None:
    """Tables of ids, one for each on/off combination of the features."""
    out.constant(
        f"{kind.upper()}_FEATURES", "&[Feature]", f"&[{', '.join('Feature::' + variant(f) for f in features)}]"
    )
    spans, entries = out.table(f"{kind}_spans", "blob::Span", 8), out.table(f"{kind}_entries", "u16", 2)
    for table in tables:
        spans.append(entries.span(ids(table)))


class Models:
    """Interns scheduling models."""

    def __init__(self, out: Output) -> None:
        self.out = out
        self.names: dict[str, bytes] = {}
        self.rows = out.table("sched_models", "SchedModel", 40)
        self.resources = out.table("sched_resources", "Resource", 16)
        self.classes = out.table("sched_classes", "SchedClass", 28)
        self.latencies = out.table("write_latencies", "WriteLatency", 4)
        self.uses = out.table("resource_uses", "ResourceUse", 6)
        self.advances = out.table("read_advances", "ReadAdvance", 6)

    def add(self, model: Facts) -> int:
        resources = b"".join(self.resource(*resource) for resource in model["resources"])
        classes = b"".join(map(self.sched_class, model["classes"]))
        return self.rows.intern(
            self.resources.span(resources) + self.classes.span(classes) + pack("i", model["numbers"])
        )

    def resource(self, name: str, units: int, buffer_size: int) -> bytes:
        if name not in self.names:
            self.names[name] = self.out.text(name)
        return self.names[name] + pack("i", [units, buffer_size])

    def sched_class(self, entry: Facts) -> bytes:
        lists = [(self.latencies, "latencies"), (self.uses, "uses"), (self.advances, "advances")]
        spans = b"".join(table.span(b"".join(map(ids, entry[key]))) for table, key in lists)
        return spans + ids([entry["micro_ops"], flags(entry["flags"])])


def samples(facts: Facts) -> str:
    """LLVM's answers for sample subtargets, each list folded to the digest that tests/subtargets.rs computes."""
    lines = [
        "# Generated: triple, CPU, features, digests of LLVM's features, sizes, SGPR, VGPR, group and opcode answers."
    ]
    for sample in facts["samples"]:
        digests = []
        for answers in sample["answers"]:
            digest = 0
            for answer in answers:
                digest = (digest * 1000003 + answer) % (1 << 32)
            digests.append(f"{digest:08x}")
        lines.append("\t".join(sample["target"] + digests))
    return "\n".join(lines) + "\n"
