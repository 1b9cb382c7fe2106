import subprocess
import sys

from ._run import binary

sys.exit(subprocess.call([binary(), *sys.argv[1:]]))
