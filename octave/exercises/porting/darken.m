function darker = darken(picture, shadow)
  % One uint8 picture, less another.
  darker = picture - shadow;
end
