"""The conventions that `--allow` accepts: for each, the kind of its finding, and what it means."""

CONVENTIONS = {
    "row-major": ("reshape-order", "matrices are unrolled row by row"),
    "labels-from-0": ("label-base", "labels and indices count from 0"),
    "one-hot": ("one-hot-labels", "labels are passed as one-hot rows"),
    "reordered-arguments": ("argument-order", "the arguments are passed in another order"),
    "2d-vectors": ("vector-broadcast", "vectors are passed as 2-D rows or columns, not as 1-D arrays"),
    "np-matrix": ("elementwise-product", "arrays are passed as np.matrix"),
    "diagonal-as-vector": ("shape", "a diagonal matrix is returned as its diagonal"),
    "fewer-outputs": ("missing-output", "what Python does not return or leave is not compared"),
}
