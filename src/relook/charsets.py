"""Tell which encoding a text file was saved in."""

# Windows code pages for other languages are left out. Short texts fit them equally well, so with them in the list
# a Western file is often misread: "£12" as "Ł12", and "Piña" as "Pińa".
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def encoding_of(data: bytes) -> str:
    """UTF-8 if nothing fits, so that decoding shows which bytes are wrong."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    return match.encoding if match and match.encoding != "ascii" else "utf_8"
