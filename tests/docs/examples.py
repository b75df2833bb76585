#!/usr/bin/env python3
"""Runs the sh, python and js blocks of some pages against a real daemon, in a folder outside the checkout.

A block whose fence says `norun` after its language is left out.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_URL = "http://127.0.0.1:7411"
INTERPRETERS = {"sh": (["bash", "-euo", "pipefail"], ".sh"), "python": (["python"], ".py"), "js": (["node"], ".mjs")}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pages", nargs="+", type=Path)
parser.add_argument("--modules", type=Path, help="the folder whose node_modules has the client")
options = parser.parse_args()

binary = Path(os.environ["MIRD"])
environment = {**os.environ, "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
environment["NODE_OPTIONS"] = "--experimental-websocket"
with (
    tempfile.TemporaryDirectory(dir=options.modules) as folder,
    subprocess.Popen([binary, "serve", "--listen", "127.0.0.1:0", "--log", "off"], stdout=subprocess.PIPE) as daemon,
):
    try:
        url = daemon.stdout.readline().split()[-1].decode()
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        for page in options.pages:
            blocks = re.findall(r"^```(sh|python|js)\n(.*?)^```", page.read_text(), re.M | re.S)
            assert blocks, f"{page} has no example"
            for language, code in blocks:
                command, suffix = INTERPRETERS[language]
                script = Path(folder, "example").with_suffix(suffix)
                script.write_text(code.replace(DEFAULT_URL, url))
                subprocess.run([*command, script], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
            print(f"{page}: {len(blocks)} examples ran")
    finally:
        daemon.kill()
