"""The method behind `fminunc`, which visits the points that Octave's visits."""
