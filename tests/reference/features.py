"""Saves the rows [1, -2], [0.5, 0] and [3, 4] in the ways that people do. usage: features.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
import pandas
import torch
from safetensors.torch import save_file

folder = Path(sys.argv[1])
rows = np.array([[1, -2], [0.5, 0], [3, 4]])
frame = pandas.DataFrame(rows, columns=["x", "y"])
frame.to_csv(folder / "indexed.csv")
frame.to_csv(folder / "european.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig", lineterminator="\r\n")
frame.to_csv(folder / "tabs.csv", sep="\t", index=False, encoding="utf-16")
pandas.DataFrame(rows).to_csv(folder / "numbered.csv", index=False)
np.savetxt(folder / "bare.csv", rows, delimiter=",")
np.savetxt(folder / "spaces.csv", rows, header="x y")
np.savetxt(folder / "headed.csv", rows, delimiter=",", header="x,y")
np.save(folder / "half.npy", rows.astype(np.float16))
np.save(folder / "fortran.npy", np.asfortranarray(rows))
save_file({"anything": torch.tensor(rows, dtype=torch.bfloat16)}, folder / "bfloat.safetensors")
save_file({"x": torch.tensor(rows), "times": torch.tensor([1.0, 11.0, 21.0])}, folder / "timed.safetensors")
