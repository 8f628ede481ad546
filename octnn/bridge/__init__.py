"""Finding, installing and calling real Octave."""

FOLDER_PREFIX = "octnn-bridge-"  # of each session's temporary folder
