function message = __octnn_post__ (message)
  % Leave a message for Python in the middle of a request, and wait for its answer. See bridge/mailbox.py.
  % Nothing stays open, as the user's code may call fclose ("all").
  home = __octnn_state__ ("home");
  builtin ("fflush", 1);
  builtin ("save", "-v6", [home "/to-python.part"], "message");
  builtin ("rename", [home "/to-python.part"], [home "/to-python.mat"]);
  bell = builtin ("fopen", [home "/octave-bell"], "r");
  if (bell >= 0)
    ringer = builtin ("fopen", [home "/python-bell"], "w");
    builtin ("fputs", ringer, "mail\n");
    builtin ("fclose", ringer);
    builtin ("fread", bell, 1);
    builtin ("fclose", bell);
  else
    started = builtin ("tic");
    while (builtin ("isempty", builtin ("stat", [home "/to-octave.mat"])))
      builtin ("pause", builtin ("min", 0.02, 1e-4 + builtin ("toc", started) / 10));
    end
  end
  message = builtin ("load", [home "/to-octave.mat"]);
  builtin ("unlink", [home "/to-octave.mat"]);
end
