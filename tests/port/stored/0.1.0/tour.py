import matplotlib.pyplot as plt
import numpy as np
from computeCost import computeCost

from octnn import runtime as rt
from octnn.runtime import plotting

x = np.arange(1, 5)
X = np.column_stack([np.ones(4), x])
y = 2 * x + 1
theta = rt.fminunc(lambda t: computeCost(X, y, t), np.array([0, 0]), rt.optimset("MaxIter", 100))
s = rt.assign_path(None, rt.index(theta, 2), ".fits", [1], (2,))
rt.fprintf("%.3f %.3f\n", rt.content(rt.field(s, "fits"), 1))
plotting.newplot()
plt.plot(x, y, "rx")
plotting.set_hold(True)
plotting.newplot(keep=True)
plt.plot(*plotting.series(x, rt.mtimes(X, theta)))
plt.legend(plotting.drawn(2), ["data", "fit"])
plt.axis("tight")
plotting.set_hold(False)
plt.figure()
plotting.newplot("3d")
plt.gca().plot_surface(*plotting.surface(x, x, np.outer(x.astype(float), x)), cmap=plt.get_cmap())
plotting.newplot("3d", keep=True)
plt.gca().view_init(20, -60)
plt.xlabel("$\\theta_0$")
plt.figure()
plt.subplot(1, 2, 1)
plotting.newplot()
plt.contour(*plotting.surface(x, x, np.outer(x.astype(float), x)), levels=[2, 4])
plotting.newplot()
plt.scatter(x, y, s=10, c=plotting.point_colours(y, x))
plt.subplot(1, 2, 2)
plotting.set_colormap("gray")
plotting.newplot()
plt.imshow(X, aspect="auto", extent=plotting.extent(X))
plt.axis("image")
plt.axis("off")
plotting.redraw()
rt.pause()
plotting.close_figures("all")
