function answer = input (prompt = "", as_text = "")
  builtin ("puts", prompt);
  % Under `octnn run` someone may be there to type.
  typist = __octnn_state__ ("typist");
  if (builtin ("is_function_handle", typist) && builtin ("ischar", answer = typist ()))
    if (nargin < 2)
      answer = builtin ("evalin", "caller", ["[" answer "];"]);
    end
    return;
  end
  % A script that runs unattended gets Enter, or q where its prompt offers that.
  if (! (__octnn_state__ ("answers_prompts") && nargin == 2))
    error ("octnn:waits", "input() waits for someone to type, and this run is unattended");
  end
  answer = regexp (prompt, '\<q\>', "match", "once");
end
