"""What `%load_ext octnn` adds to IPython and Jupyter."""
