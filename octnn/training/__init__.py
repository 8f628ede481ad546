"""The fast trainer and its model. It minimises the cost in `lecture/`, by the same equations."""
