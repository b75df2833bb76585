"""Generic and AMDGPU intrinsics."""

from output import Facts, Output, bits, flags, ids, pack

# In the order of the flag methods in src/intrinsic.rs, after the three that dump.cpp gives.
ATTRIBUTES = ["convergent", "willreturn", "nounwind", "noreturn", "speculatable", "nosync", "noduplicate", "nomerge"]


def emit(facts: Facts, out: Output) -> None:
    rows, texts = out.table("intrinsics", "intrinsics::Row", 32), out.table("parameter_attributes", "blob::Span", 8)
    known: dict[str, bytes] = {}

    def text(attributes: str) -> bytes:
        if attributes not in known:
            known[attributes] = out.text(attributes)
        return known[attributes]

    for entry in facts["intrinsics"]:
        parameters = list(entry["parameters"])
        while parameters and not parameters[-1]:
            parameters.pop()
        properties = entry["flags"] + [name in entry["attributes"].split() for name in ATTRIBUTES]
        rows.append(
            text(entry["attributes"])
            + text(entry["result"])
            + texts.span(b"".join(map(text, parameters)))
            + pack("I", [bits(n for n, attributes in enumerate(parameters) if "immarg" in attributes.split())])
            + ids([flags(properties), sum(access << 2 * n for n, access in enumerate(entry["memory"]))])
        )
    names = [entry["name"] for entry in facts["intrinsics"]]
    out.name_table("intrinsic", names)
    constants = ((n, name.removeprefix("llvm.").replace(".", "_").upper()) for n, name in enumerate(names))
    out.id_constants(
        "intrinsic", "Intrinsic", ((n, name) for n, name in constants if not name.startswith("AMDGCN_IMAGE_"))
    )
