function __octnn_serve__ ()
  % Answer request.mat with reply.mat. The user's folders are in reach only in between, and there
  % all calls go through builtin, so that a user's length.m or numel.m cannot break the bridge.
  home = pwd ();
  plain_path = path ();
  request = load ("request.mat");
  if (request.fresh)
    clear -functions;
    clear -global;
    format ();
  end
  __octnn_state__ ("answers_prompts", request.answers_prompts);

  for folder = request.path
    builtin ("addpath", folder{1});
  end
  builtin ("cd", request.folder);
  printed = builtin ("evalc", "reply = __octnn_attempt__ (request.name, request.arguments, request.nout);");
  builtin ("cd", home);
  for folder = request.path
    builtin ("rmpath", folder{1});
  end
  used_path = builtin ("path");
  reply.added = {};
  if (! builtin ("strcmp", used_path, plain_path))
    builtin ("path", plain_path);
    reply.added = setdiff (strsplit (used_path, pathsep ()), strsplit (plain_path, pathsep ()), "stable");
  end
  more off;

  reply.printed = printed;
  reply = __octnn_storable__ (reply);
  save ("-v6", "reply.part", "reply");
  rename ("reply.part", "reply.mat");
end
