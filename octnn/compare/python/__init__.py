"""The Python side: users' code, run and watched in a process of its own."""
