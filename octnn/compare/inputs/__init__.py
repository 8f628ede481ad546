"""Where cases come from: given by the user, or found by a search that starts from the code.

given      from the user, or from the catalogue
slots      what is known of each input, and of each field in one
uses       a walk through the code, which gathers that and ties sizes together (`equations`)
hints      what the translator makes of the parameters
layouts    the likeliest choices of a form for each input
pilots     the first cases that Octave accepts
invention  which layout is the ordinary one, and its cases (`values`)
steering   cases at ties and thresholds, for code that rounds, compares or orders
examples   cases from callers, tests and help text
search     `changes` to cases, tried on both sides (`trying`) and kept if they run new lines
redrawing  cases like a given one, with other values and sizes, for the proof of a patch
shrinking  a smaller input that shows a difference
"""
