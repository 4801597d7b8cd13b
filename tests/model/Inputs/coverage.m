function [yes_rows, no_returned] = coverage(u, n)
% Exactly the arrays whose names begin with yes_ are to get coder.nullcopy.
[H, W] = size(u);
yes_rows = zeros(H, W, 'like', u);
for i = H:-1:1, yes_rows(i, :) = u(i, :); end
yes_linear = zeros(H, W);
for i = 1:H, for j = 1:W, yes_linear(i + (j - 1) * H) = 1; end, end
yes_like = false(size(u));
for i = 1:numel(u), yes_like(i) = u(i) > 0; end
no_planes = zeros(size(u));
for i = 1:size(u, 1), for j = 1:size(u, 2), no_planes(i, j) = 1; end, end
yes_border = zeros(H, W);
yes_border(1, :) = 0; yes_border(end, :) = 0; yes_border(:, 1) = 0; yes_border(:, W) = 0;
yes_border(2:H-1, 2:W-1) = 1;
no_interior = zeros(H, W);
no_interior(2:H-1, 2:W-1) = 1;
yes_pairs = zeros(1, 8);
for i = 1:2:8, yes_pairs(i) = 1; yes_pairs(i + 1) = 2; end
no_odd = zeros(1, 8);
for i = 1:2:8, no_odd(i) = 1; end
yes_product = zeros(4);
for i = 1:4
    for j = 1:4
        yes_product(i, j) = 0;
        for k = 1:4, yes_product(i, j) = yes_product(i, j) + u(i, k) * u(k, j); end
    end
end
no_sum = zeros(1, 4);
for i = 1:4, no_sum(i) = no_sum(i) + 1; end
no_diagonal = zeros(4);
for i = 1:4, no_diagonal(i, i) = 1; end
no_triangle = zeros(4);
for i = 1:4, for j = 1:i, no_triangle(i, j) = 1; end, end
yes_cases = zeros(1, 4); no_cases = zeros(1, 4);
for i = 1:4
    switch u(i)
        case 1, yes_cases(i) = 1; no_cases(i) = 1;
        otherwise, yes_cases(i) = 2;
    end
end
no_break = zeros(1, 4);
for i = 1:4, no_break(i) = 1; if u(i), break; end, end
no_continue = zeros(1, 4);
for i = 1:4, if u(i), continue; end, no_continue(i) = 1; end
no_captured = zeros(1, 4); peek = @() no_captured; no_captured(:) = 1;
no_saturated = zeros(1, 300);
for i = uint8(1):300, no_saturated(i) = 1; end
no_deleted = zeros(1, 4); no_deleted(1:2) = []; no_deleted(3:4) = 1;
no_varying = zeros(1, n); no_varying(:) = 1;
persistent no_kept
no_kept = zeros(1, 4); helper(3, 4); no_kept(:) = 1;
no_returned = zeros(1, 4);
if n > 3, return; end
no_returned(:) = 1;
end

function yes_passed = helper(H, W)
yes_passed = ones(H, W);
for i = 1:H, for j = 1:W, yes_passed(i, j) = 2; end, end
end

function no_shadowed = shadowing(zeros)
no_shadowed = zeros(2, 2); no_shadowed(:) = 1;
end

function no_evaluated = evaluating()
no_evaluated = zeros(2); eval('disp(no_evaluated)'); no_evaluated(:) = 1;
end

function no_shared = nesting()
no_shared = zeros(2); look(); no_shared(:) = 1;
    function look()
        disp(no_shared);
    end
end
