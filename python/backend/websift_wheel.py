"""Builds wheels that carry the websift binary.

pip calls build_wheel, which compiles the binary with Go. A release runs this file on binaries that it has already built:

    python3 websift_wheel.py BINARY GOOS GOARCH VERSION FOLDER
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
REPOSITORY = PROJECT.parent

# The binary is static, so one Linux wheel serves glibc and musl.
PLATFORMS = {
    ("linux", "amd64"): "manylinux2014_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux2014_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}

METADATA = """\
Metadata-Version: 2.4
Name: websift
Version: {version}
Summary: Turn web pages into structured data, with no scraper to write
Requires-Python: >=3.9
License-File: LICENSE
Classifier: Typing :: Typed
"""


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "websift.exe" if os.name == "nt" else "websift")
        try:
            subprocess.run(["go", "build", "-ldflags=-s -w", "-o", str(binary), "./cmd/websift"], cwd=REPOSITORY, check=True)
        except FileNotFoundError:
            raise SystemExit("websift is built with Go, which is not on the PATH: see https://go.dev/dl/") from None
        platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        return write_wheel(binary, platform, "0.dev0", Path(wheel_directory))


def write_wheel(binary: Path, platform: str, version: str, folder: Path) -> str:
    info = f"websift-{version}.dist-info"
    script = f"websift-{version}.data/scripts/{binary.name}"
    tags = "".join(f"Tag: py3-none-{one}\n" for one in platform.split("."))
    files = {f"websift/{path.name}": path.read_bytes() for path in sorted((PROJECT / "websift").iterdir()) if path.is_file()}
    files[script] = binary.read_bytes()
    files[f"{info}/licenses/LICENSE"] = (REPOSITORY / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = METADATA.format(version=version).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: websift\nRoot-Is-Purelib: false\n{tags}".encode()
    record = "".join(f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    name = f"websift-{version}-py3-none-{platform}.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / name, "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path == script else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def python_version(tag: str) -> str:
    """1.2.0-rc1 is 1.2.0rc1, and any other suffix makes a development version."""
    release, _, suffix = tag.removeprefix("v").partition("-")
    if not suffix or re.fullmatch(r"rc\.?\d+", suffix):
        return release + suffix.replace(".", "")
    return f"{release}.dev0"


if __name__ == "__main__":
    built, system, architecture, tag, destination = sys.argv[1:]
    print(write_wheel(Path(built), PLATFORMS[system, architecture], python_version(tag), Path(destination)))
