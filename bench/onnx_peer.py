"""Prints each line's probabilities with ONNX Runtime alone, and no PyTorch. usage: onnx_peer.py MODEL INPUTS THREADS"""

import pickle
import sys
from pathlib import Path

import onnxruntime

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(sys.argv[3])
session = onnxruntime.InferenceSession(sys.argv[1], options)
print("TRUE", "FALSE", "NEUTRAL", sep="\t")
for inputs in pickle.loads(Path(sys.argv[2]).read_bytes()):
    for probabilities in session.run(["probabilities"], inputs)[0].tolist():
        print(*(f"{p:.6f}" for p in probabilities), sep="\t")
