import os
from importlib import metadata
from pathlib import Path

NAME = "callpact.exe" if os.name == "nt" else "callpact"


def binary() -> str:
    """Returns the path of this package's own callpact, whatever is on the PATH."""
    if chosen := os.environ.get("CALLPACT_BINARY"):
        return chosen
    site = Path(__file__).parent.parent
    # `pip install --target` moves scripts to bin, and leaves its record of them wrong.
    places = [site / "bin" / NAME]
    for installed in metadata.distributions(name="callpact", path=[str(site)]):
        places += [Path(file.locate()) for file in installed.files or [] if file.name == NAME]
    for place in places:
        if place.is_file():
            return str(place.resolve())
    raise FileNotFoundError(
        "the callpact package lacks its binary; install the wheel again, or set CALLPACT_BINARY"
    )
