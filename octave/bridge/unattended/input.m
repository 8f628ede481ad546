function answer = input (prompt = "", as_text = "")
  % A script that runs unattended gets Enter, or q where its prompt offers that.
  if (! (__octnn_state__ ("answers_prompts") && nargin == 2))
    error ("octnn:waits", "input() waits for someone to type, and this run is unattended");
  end
  builtin ("puts", prompt);
  answer = regexp (prompt, '\<q\>', "match", "once");
end
