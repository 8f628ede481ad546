"""The lecture, in its own order.

unrolling       Theta1, Theta2, ... as one thetaVec, and back
propagation     the forward pass, and the errors that flow back
cost            J and its gradient
gradient_check  that gradient against the slope of J
minimising/     fminunc
network         random first weights, and predictions
"""
