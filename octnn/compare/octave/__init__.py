"""The Octave side: users' code, run and watched through the bridge."""
