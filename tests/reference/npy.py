"""Saves arrays in which row r of 9 holds 10 r + 1 onwards, as NumPy does. usage: npy.py FOLDER"""

import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
rows = 10 * np.arange(9)[:, None, None] + np.arange(1, 7).reshape(3, 2)
np.save(folder / "single.npy", rows.astype(np.float32))
np.save(folder / "double.npy", rows.reshape(9, 6).astype(np.float64))
np.save(folder / "fortran.npy", np.asfortranarray(rows.astype(np.float32)))
# For a game of 30 lines.
shapes = {"turned": (6, 30), "turned-wide": (768, 31), "by-frame": (900, 6), "crops-last": (30, 768, 3)}
for name, shape in shapes.items():
    np.save(folder / f"{name}.npy", np.ones(shape, np.float32))
