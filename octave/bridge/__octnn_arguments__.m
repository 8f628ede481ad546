function variables = __octnn_arguments__ (code, given)
  % The variables that some assignments make, in a form that can be sent back as arguments.
  variables = __octnn_recipe__ (__octnn_run__ (code, given));
end
