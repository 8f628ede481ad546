"""The exercises: their texts and solutions, the learner's workspace, and the grader."""
