"""Puts the binary in the wheel: the one that `make dist` built, or else one built here with Go."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[2]

# The binary is static, so one wheel serves glibc and musl.
TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


def output(*command: str) -> str:
    if not shutil.which(command[0]):
        raise SystemExit(
            f"Building callpact from source needs `{command[0]}` on the PATH. "
            "Install that, or install a wheel from `make dist`."
        )
    environment = {**os.environ, "CGO_ENABLED": "0"}
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True).strip()


def release() -> str:
    if given := os.environ.get("VERSION_OF_CALLPACT"):
        return given
    return output("git", "describe", "--tags", "--always") if (ROOT / ".git").exists() else "devel"


def package_version() -> str:
    if numbered := re.fullmatch(r"v?(\d+\.\d+\.\d+)", name := release()):
        return numbered[1]
    return "0.0.0+g" + re.sub(r"[^0-9A-Za-z]+", ".", name).strip(".")


class BinaryHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        folder = os.environ.get("CALLPACT_BUILT") or self.build()
        platform = os.environ.get("CALLPACT_PLATFORM") or "/".join(
            output("go", "env", "GOOS", "GOARCH").split()
        )
        name = "callpact.exe" if platform.startswith("windows/") else "callpact"
        build_data["shared_scripts"] = {str(Path(folder, name)): name}
        build_data["pure_python"] = False
        if platform in TAGS:
            build_data["tag"] = f"py3-none-{TAGS[platform]}"
        elif "CALLPACT_PLATFORM" in os.environ:
            raise SystemExit(f"No wheel tag is known for {platform}; add one to {__file__}.")
        else:
            build_data["infer_tag"] = True

    def build(self) -> str:
        stamp = f"github.com/callpact/callpact/internal/base/version.release={release()}"
        flags = ["-trimpath", "-buildvcs=false", f"-ldflags=-s -w -X {stamp}"]
        output("go", "build", *flags, "-o", self.scratch.name, "./cmd/callpact")
        return self.scratch.name
