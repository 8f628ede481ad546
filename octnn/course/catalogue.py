"""The course's 35 graded functions, in the course's order, and some of those that it supplies."""

from collections.abc import Sequence
from dataclasses import replace

from octnn.course import makers, meaning
from octnn.course.entries import CourseFunction, Declared, Variable


def scalar(name: str) -> Variable:
    return Variable(name, ())


def count(name: str) -> Variable:
    return Variable(name, (), "count")


def column(name: str, rows: int | str) -> Variable:
    return Variable(name, (rows, 1))


X = Variable("X", ("m", "n"))
Y_REAL = column("y", "m")
Y_BINARY = replace(Y_REAL, kind="binary")
Y_LABELS = replace(Y_REAL, kind="labels", highest="num_labels")
XVAL = Variable("Xval", ("m_val", "n"))
YVAL = column("yval", "m_val")
THETA = column("theta", "n")
LAMBDA = scalar("lambda")
COST = scalar("J")
PREDICTED = Variable("p", ("m", 1), "labels", "K")
CENTROIDS = Variable("centroids", ("K", "n"))
ASSIGNED = Variable("idx", ("m", 1), "indices", "K")
BASIS = Variable("U", ("n", "n"))
WORDS = Variable("word_indices", ("words", 1), "indices", makers.VOCABULARY_SIZE)
DESCENT_PARAMETERS = X, Y_REAL, THETA, scalar("alpha"), count("num_iters")
DESCENT_OUTPUTS = THETA, column("J_history", "num_iters")
LOGISTIC_GRADIENT = replace(THETA, name="grad", bias=lambda case: meaning.first_entry(case[0].size))
LINEAR_GRADIENT = replace(THETA, name="grad", bias=lambda case: meaning.first_entry(case[2].size))
NN_PARAMS = Variable(
    "nn_params",
    ("hidden_layer_size*(input_layer_size+1)+num_labels*(hidden_layer_size+1)", 1),
    parts=(
        Variable("Theta1", ("hidden_layer_size", "input_layer_size+1")),
        Variable("Theta2", ("num_labels", "hidden_layer_size+1")),
    ),
)
NN_GRADIENT = replace(NN_PARAMS, name="grad", bias=lambda case: meaning.network_biases(*map(int, case[1:4])))
COFI_PARAMS = Variable(
    "params",
    ("num_movies*num_features+num_users*num_features", 1),
    parts=(Variable("X", ("num_movies", "num_features")), Variable("Theta", ("num_users", "num_features"))),
)


def errors(rows: int | str) -> tuple[Variable, ...]:
    """These come after an optimiser, whose last digits are its own."""
    return tuple(Variable(name, (rows, 1), tolerance=1e-3) for name in ("error_train", "error_val"))


# fmt: off
FUNCTIONS = (
    CourseFunction("ex1", "warmUpExercise", (), (Variable("A", (5, 5)),), lambda d: (), case_count=1),
    CourseFunction("ex1", "computeCost", (X, Y_REAL, THETA), (COST,), makers.one_feature),
    CourseFunction("ex1", "gradientDescent", DESCENT_PARAMETERS, DESCENT_OUTPUTS,
                   lambda d: makers.one_feature(d) + makers.descent_settings(d)),
    CourseFunction("ex1", "featureNormalize", (X,),
                   (replace(X, name="X_norm"), Variable("mu", (1, "n")), Variable("sigma", (1, "n"))),
                   makers.features),
    CourseFunction("ex1", "computeCostMulti", (X, Y_REAL, THETA), (COST,), makers.linear),
    CourseFunction("ex1", "gradientDescentMulti", DESCENT_PARAMETERS, DESCENT_OUTPUTS,
                   lambda d: makers.linear(d) + makers.descent_settings(d)),
    CourseFunction("ex1", "normalEqn", (X, Y_REAL), (THETA,), lambda d: makers.linear(d)[:2]),

    CourseFunction("ex2", "sigmoid", (Variable("z", None),), (Variable("g", None),),
                   makers.any_shape, case_count=4),
    CourseFunction("ex2", "costFunction", (THETA, X, Y_BINARY), (COST, LOGISTIC_GRADIENT), makers.logistic),
    CourseFunction("ex2", "predict", (THETA, X), (replace(Y_BINARY, name="p"),), makers.logistic_scores),
    CourseFunction("ex2", "costFunctionReg", (THETA, X, Y_BINARY, LAMBDA), (COST, LOGISTIC_GRADIENT),
                   lambda d: (*makers.logistic(d), d.positive())),

    CourseFunction("ex3", "lrCostFunction", (THETA, X, Y_BINARY, LAMBDA), (COST, LOGISTIC_GRADIENT),
                   lambda d: (*makers.logistic(d), d.positive())),
    CourseFunction("ex3", "oneVsAll", (X, Y_LABELS, count("num_labels"), LAMBDA),
                   (Variable("all_theta", ("num_labels", "n+1"),
                             objective=meaning.one_vs_all_cost, tolerance=1e-4),),
                   makers.one_vs_all, case_count=2),
    CourseFunction("ex3", "predictOneVsAll", (Variable("all_theta", ("K", "n+1")), X), (PREDICTED,),
                   makers.class_scores),
    CourseFunction("ex3", "predict", (Variable("Theta1", ("h", "n+1")), Variable("Theta2", ("K", "h+1")), X),
                   (PREDICTED,), makers.network_scores),

    CourseFunction("ex4", "sigmoidGradient", (Variable("z", None),), (Variable("g", None),),
                   makers.any_shape, case_count=4),
    CourseFunction("ex4", "randInitializeWeights", (count("L_in"), count("L_out")),
                   (Variable("W", ("L_out", "L_in+1")),), lambda d: (d.m + d.n + 4, d.K + 4),
                   random=True, properties=meaning.initial_weights),
    CourseFunction("ex4", "nnCostFunction",
                   (NN_PARAMS, count("input_layer_size"), count("hidden_layer_size"), count("num_labels"),
                    Variable("X", ("m", "input_layer_size")), Y_LABELS, LAMBDA),
                   (COST, NN_GRADIENT), makers.network),

    CourseFunction("ex5", "linearRegCostFunction", (X, Y_REAL, THETA, LAMBDA), (COST, LINEAR_GRADIENT),
                   lambda d: (*makers.linear(d), d.positive())),
    CourseFunction("ex5", "learningCurve", (X, Y_REAL, XVAL, YVAL, LAMBDA), errors("m"),
                   lambda d: (*makers.training_and_validation(d), d.positive()), case_count=2),
    CourseFunction("ex5", "polyFeatures", (column("X", "m"), count("p")), (Variable("X_poly", ("m", "p")),),
                   lambda d: (d.real(d.m), d.K)),
    CourseFunction("ex5", "validationCurve", (X, Y_REAL, XVAL, YVAL), (column("lambda_vec", 10), *errors(10)),
                   makers.training_and_validation, case_count=2),

    CourseFunction("ex6", "gaussianKernel", (column("x1", "n"), column("x2", "n"), scalar("sigma")),
                   (scalar("sim"),), makers.kernel),
    CourseFunction("ex6", "dataset3Params", (X, Y_BINARY, XVAL, replace(YVAL, kind="binary")),
                   (scalar("C"), scalar("sigma")), makers.chequered_classes,
                   case_count=1, random=True, properties=meaning.svm_settings),
    CourseFunction("ex6", "processEmail", (Variable("email_contents", (1, "characters"), "text"),), (WORDS,),
                   makers.email, case_count=2),
    CourseFunction("ex6", "emailFeatures", (WORDS,), (Variable("x", (makers.VOCABULARY_SIZE, 1), "binary"),),
                   makers.word_indices),

    CourseFunction("ex7", "findClosestCentroids", (X, CENTROIDS), (ASSIGNED,), makers.centroids),
    CourseFunction("ex7", "computeCentroids", (X, ASSIGNED, count("K")), (CENTROIDS,), makers.clusters),
    CourseFunction("ex7", "kMeansInitCentroids", (X, count("K")), (CENTROIDS,), makers.centroid_choice,
                   random=True, properties=meaning.initial_centroids),
    CourseFunction("ex7", "pca", (X,), (replace(BASIS, sign_free=True), Variable("S", ("n", "n"))),
                   lambda d: (d.real(d.m, d.n + 1),)),
    CourseFunction("ex7", "projectData", (X, BASIS, count("K")), (Variable("Z", ("m", "K")),),
                   makers.projection),
    CourseFunction("ex7", "recoverData", (Variable("Z", ("m", "K")), BASIS, count("K")),
                   (replace(X, name="X_rec"),), makers.recovery),

    CourseFunction("ex8", "estimateGaussian", (X,), (column("mu", "n"), column("sigma2", "n")),
                   makers.features),
    CourseFunction("ex8", "selectThreshold", (replace(Y_BINARY, name="yval"), column("pval", "m")),
                   (scalar("bestEpsilon"), scalar("bestF1")), makers.anomalies),
    CourseFunction("ex8", "cofiCostFunc",
                   (COFI_PARAMS, Variable("Y", ("num_movies", "num_users")),
                    Variable("R", ("num_movies", "num_users"), "binary"),
                    count("num_users"), count("num_movies"), count("num_features"), LAMBDA),
                   (COST, replace(COFI_PARAMS, name="grad")), makers.ratings),
)

# Functions that come with the exercises, and whose loops take much of a script's time.
SUPPLIED = (
    Declared("ex3", "displayData", (X, scalar("example_width"))),
    Declared("ex4", "computeNumericalGradient", (Variable("J", (), "function"), THETA)),
    Declared("ex6", "svmTrain", (X, replace(Y_REAL, name="Y"), scalar("C"),
                                 Variable("kernelFunction", (), "function"),
                                 scalar("tol"), scalar("max_passes"))),
    Declared("ex7", "runkMeans", (X, replace(CENTROIDS, name="initial_centroids"), count("max_iters"),
                                  scalar("plot_progress"))),
    Declared("ex8", "normalizeRatings", (replace(X, name="Y"), replace(X, name="R"))),
)
# fmt: on


def find(name: str, parameters: Sequence[str]) -> CourseFunction | None:
    """The graded function with this signature."""
    return next((function for function in FUNCTIONS if function.matches(name, parameters)), None)
