"""Names for files and folders that every system can hold."""

import re

# Windows takes these for devices, in any case and whatever their suffix.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


def plain_name(words: str, longest: int, kind: str) -> str:
    """Words joined by hyphens. `kind` is added to a device's name, and stands for an empty one."""
    name = "-".join(re.findall(r"\w+", words))[:longest].strip("-")
    return f"{name}-{kind}" if _DEVICE.fullmatch(name) else name or kind
