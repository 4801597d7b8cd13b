function [y, z] = syntax(u, ... the rest of this line is a comment: 'end
                         ~, options)
% Help text.
%{
function inside_a_comment
  %{
  end
  %}
%}
    arguments
        u (:,:) double {mustBeFinite}
        ~
        options.gain double = [1 2
                               3 4]
    end
    a = [u' u'; u.' 'it''s % text'];
    b = {1 -2, 3 - 4, @(x) x', "a ""b"" 'c", @sin, [1 ...
         2]};
    c = u(end, end - 1)' * 1.e3 + 2.^-u(1) + 0x1F + 1i;
    format long; disp 'a ; b' end
    s.end = u'; s.('x'){2}(3) = f(u, Name='value');
    [~, i] = max(u); [~ j] = max(u);
    if u(1) y = 1; elseif ~u(2), y = 2; else y = 3; end
    switch 'a', case {'a' 'b'}, z = 1; otherwise, z = 2; end
    parfor (k = 1:4, 2), end
    try, inner(); catch problem, end
    function inner, y = 4; end
end

function last(), disp done, end
