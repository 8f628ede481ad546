"""A trained network, and the MAT-file that stores it."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from octnn import files
from octnn.errors import InputError
from octnn.lecture import arguments
from octnn.lecture.network import predict
from octnn.lecture.unrolling import roll, theta_shapes, unrolled

FORMAT = "octnn model"
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Model:
    """What `train` gives. `thetaVec` suits `costFunction` and `predict` on X as it was given.

    `labels` is sorted: output unit k stands for the k-th, and a lone output unit for the second of two.
    Training minimised `costFunction` with `lambda_` on X / `feature_scales`, which are then in `thetaVec`.
    `costs` holds the cost at the start and after each iteration; `info` and `message` are `fminunc`'s.
    """

    thetaVec: np.ndarray = field(repr=False)
    layers: list[int]
    labels: np.ndarray
    lambda_: float
    feature_scales: np.ndarray = field(repr=False)
    costs: np.ndarray = field(repr=False)
    info: int
    message: str
    feature_names: tuple[str, ...] = ()

    @property
    def cost(self) -> float:
        return float(self.costs[-1])

    @property
    def Thetas(self) -> list[np.ndarray]:
        return roll(self.thetaVec, theta_shapes(self.layers))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label of each row of X."""
        return self.labels[predict(self.thetaVec, self.layers, X) - (self.layers[-1] > 1)]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a MAT-file. In Octave, `predictLabels(load(path), X)` gives this model's labels."""
        words = self.labels.dtype.kind == "U"
        files.save(
            path,
            modelFormat=FORMAT,
            formatVersion=FORMAT_VERSION,
            thetaVec=self.thetaVec,
            layers=np.array([self.layers], float),
            labels=self.labels.astype(object) if words else _as_double_if_exact(self.labels),
            labelType="str" if words else self.labels.dtype.name,
            featureNames=np.array([self.feature_names], object),
            featureScales=self.feature_scales[None],
            costs=self.costs,
            trainingInfo=self.info,
            trainingMessage=self.message,
            **{"lambda": self.lambda_},
            **{f"Theta{layer}": Theta for layer, Theta in enumerate(self.Thetas, start=1)},
        )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        """Open a file that `save` wrote, in this release or an earlier one."""
        stored = files.load(path)
        if not isinstance(stored, dict) or str(stored.get("modelFormat")) != FORMAT:
            raise InputError("this is not a model that octnn saved: make one with `octnn train`", path)
        try:
            return cls._from_variables(stored)
        except KeyError as missing:
            raise InputError(f"the model is damaged: it has no variable {missing}", path) from None
        except _NewerFormat as error:
            raise InputError(error.cause, path) from None
        except (TypeError, ValueError) as error:
            raise InputError(f"the model is damaged: {error}", path) from None

    @classmethod
    def _from_variables(cls, stored: dict[str, Any]) -> "Model":
        if (version := float(stored["formatVersion"])) > FORMAT_VERSION:
            raise _NewerFormat(f"the model has format {version:g}, which needs a newer octnn")
        layers = arguments.layer_sizes(stored["layers"])
        thetaVec = unrolled(stored["thetaVec"], theta_shapes(layers))
        arguments.require_finite(thetaVec, "thetaVec")
        labels = np.ravel(stored["labels"]).astype(stored["labelType"])
        if len(labels) != max(layers[-1], 2):
            raise InputError(f"it has {len(labels)} labels for {layers[-1]} output units")
        return cls(
            thetaVec,
            layers,
            labels,
            float(stored["lambda"]),
            np.ravel(stored["featureScales"]),
            np.ravel(stored["costs"]),
            int(stored["trainingInfo"]),
            str(stored["trainingMessage"]),
            arguments.column_names(np.ravel(stored["featureNames"]), layers[0]),
        )


class _NewerFormat(InputError):
    pass


def _as_double_if_exact(labels: np.ndarray) -> np.ndarray:
    """In Octave, sums with an integer class round and saturate."""
    doubles = labels.astype(float)
    return doubles if doubles.tolist() == labels.tolist() else labels
