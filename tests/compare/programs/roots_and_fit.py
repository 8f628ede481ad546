import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq

model = {"floor": np.array([0.5, 1e-9])}
root = brentq(lambda x: x**3 - 5, 0, 4)
area = quad(lambda t: np.exp(-t * 2), 0, root)[0]
x = np.arange(1, 7)
y = x * 1.5 + np.cos(x)
model["w"] = np.polyfit(x, y, 1)[::-1]
mixed = np.array([root * 3, 2e-8, area + 1])
print(f"root {root - 1:.4f}, slope {model['w'][1] * 10:.3f}, points {6}")
np.savetxt("fit.csv", np.column_stack([x, model["w"][0] + model["w"][1] * x, x / 4]), delimiter=",")
