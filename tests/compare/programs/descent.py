import time

import numpy as np
from scipy.io import savemat

calls = 0
A = 1 / (np.arange(1, 6) + np.arange(1, 6)[:, None] + 0.5)
solution = np.linalg.inv(A) @ np.ones(5)
slope = 2 * np.cos(0.7) * np.sin(1e-6) / 2e-6
w = np.array([1, -2])
history = []
for step in range(1, 21):
    w = w - 0.1 * (w - [3, 4])
    calls += 2
    if step % 5 == 0:
        history.append({"step": step, "w": w})
        print(f"step {step}: cost {w @ w / 3:f} at {time.process_time():g} s")
print(w * 2)
savemat("best.mat", {"best": w + 7, "calls": calls})
