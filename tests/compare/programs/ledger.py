import time

import numpy as np

started = time.time()
names = ["rent", "food", "bus"]
amounts = np.array([700, 212.5, 48])
items = [{"name": names[k], "share": amounts[k] / amounts.sum()} for k in range(3)]
report = {"total": amounts.sum() * 12, "parts": [amounts[:2] + 5, "monthly"]}
report["timing"] = [len(names), time.time() - started]
for first in range(3):
    if amounts[first] < 300:
        break
print(f"Spent {report['total'] / 52:.2f} on {3} items")
print("over budget" if report["total"] > 9000 else "within budget")
with open("ledger.txt", "w") as fid:
    for k in range(3):
        fid.write(f"{names[k]} {amounts[k] * 1.2:.1f}\n")
