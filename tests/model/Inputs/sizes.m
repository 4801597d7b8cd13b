function y = sizes(u, n)
coder.inline('always');
fixed = zeros(size(u, 1), 2 * numel(u));
window = u(n - 1:n + 1);
u(u > 0) = 0;
for i = 1:n, fixed(i) = filled(4); end
a = zeros(1, n); % CHECK: sizes.m:[[@LINE]]:5: error: a size that `zeros` is given depends
b = u(u > 0); % CHECK: sizes.m:[[@LINE]]:7: error: a mask picks
c = find(u); % CHECK: sizes.m:[[@LINE]]:5: error: the size of what `find` gives
d = u(1:n); % CHECK: sizes.m:[[@LINE]]:7: error: the length of this range
e = [];
for i = 1:4
    e = [e i]; % CHECK: sizes.m:[[@LINE]]:5: error: `e` grows in each round
    f(i) = 1; % CHECK: sizes.m:[[@LINE]]:5: error: `f` grows here
end
window(end + 1) = 1; % CHECK: sizes.m:[[@LINE]]:1: error: `window` grows here
fixed(1, :) = []; % CHECK: sizes.m:[[@LINE]]:1: error: this deletes elements
coder.varsize('g'); % CHECK: sizes.m:[[@LINE]]:1: error: `coder.varsize`
if n > 0, h = ones(1, 4); else, h = ones(1, 8); end % CHECK: sizes.m:[[@LINE]]:1: error: `h` is 1 by 4 on one path
y = counted(n) + factorial_of(n);
end

function y = filled(count)
coder.inline('never'); % CHECK: sizes.m:[[@LINE]]:1: error: this lets the generator emit `filled`
y = sum(ones(1, count));
end

function y = counted(count)
coder.inline('always');
y = sum(ones(1, count)); % CHECK: sizes.m:[[@LINE]]:9: error: a size that `ones` is given
end

function y = factorial_of(n)
coder.inline('always');
y = n * factorial_of(n - 1); % CHECK: sizes.m:[[@LINE]]:9: error: `factorial_of` calls itself
end
